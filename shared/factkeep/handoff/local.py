"""Prepare, verify and inspect on this machine's own paths, with no server and no database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from factkeep.errors import InvalidInputError
from factkeep.files.folder import FolderFiles
from factkeep.handoff import format as fmt
from factkeep.handoff import prepare as preparing
from factkeep.handoff import verify as verifying
from factkeep.handoff.format import Json
from factkeep.handoff.location import Location

LocalPath = str | os.PathLike[str]


class _LiveLogs(FolderFiles):
    """Reads a log while its agent is still appending to it, which a file area would refuse."""

    def open(self, path: str, *, version: str | None = None, offset: int = 0) -> BinaryIO:
        stream = (self.root / path).open("rb")
        stream.seek(offset)
        return stream


def prepare(
    source: LocalPath, output: LocalPath, *, consent: str | None, mode: str = "resume", session: str | None = None
) -> Json:
    with _explained():
        return preparing.prepare(
            _locate(source, _LiveLogs), _locate(output), consent=consent, mode=mode, session=session
        )


def verify(package: LocalPath) -> Json:
    with _explained():
        return verifying.verify(_locate(package)).summary()


def inspect(package: LocalPath) -> Json:
    with _explained():
        return verifying.inspect(_locate(package))


def brief(package: LocalPath) -> str | None:
    """The text of a valid package's brief."""
    with _explained():
        document = verifying.verify(_locate(package)).brief
    return document["text"] if document else None


def files_to_upload(package: LocalPath) -> dict[str, Path]:
    """A valid package's files by name, with the manifest last: uploaded in this order, it appears only when whole."""
    with _explained():
        verified = verifying.verify(_locate(package))
    names = [*verified.manifest["files"], *([fmt.BRIEF] if verified.brief else []), fmt.MANIFEST]
    return {name: _expanded(package) / name for name in names}


def _locate(path: LocalPath, area: type[FolderFiles] = FolderFiles) -> Location:
    real = Path(os.path.realpath(_expanded(path)))
    return Location(area(real.parent), real.name, str(real))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot use {error.filename or 'a file'}: {error.strerror}.") from error


def _expanded(path: LocalPath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises on a name such as ~notes
