from pathlib import Path

from factkeep.api import Audience, Call, NoInput, Reply, route

_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


@route(Audience.ANYONE, NoInput, {200: "text/html"})
def handler(call: Call[NoInput]) -> Reply:
    """Browse and try the API in Swagger UI."""
    page = Path(__file__).with_name("index.html").read_text(encoding="utf-8")
    return Reply(page, headers={"Content-Security-Policy": _POLICY}, media_type="text/html; charset=utf-8")
