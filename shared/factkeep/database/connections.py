"""Lending connections, and the one place where the driver's errors become ours."""

import contextlib
from collections import deque
from collections.abc import Iterator

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row

from factkeep import deadline, vault
from factkeep.database.queries import Row, Transaction
from factkeep.errors import DatabaseUnavailableError

# A Lambda instance needs one; the local server keeps a few for its threads.
_MOST_IDLE = 16
_idle: deque[psycopg.Connection[Row]] = deque()

# Every query here has an index to use. A plan cached while a table was still empty must use it too.
_SESSION = "SET TimeZone = 'UTC'; SET jit = off; SET enable_seqscan = off"


def connect(*, owner: bool = False) -> psycopg.Connection[Row]:
    """A new connection in autocommit mode, which the caller closes. It waits for a cluster that is waking."""
    with _translated_errors():
        connection = psycopg.connect(
            vault.database_url(owner=owner),
            autocommit=True,
            row_factory=dict_row,
            client_encoding="utf8",
            connect_timeout=max(2, int(min(deadline.remaining(), 60))),
            # A peer that vanished while the function was frozen must fail soon, not after TCP's quarter hour.
            tcp_user_timeout=5000,
            keepalives_idle=5,
            keepalives_interval=1,
        )
        connection.execute(_SESSION)
    return connection


def close_idle() -> None:
    while connection := _take_idle():
        connection.close()


def transaction() -> contextlib.AbstractContextManager[Transaction]:
    """Commits when the block ends, and rolls back if it raises. Never retried, so never applied twice."""
    return _begun("BEGIN")


def reading() -> contextlib.AbstractContextManager[Transaction]:
    """A read-only transaction whose queries all see the same moment."""
    return _begun("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")


@contextlib.contextmanager
def _begun(begin: str) -> Iterator[Transaction]:
    with _translated_errors():
        connection = _begin_on_live_connection(begin)
        try:
            yield Transaction(connection)
            connection.commit()
        finally:
            _give_back(connection)


def _begin_on_live_connection(begin: str) -> psycopg.Connection[Row]:
    """BEGIN doubles as the check: a kept connection that fails it has done no work, so another may take over."""
    while connection := _take_idle():
        try:
            return _begin(connection, begin)
        except psycopg.OperationalError:
            connection.close()
    return _begin(connect(), begin)


def _begin(connection: psycopg.Connection[Row], begin: str) -> psycopg.Connection[Row]:
    milliseconds = max(1000, int(deadline.remaining() * 1000))
    connection.execute(sql.SQL(f"{begin}; SET LOCAL statement_timeout = {milliseconds}"), prepare=False)
    return connection


def _take_idle() -> psycopg.Connection[Row] | None:
    try:
        return _idle.pop()
    except IndexError:
        return None


def _give_back(connection: psycopg.Connection[Row]) -> None:
    if connection.info.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
        try:
            connection.rollback()
        except psycopg.OperationalError:
            connection.close()  # which rolls back too, and lets the block's own error through
    if connection.info.transaction_status == TransactionStatus.IDLE and len(_idle) < _MOST_IDLE:
        _idle.append(connection)
    else:
        connection.close()


@contextlib.contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.errors.QueryCanceled as error:
        raise DatabaseUnavailableError("the database did not finish in the time left; nothing was changed") from error
    except psycopg.OperationalError as error:
        raise DatabaseUnavailableError("the database is not available") from error
