"""Where the deployment's secrets come from."""

from factkeep import settings
from factkeep.errors import SetupError


def database_url(*, owner: bool = False) -> str:
    """How to connect as the role that serves requests or, with `owner`, as the one that owns the tables."""
    url = settings.current().database_url
    if url is None:
        raise SetupError("FACTKEEP_DATABASE_URL is not set")
    return url.get_secret_value()


def signing_key() -> bytes:
    key = settings.current().signing_key
    if key is None:
        raise SetupError("FACTKEEP_SIGNING_KEY is not set")
    return key.get_secret_value().encode()
