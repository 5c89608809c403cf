"""Texts: stored once per store, indexed while a valid memory holds them, and counted by the quota."""

import hashlib
from collections.abc import Collection
from typing import NamedTuple

from factkeep import database
from factkeep.database import Transaction
from factkeep.search import indexing

SQL = database.load_queries(__file__)


class Stored(NamedTuple):
    key: int
    added_bytes: int  # 0 when the store had the text already

    @property
    def is_new(self) -> bool:
        return self.added_bytes > 0


def fingerprint(content: str) -> bytes:
    return hashlib.sha256(content.encode()).digest()


def find(tx: Transaction, store_key: int, content: str) -> int | None:
    row = tx.first(SQL["find"], store_key=store_key, hash=fingerprint(content))
    return row["key"] if row else None


def store(tx: Transaction, store_key: int, content: str) -> Stored:
    row = tx.one(SQL["store"], store_key=store_key, hash=fingerprint(content), content=content)
    return Stored(row["key"], row["added_bytes"])


def unindex_if_unheld(tx: Transaction, store_key: int, text_key: int) -> None:
    if not tx.value(SQL["held_by_unretired"], key=text_key):
        indexing.remove(tx, store_key, [text_key])


def drop_if_unused(tx: Transaction, text_key: int) -> int:
    """Remove a text that no memory and no assertion refers to, and return the bytes freed."""
    freed: int = tx.value(SQL["drop_if_unused"], key=text_key)
    return freed


def erase(tx: Transaction, text_keys: Collection[int]) -> int:
    """Remove, from the ledger too, those texts that no memory holds, and return the bytes freed."""
    freed: int = tx.value(SQL["erase"], keys=list(text_keys))
    return freed
