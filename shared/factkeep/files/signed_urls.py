"""The local counterpart of S3's presigned URLs: one method on one key, until a time."""

import hmac
import time
from urllib.parse import quote

from factkeep import errors, vault

ROUTE = "/_files/"


def sign(method: str, key: str, seconds: int) -> str:
    """A URL without scheme and host: only the request knows the name by which the caller reaches this server."""
    expires = str(int(time.time()) + seconds)
    return f"{ROUTE}{quote(key)}?expires={expires}&signature={_signature(method, key, expires)}"


def check(method: str, key: str, expires: str, signature: str) -> None:
    if not hmac.compare_digest(signature.encode(), _signature(method, key, expires).encode()):
        raise errors.ForbiddenError(f"This URL is not signed for a {method} of this file.")
    if int(expires) < time.time():
        raise errors.ForbiddenError("This URL has expired. Ask for a new one.")


def _signature(method: str, key: str, expires: str) -> str:
    message = "\n".join(["file-url", method, expires, key])
    return hmac.new(vault.signing_key(), message.encode(), "sha256").hexdigest()
