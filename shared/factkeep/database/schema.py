"""Migrations: ordered SQL files, applied under a lock by the same code on a laptop and on deploy."""

from functools import cache
from pathlib import Path

from psycopg import sql

from factkeep.database.connections import connect
from factkeep.database.queries import Transaction, load_queries
from factkeep.errors import SchemaMismatchError

SQL = load_queries(__file__)


@cache
def _files() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in sorted(Path(__file__).with_name("migrations").glob("*.sql"))}


def latest_version() -> int:
    return max(_files())


def lock(tx: Transaction) -> None:
    """Keep other starts and deploys waiting until this transaction ends."""
    tx.run(SQL["lock"])


def migrate() -> list[int]:
    """Apply what is missing, all or nothing, and return the versions applied."""
    with connect(owner=True) as connection, connection.transaction():
        tx = Transaction(connection)
        lock(tx)
        tx.run(SQL["create_ledger"])
        applied = {row["version"] for row in tx.rows(SQL["applied"])}
        _refuse_newer(max(applied, default=0))
        missing = [version for version in _files() if version not in applied]
        for version in missing:
            connection.execute(sql.SQL(_files()[version].read_text(encoding="utf-8")))
            tx.run(SQL["record"], version=version)
    return missing


def require_servable(version: int) -> None:
    _refuse_newer(version)
    if version < latest_version():
        raise SchemaMismatchError(f"the database has schema {version}; this release needs {latest_version()}")


def _refuse_newer(version: int) -> None:
    if version > latest_version():
        raise SchemaMismatchError(
            f"the database has schema {version}, newer than this release can serve ({latest_version()})"
        )
