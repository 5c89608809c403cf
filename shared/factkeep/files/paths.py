"""Paths as callers give them, confined to the area they are used in."""

import posixpath
import re
from urllib.parse import quote

from factkeep import errors

# S3 allows 1,024 bytes for a key, the area's own prefix included; file systems allow 255 for a name.
PATH_BYTES = 900
NAME_BYTES = 255

_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]")
_DRIVE = re.compile(r"[A-Za-z]:(/|$)")


class BadPathError(errors.InvalidInputError):
    """Give a path that is relative to the file area, with "/" between its names."""


def confine(path: str) -> str:
    """The normal form of a relative path (`./a//b/` is `a/b`). The area itself is the empty path."""
    if _FORBIDDEN.search(path):
        raise BadPathError(f"The path {path[:200]!r} holds a backslash or a control character.")
    if len(path.encode()) > PATH_BYTES or any(len(name.encode()) > NAME_BYTES for name in path.split("/")):
        raise BadPathError(f"A path may have {PATH_BYTES} bytes, and each name in it {NAME_BYTES}.")
    normal = posixpath.normpath(path)
    if normal.startswith("/") or normal.partition("/")[0] == ".." or _DRIVE.match(normal):
        raise BadPathError(f"The path {path!r} leaves the file area. Give a path relative to it, such as 'swap.jsonl'.")
    return "" if normal == "." else normal


def confine_file(path: str) -> str:
    """As `confine`, for a path that has to name a file."""
    if not (normal := confine(path)):
        raise BadPathError(f"The path {path!r} names no file.")
    return normal


def confine_prefix(prefix: str) -> str:
    """As `confine`, for the start of a path: a last slash is kept, and so is an unfinished last name."""
    folder, _, unfinished = prefix.rpartition("/")
    confine(prefix)
    if unfinished == "..":
        folder, unfinished = prefix, ""
    return posixpath.join(confine(folder), unfinished)


def join(folder: str, name: str) -> str:
    """The path of `name` inside `folder`, which it may not leave."""
    return posixpath.join(confine(folder), confine_file(name))


def as_attachment(path: str) -> str:
    """The Content-Disposition under which a browser saves the file, and never shows it."""
    name = posixpath.basename(path)
    escaped = quote(name)
    return f'attachment; filename="{name}"' if escaped == name else f"attachment; filename*=UTF-8''{escaped}"


def media_type(path: str) -> str:
    return "application/x-ndjson" if path.lower().endswith((".jsonl", ".ndjson")) else "application/octet-stream"
