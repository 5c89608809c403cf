"""Serving signed file URLs, as S3 serves presigned ones: streamed, and outside the route table and its body limit."""

from collections.abc import Iterator
from typing import BinaryIO

import anyio.from_thread
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from factkeep import limits
from factkeep.errors import FactkeepError, TooLargeError
from factkeep.files import areas, paths, signed_urls
from factkeep.files.interface import READ_BUFFER_BYTES, FileMissingError, Files

# The most that S3 takes in one PUT.
UPLOAD_BYTES = 5 * limits.GIB


async def _serve(request: Request) -> Response:
    key = request.path_params["key"]
    query = request.query_params
    try:
        signed_urls.check(request.method, key, query.get("expires", ""), query.get("signature", ""))
        area, path = areas.split_key(key)
        transfer = _upload if request.method == "PUT" else _download
        return await run_in_threadpool(transfer, request, areas.named(area), path)
    except FactkeepError as error:
        return JSONResponse({"error": {"code": error.code, "message": error.message}}, error.status)
    except ClientDisconnect:
        return Response(status_code=400)  # Nobody is left to read it, and the unfinished file is gone.


def _upload(request: Request, files: Files, path: str) -> Response:
    _require_size(int(request.headers.get("content-length", 0)))
    chunks = request.stream()

    async def next_chunk() -> bytes:
        return await anext(chunks, b"")

    with files.create(path) as stream:
        while chunk := anyio.from_thread.run(next_chunk):
            stream.write(chunk)
            _require_size(stream.tell())
    return Response()


def _require_size(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise TooLargeError("an upload may be at most 5 GiB")


def _download(request: Request, files: Files, path: str) -> Response:
    file = files.stat(path)
    if file is None:
        raise FileMissingError(path)
    headers = {
        "content-length": str(file.size),
        "content-disposition": paths.as_attachment(path),
        "x-content-type-options": "nosniff",
    }
    stream = files.open(path, version=file.version)
    return StreamingResponse(_chunks(stream), headers=headers, media_type=paths.media_type(path))


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    with stream:
        while chunk := stream.read(READ_BUFFER_BYTES):
            yield chunk


ROUTE = Route(signed_urls.ROUTE + "{key:path}", _serve, methods=["GET", "PUT"])
