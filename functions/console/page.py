from pathlib import Path

from factkeep.api import Audience, Call, NoInput, Reply, route

# The page holds a credential and shows text that anyone may have written, so only its own files may run or style it.
_POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@route(Audience.ANYONE, NoInput, {200: "text/html"})
def handler(call: Call[NoInput]) -> Reply:
    """Open the web console."""
    page = Path(__file__).with_name("index.html").read_text(encoding="utf-8")
    return Reply(page, headers=_HEADERS, media_type="text/html; charset=utf-8")
