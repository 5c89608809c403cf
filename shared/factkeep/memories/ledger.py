"""The assertion ledger: one row for every write and every retraction."""

from psycopg import sql

from factkeep import database, ids
from factkeep.access import visibility
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.database import Transaction
from factkeep.memories import records
from factkeep.memories.models import Assertion, AssertionQuery, Memory, Outcome
from factkeep.pages import Page, PageQuery
from factkeep.stores import lookup

SQL = database.load_queries(__file__)


def append(
    tx: Transaction,
    caller: Caller,
    memory: Memory | records.Sent,
    outcome: Outcome,
    reason: str,
    *,
    claimed_text_key: int | None = None,
    superseded: Memory | None = None,
    similarity: float | None = None,
    declared: bool = False,
) -> None:
    """`reason` must not quote a text: it stays when the text is erased."""
    tx.run(
        SQL["append"],
        id=ids.new("massert"),
        store_key=memory.store_key,
        memory_id=memory.id,
        superseded_key=superseded and superseded.key,
        text_key=claimed_text_key or memory.text_key,
        outcome=outcome,
        similarity=similarity,
        declared=declared,
        reason=reason,
        principal_id=caller.key_id,
    )


def forget(tx: Transaction, memory: Memory) -> set[int]:
    """Unlink a memory that is being deleted, and return the keys of the texts that its assertions claimed."""
    text_keys = {row["text_key"] for row in tx.rows(SQL["claimed_texts"], key=memory.key)}
    tx.run(SQL["unlink"], key=memory.key)
    tx.run(SQL["unlink_superseded"], key=memory.key)
    return text_keys


def of_memory(caller: Caller, memory_id: str, query: PageQuery) -> Page[Assertion]:
    with database.reading() as tx:
        memory, store = records.permitted(tx, caller, Action.LIST_ASSERTIONS, memory_id)
        return _page(tx, SQL["of_memory"], query, store_id=store.id, key=memory.key)


def of_store(caller: Caller, store_id: str, query: AssertionQuery) -> Page[Assertion]:
    with database.reading() as tx:
        store = lookup.permitted(tx, caller, Action.LIST_ASSERTIONS, store_id)
        if query.generation_id is not None or query.mechanism not in (None, "api"):
            return Page[Assertion].of([], 0, query)  # every write here comes through the API
        visible = visibility.memories(caller, Action.LIST_ASSERTIONS, store.resource)
        filters = {"outcome": query.outcome, "since": query.since or query.from_, "until": query.to}
        return _page(tx, SQL["of_store"].format(visible=visible), query, store_id=store.id, key=store.key, **filters)


def _page(tx: Transaction, rest: sql.Composable, query: PageQuery, **parameters: object) -> Page[Assertion]:
    rows, total = tx.page(SQL["select"] + sql.SQL(" ") + rest, query.limit, query.offset, **parameters)
    return Page[Assertion].of(map(Assertion.model_validate, rows), total, query)
