"""The custom resource that makes the database ready on each deploy. Invoked by hand, it installs changed secrets."""

import json
import re
import time
import urllib.request
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from factkeep import deadline, deployment, logs, settings, vault
from factkeep.access.credentials import KEY_PREFIX
from factkeep.database import roles
from factkeep.errors import DatabaseUnavailableError, FactkeepError, SchemaMismatchError, SetupError, UnavailableError

_ANSWER_SECONDS = 45  # kept back for telling CloudFormation, which otherwise waits out its own timeout
_RETRY_SECONDS = 2
_ANSWER_TRIES = 3
_CAUSE_CHARACTERS = 500  # CloudFormation takes an answer of 4 KB


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, str]:
    outcome = {"Status": "SUCCESS"}
    try:
        # Deleting the stack leaves the data as it is, for the cluster's final snapshot. The timer wants nothing done.
        if event.get("RequestType") not in ("Delete", "KeepActive"):
            with deadline.within(context.get_remaining_time_in_millis() / 1000 - _ANSWER_SECONDS):
                _prepare_patiently()
    except Exception as error:  # noqa: BLE001 - CloudFormation must hear of every failure
        logs.failure("migration.failed", error)
        outcome = {"Status": "FAILED", "Reason": f"{_cause_of(error)} (see the log group {context.log_group_name})"}
    if "ResponseURL" in event:
        _answer(event, outcome)
    return outcome


def _cause_of(error: Exception) -> str:
    """Libraries' messages can quote a memory. Those about an outage cannot, and tell a bad login from a bad route."""
    if isinstance(error, DatabaseUnavailableError):
        return f"{error.message}: {str(error.__cause__)[:_CAUSE_CHARACTERS]}"
    return error.message if isinstance(error, FactkeepError) else type(error).__name__


def _prepare_patiently() -> None:
    """A cluster that is new, restored or long paused can take minutes. Every step is safe to repeat."""
    while True:
        try:
            return _prepare()
        except UnavailableError as error:
            if isinstance(error, SchemaMismatchError) or deadline.remaining() < 2 * _RETRY_SECONDS:
                raise
            logs.failure("migration.waiting", error)
            time.sleep(_RETRY_SECONDS)


def _prepare() -> None:
    config = settings.current()
    if config.database_secret is None or config.admin_key_secret is None:
        raise SetupError("FACTKEEP_DATABASE_SECRET and FACTKEEP_ADMIN_KEY_SECRET must be set")
    vault.forget()
    admin_key = _admin_key(config.admin_key_secret)
    roles.install(*vault.login(config.database_secret))
    deployment.prepare(admin_key)


def _admin_key(secret_id: str) -> str:
    """Secrets Manager cannot generate a prefix, so it is added here: the secret's value is then the key itself."""
    stored = vault.read(secret_id)
    random_part = stored.strip().removeprefix(KEY_PREFIX)
    if not re.fullmatch(r"[A-Za-z0-9]{64}", random_part):
        raise SetupError("the admin key's secret must hold 64 random letters and digits")
    key = KEY_PREFIX + random_part
    if stored != key:
        vault.write(secret_id, key)
    return key


def _answer(event: dict[str, Any], outcome: dict[str, str]) -> None:
    # An id that changed would have CloudFormation delete the "old" resource.
    body = outcome | {"PhysicalResourceId": event.get("PhysicalResourceId", "schema")}
    body |= {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    # The URL is signed for an empty content type, where urllib would send its own.
    request = urllib.request.Request(
        event["ResponseURL"], json.dumps(body).encode(), {"Content-Type": ""}, method="PUT"
    )
    for tries_left in reversed(range(_ANSWER_TRIES)):
        try:
            urllib.request.urlopen(request, timeout=10).close()
            return
        except OSError:
            if not tries_left:
                raise
            time.sleep(_RETRY_SECONDS)
