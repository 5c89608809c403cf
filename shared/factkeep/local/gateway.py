"""API Gateway's part: match a route of the template, make a payload 2.0 event, and call that function's handler."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from factkeep import limits
from factkeep.api import calls, replies
from factkeep.errors import FactkeepError, InvalidInputError, NoSuchRouteError, WrongMethodError
from factkeep.local import file_urls, template
from factkeep.local.template import Operation

_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)


def application(sidecar_key: str) -> Starlette:
    """`sidecar_key` stands in when a program on this machine calls /v1 without a credential."""

    def endpoint(operation: Operation) -> Route:
        async def invoke(request: Request) -> Response:
            headers = {name: ",".join(request.headers.getlist(name)) for name in request.headers}
            if "authorization" not in headers and operation.path.startswith("/v1/") and _is_local(headers):
                headers["authorization"] = f"Bearer {sidecar_key}"
            query = request.scope["query_string"].decode(errors="replace")
            event = event_for(operation, request.path_params, query, headers, await _body_of(request))
            return _response(await run_in_threadpool(template.invoker(operation.handler_name), event, None))

        return Route(operation.path, invoke, methods=[operation.method])

    return Starlette(
        routes=[file_urls.ROUTE, *map(endpoint, template.operations())],
        exception_handlers={404: _no_route, 405: _wrong_method, FactkeepError: _refuse},
    )


def event_for(
    operation: Operation, path_parameters: Mapping[str, str], query: str, headers: Mapping[str, str], body: bytes
) -> dict[str, Any]:
    path = operation.path.format_map(path_parameters)
    return {
        "version": "2.0",
        "routeKey": str(operation),
        "rawPath": path,
        "rawQueryString": query,
        "headers": {**headers, "x-forwarded-proto": "http"},
        "pathParameters": dict(path_parameters),
        "requestContext": {"http": {"method": operation.method, "path": path}, "stage": "$default"},
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


def _is_local(headers: Mapping[str, str]) -> bool:
    """A web page reaches this port too, but only under its own Origin or, by rebinding DNS, its own Host."""
    host = headers.get("host", "")
    return bool(_LOOPBACK_HOST.fullmatch(host)) and headers.get("origin", f"http://{host}") == f"http://{host}"


async def _body_of(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.BODY_BYTES:
                raise calls.body_too_large()
    except ClientDisconnect:
        raise InvalidInputError("the connection closed before the body was complete") from None
    return bytes(body)


def _response(result: Mapping[str, Any]) -> Response:
    body = base64.b64decode(result["body"]) if result["isBase64Encoded"] else result["body"]
    return Response(body, result["statusCode"], result["headers"])


async def _no_route(request: Request, _: Exception) -> Response:
    return await _refuse(request, NoSuchRouteError("there is no such route"))


async def _wrong_method(request: Request, _: Exception) -> Response:
    return await _refuse(request, WrongMethodError(f"this route does not take {request.method}"))


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, FactkeepError)
    base_url = f"http://{request.headers.get('host', 'localhost')}"
    return _response(replies.refusal(error, request.scope["path"], base_url).as_result({}))
