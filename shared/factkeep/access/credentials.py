"""From an Authorization header to a Caller."""

import base64
import functools
import hashlib
import secrets

from psycopg import sql

from factkeep import database
from factkeep.access import tokens
from factkeep.access.caller import Caller
from factkeep.access.errands import Errand
from factkeep.access.policy import Policy
from factkeep.database import Row, schema
from factkeep.errors import UnauthorizedError

SQL = database.load_queries(__file__)

KEY_PREFIX = "sk_"

_NO_ERRAND = Errand(SQL["no_errand"].as_string(), {})
_MOST_FAMILIAR = 1000
_familiar: set[bytes] = set()


def new_secret() -> str:
    return KEY_PREFIX + secrets.token_hex(32)


def fingerprint(secret: str) -> bytes:
    """Keys are 256 random bits, so a fast hash protects them as well as a slow one would."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def is_familiar(authorization: str | None) -> bool:
    """Whether this process accepted the header when it last saw it. That grants nothing: it may be revoked by now."""
    return fingerprint(authorization or "") in _familiar


def authenticate(authorization: str | None, errand: Errand | None = None) -> Caller:
    seen = fingerprint(authorization or "")
    _familiar.discard(seen)
    caller = _caller_of(_credential_in(authorization), errand)
    if len(_familiar) >= _MOST_FAMILIAR:
        _familiar.clear()
    _familiar.add(seen)
    return caller


def outcome_of(caller: Caller, errand: Errand) -> Row | None:
    """What the credential check found, if it ran this errand, or else what the errand finds now."""
    if caller.errand == errand:
        return caller.found
    key = {"project_key": caller.project_key, "default_store_id": caller.default_store_id}
    return database.first_row(SQL["errand_alone"].format(errand=sql.SQL(errand.query)), **key, **errand.parameters)


def _caller_of(credential: str, errand: Errand | None) -> Caller:
    token = None if credential.startswith(KEY_PREFIX) else tokens.verify(credential)
    query, parameters = errand or _NO_ERRAND
    lookup = _lookup("by_id" if token else "by_secret", query)
    key = database.first_row(lookup, secret_hash=fingerprint(credential), key_id=token and token.key_id, **parameters)
    if key is None:
        raise UnauthorizedError("the API key is unknown or was revoked")
    schema.require_servable(key["schema_version"])
    documents = [*key["ceilings"], key["policy"], token and token.policy]
    return Caller(
        key_id=key["id"],
        project_key=key["project_key"],
        project_id=key["project_id"],
        is_admin=key["is_admin"],
        default_store_id=key["default_store_id"],
        policies=tuple(Policy.model_validate(document) for document in documents if document is not None),
        holds_token=token is not None,
        errand=errand,
        found=key["found"],
    )


@functools.cache
def _lookup(way: str, errand_query: str) -> sql.SQL:
    return database.rendered(SQL["key"].format(is_sought=SQL[way], errand=sql.SQL(errand_query)))


def _credential_in(authorization: str | None) -> str:
    if not authorization:
        raise UnauthorizedError("the request has no Authorization header")
    scheme, _, value = authorization.strip().partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    if scheme.lower() != "basic":
        raise UnauthorizedError("the Authorization header is neither Bearer nor Basic")
    try:
        user, _, password = base64.b64decode(value).decode().partition(":")
    except ValueError:
        raise UnauthorizedError("the Basic credential is not base64 text") from None
    return password or user
