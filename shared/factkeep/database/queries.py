"""Named SQL from files, and the handle that runs it."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql
from psycopg.adapt import Dumper
from psycopg.pq import Format, TransactionStatus
from psycopg.types import TypeInfo

Row = dict[str, Any]
Query = sql.SQL | sql.Composed

_STREAMED_ROWS = 200
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def load_queries(module_file: str) -> dict[str, sql.SQL]:
    """The queries in the .sql file that shares a module's name, each under a line `-- name: its_name`."""
    text = Path(module_file).with_suffix(".sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {name: sql.SQL(query.strip().rstrip(";")) for name, query in zip(parts[::2], parts[1::2], strict=True)}


def rendered(query: Query) -> sql.SQL:
    """For a query that is put together once and run often. The driver would join its parts on every run."""
    return sql.SQL(query.as_string())


def as_json(value: Any) -> str | None:
    """A parameter for a json or jsonb column. None stays SQL's NULL rather than becoming JSON's null."""
    return None if value is None else _encode(value)


class Binary(bytes):
    """A parameter in Postgres's binary form of whichever type the query casts it to."""


class _BinaryDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: Binary) -> bytes:
        return obj


psycopg.adapters.register_dumper(Binary, _BinaryDumper)


class Transaction:
    """Runs queries with named parameters. `connection` is there for COPY and pipelines."""

    def __init__(self, connection: psycopg.Connection[Row]) -> None:
        self.connection = connection

    @property
    def is_glance(self) -> bool:
        """Whether no transaction is open, so that the data may change between any two queries."""
        return self.connection.pgconn.transaction_status == TransactionStatus.IDLE

    def type_oid(self, name: str) -> int:
        """An extension's type has another in each database. The connection remembers it."""
        if (info := self.connection.adapters.types.get(name)) is None:
            row = self.one(sql.SQL("SELECT oid, typarray FROM pg_type WHERE oid = %(name)s::text::regtype"), name=name)
            info = TypeInfo(name, row["oid"], row["typarray"])
            self.connection.adapters.types.add(info)
        return info.oid

    def run(self, query: Query, /, **parameters: Any) -> int:
        """The number of rows affected."""
        return self.connection.execute(query, parameters).rowcount

    def rows(self, query: Query, /, **parameters: Any) -> list[Row]:
        return self.connection.execute(query, parameters).fetchall()

    def first(self, query: Query, /, **parameters: Any) -> Row | None:
        return self.connection.execute(query, parameters).fetchone()

    def one(self, query: Query, /, **parameters: Any) -> Row:
        (row,) = self.rows(query, **parameters)
        return row

    def one_later(self, query: Query, /, **parameters: Any) -> Callable[[], Row]:
        """Sends the query now. In a pipeline, nothing waits for its row until that is asked for."""
        cursor = self.connection.execute(query, parameters)
        return lambda: cursor.fetchall()[0]

    def value(self, query: Query, /, **parameters: Any) -> Any:
        (value,) = self.one(query, **parameters).values()
        return value

    def count(self, query: Query, /, **parameters: Any) -> int:
        total: int = self.value(sql.SQL("SELECT count(*) FROM ({}) AS everything").format(query), **parameters)
        return total

    def page(self, query: Query, limit: int, offset: int, /, **parameters: Any) -> tuple[list[Row], int]:
        """One page of an ordered query, and the number of rows that it has in all."""
        paged = query + sql.SQL(" LIMIT %(limit)s OFFSET %(offset)s")
        return self.rows(paged, **parameters, limit=limit, offset=offset), self.count(query, **parameters)

    def stream(self, query: Query, /, **parameters: Any) -> Iterator[Row]:
        """Any number of rows in bounded memory, all from one consistent view."""
        with self.connection.cursor(name="stream") as cursor:
            cursor.itersize = _STREAMED_ROWS
            yield from cursor.execute(query, parameters)
