"""Postgres: connections, transactions, named queries and migrations."""

from factkeep.database.connections import close_idle, connect, first_row, glance, reading, transaction
from factkeep.database.queries import Binary, Query, Row, Transaction, as_json, load_queries, rendered

__all__ = [
    "Binary",
    "Query",
    "Row",
    "Transaction",
    "as_json",
    "close_idle",
    "connect",
    "first_row",
    "glance",
    "load_queries",
    "reading",
    "rendered",
    "transaction",
]
