"""Where the deployment's secrets come from: Secrets Manager on AWS, and the environment elsewhere."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from psycopg.conninfo import make_conninfo

from factkeep import settings
from factkeep.errors import SetupError, UnavailableError

if TYPE_CHECKING:
    from mypy_boto3_secretsmanager import SecretsManagerClient

# How long a warm function goes on using a secret that was changed.
_KEPT_SECONDS = 300
_kept: dict[str, tuple[float, str]] = {}


def database_url(*, owner: bool = False) -> str:
    """How to connect as the role that serves requests or, with `owner`, as the one that owns the tables."""
    config = settings.current()
    if config.database_url is None:
        raise SetupError("FACTKEEP_DATABASE_URL is not set")
    url = config.database_url.get_secret_value()
    secret_id = config.database_owner_secret if owner else config.database_secret
    if secret_id is None:
        return url
    user, password = login(secret_id)
    return make_conninfo(url, user=user, password=password)


def login(secret_id: str) -> tuple[str, str]:
    """The user name and the password in a database secret."""
    secret = json.loads(read(secret_id))
    return secret["username"], secret["password"]


def signing_key() -> bytes:
    config = settings.current()
    if config.signing_key_secret is not None:
        return read(config.signing_key_secret).encode()
    if config.signing_key is None:
        raise SetupError("FACTKEEP_SIGNING_KEY is not set")
    return config.signing_key.get_secret_value().encode()


def read(secret_id: str) -> str:
    good_until, value = _kept.get(secret_id, (0.0, ""))
    if good_until < time.time():
        with _translated_errors():
            value = _client().get_secret_value(SecretId=secret_id)["SecretString"]
        _kept[secret_id] = time.time() + _KEPT_SECONDS, value
    return value


def write(secret_id: str, value: str) -> None:
    with _translated_errors():
        _client().put_secret_value(SecretId=secret_id, SecretString=value)
    forget()


def forget() -> None:
    """Have every secret read afresh at its next use."""
    _kept.clear()


@cache
def _client() -> "SecretsManagerClient":
    import boto3
    from botocore.config import Config

    config = Config(connect_timeout=2, read_timeout=2, retries={"mode": "standard", "total_max_attempts": 3})
    return boto3.client("secretsmanager", config=config)


@contextmanager
def _translated_errors() -> Iterator[None]:
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    except ClientError as error:
        # Only the code is passed on: the message names the account.
        raise UnavailableError(f"Secrets Manager refused: {error.response['Error']['Code']}") from error
    except BotoCoreError as error:
        raise UnavailableError("Secrets Manager is not available") from error
