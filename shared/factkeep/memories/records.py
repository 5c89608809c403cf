"""Rows of the memories table. Whatever changes one runs under its store's lock."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from psycopg import sql

from factkeep import database, ids
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.database import Transaction, as_json
from factkeep.errors import NotFoundError
from factkeep.memories import texts
from factkeep.memories.models import DEFAULT_IMPORTANCE, Claim, Memory
from factkeep.search import arrays
from factkeep.stores import lookup
from factkeep.stores.models import Store

SQL = database.load_queries(__file__)

VALID = SQL["valid"]
"""A predicate on alias `m`: neither retired nor expired."""


def select(rest: sql.Composable) -> sql.Composed:
    """A query for Memory rows, as alias `m` with their text as `t`; `rest` starts at its WHERE clause."""
    return SQL["select"] + sql.SQL(" ") + rest


_BY_ID = select(SQL["by_id"])
_BY_KEYS = select(SQL["by_keys"])


def by_id(tx: Transaction, memory_id: str) -> Memory:
    row = tx.first(_BY_ID, id=memory_id)
    if row is None:
        raise NotFoundError("there is no such memory")
    return Memory.model_validate(row)


def by_keys(tx: Transaction, keys: Sequence[int]) -> dict[int, Memory]:
    rows = tx.rows(_BY_KEYS, keys=arrays.of(keys)) if keys else []
    return {row["key"]: Memory.model_validate(row) for row in rows}


def by_key(tx: Transaction, key: int) -> Memory:
    return by_keys(tx, [key])[key]


def permitted(tx: Transaction, caller: Caller, action: Action, memory_id: str) -> tuple[Memory, Store]:
    memory = by_id(tx, memory_id)
    store = lookup.by_key(tx, memory.store_key)
    caller.require_on_memory(action, *memory.resources(store))
    return memory, store


def locked(tx: Transaction, caller: Caller, action: Action, memory_id: str) -> tuple[Memory, Store]:
    """As `permitted`, for a change: read and checked again once the store's lock is held."""
    store = lookup.lock(tx, permitted(tx, caller, action, memory_id)[1].key)
    memory = by_id(tx, memory_id)
    caller.require_on_memory(action, *memory.resources(store))
    return memory, store


def twin(tx: Transaction, store_key: int, identifier: str, content: str, visible: sql.Composable) -> Memory | None:
    """The oldest valid memory with this very identifier and text."""
    text_key = texts.find(tx, store_key, content)
    if text_key is None:
        return None
    row = tx.first(select(SQL["twin"].format(valid=VALID, visible=visible)), text_key=text_key, identifier=identifier)
    return Memory.model_validate(row) if row else None


class Sent(NamedTuple):
    """A memory whose insert a pipeline may not have answered yet."""

    id: str
    store_key: int
    text_key: int
    stored: Callable[[], Memory]  # waits for the answer


def insert(tx: Transaction, store: Store, text_key: int, claim: Claim) -> Sent:
    memory_id = ids.new("mem")
    row = tx.one_later(SQL["insert"], id=memory_id, store_key=store.key, text_key=text_key, **_columns(claim))
    known = {"content": claim.content, "memory_store_id": store.id, "superseded_by_memory_id": None}
    return Sent(memory_id, store.key, text_key, cache(lambda: Memory.model_validate(row() | known)))


def restate(tx: Transaction, key: int, claim: Claim) -> None:
    """Give a memory the claim's source, importance, bags and time to live."""
    tx.run(SQL["restate"], key=key, **_columns(claim))


def keep_at_least(tx: Transaction, key: int, ttl_seconds: int | None) -> None:
    """Put off a memory's expiry, if it would come before a repeat's own."""
    tx.run(SQL["keep_at_least"], key=key, ttl_seconds=ttl_seconds)


def save(tx: Transaction, memory: Memory) -> Memory:
    """Write back a memory's text key, bags and version."""
    bags = {"tags": as_json(memory.tags), "metadata": as_json(memory.metadata)}
    tx.run(SQL["save"], key=memory.key, text_key=memory.text_key, version=memory.version, **bags)
    return by_key(tx, memory.key)


def retire(tx: Transaction, memory: Memory, successor_key: int | None) -> None:
    """Supersede a memory or, with no successor, retract it."""
    tx.run(SQL["retire"], key=memory.key, successor_key=successor_key)
    texts.unindex_if_unheld(tx, memory.store_key, memory.text_key)


def delete(tx: Transaction, key: int) -> None:
    tx.run(SQL["forget_successor"], key=key)
    tx.run(SQL["delete"], key=key)


def _columns(claim: Claim) -> dict[str, Any]:
    return {
        "identifier": claim.identifier or "",
        "source": claim.source,
        "source_type": claim.source_type,
        "source_id": claim.source_id,
        "importance": DEFAULT_IMPORTANCE if claim.importance is None else claim.importance,
        "tags": as_json(claim.tags),
        "metadata": as_json(claim.metadata),
        "ttl_seconds": claim.ttl_seconds,
    }
