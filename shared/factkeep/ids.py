"""Public ids: a prefix that tells the kind, then 16 random letters and digits."""

import base64
import secrets

_LENGTH = 16


def new(prefix: str) -> str:
    return many(prefix, 1)[0]


def many(prefix: str, count: int) -> list[str]:
    # Each read of the system's randomness lets another thread in, and a hydrate makes hundreds of thousands of ids.
    size, characters = count * _LENGTH, ""
    while len(characters) < size:
        characters += base64.b64encode(secrets.token_bytes(24 * count)).translate(None, b"+/").decode()
    return [f"{prefix}_{characters[start : start + _LENGTH]}" for start in range(0, size, _LENGTH)]
