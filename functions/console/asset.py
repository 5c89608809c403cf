import hashlib
from pathlib import Path

from factkeep.api import Audience, Call, NoInput, Reply, route
from factkeep.errors import NotFoundError

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {file.name: file for file in Path(__file__).with_name("static").iterdir() if file.suffix in _MEDIA_TYPES}


@route(Audience.ANYONE, NoInput, {200: "*/*", 304: None})
def handler(call: Call[NoInput]) -> Reply:
    """Get a script, style sheet or icon of the web console."""
    file = _FILES.get(call.path["asset"])
    if file is None:
        raise NotFoundError("the console has no such file")
    text = file.read_text(encoding="utf-8")
    # Checked at every load, so that a browser never mixes the modules of two releases.
    headers = {"Cache-Control": "no-cache", "ETag": f'"{hashlib.sha256(text.encode()).hexdigest()[:32]}"'}
    if headers["ETag"] in call.headers.get("if-none-match", ""):
        return Reply(None, 304, headers)
    return Reply(text, headers=headers, media_type=f"{_MEDIA_TYPES[file.suffix]}; charset=utf-8")
