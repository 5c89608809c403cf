"""Public ids: a prefix that tells the kind, then 16 random letters and digits."""

import base64
import secrets

_LENGTH = 16


def new(prefix: str) -> str:
    # One read of the system's randomness per id: a hydrate makes hundreds of thousands.
    characters = b""
    while len(characters) < _LENGTH:
        characters += base64.b64encode(secrets.token_bytes(24)).translate(None, b"+/")
    return f"{prefix}_{characters[:_LENGTH].decode()}"
