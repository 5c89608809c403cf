"""Restoring what ties a backup's memories together: the ledger, and who superseded whom."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from factkeep import database
from factkeep.database import Row, Transaction
from factkeep.swap import duplicates, rows
from factkeep.swap.records import Assertion

SQL = database.load_queries(__file__)

LINKS_AT_ONCE = 2000

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)

# An assertion and its memory's key.
Placed = tuple[Assertion, int | None]


def not_yet_restored(tx: Transaction, store_key: int, placed: Sequence[Placed]) -> list[Placed]:
    """Leave out the assertions that the store has, but for those whose memory was deleted here and is back."""
    held = _held(tx, store_key, (assertion for assertion, _ in placed))
    return [
        (assertion, memory_key)
        for assertion, memory_key in {each[0].id: each for each in placed}.values()
        if assertion.id not in held or (memory_key is not None and held[assertion.id]["memory_key"] is None)
    ]


def restore_ledger(
    tx: Transaction, store_key: int, assertions: Sequence[tuple[Assertion, int | None, int | None]]
) -> None:
    """Write assertions, each given with its memory's key and its text's. One that is there keeps its place."""
    held = _held(tx, store_key, (assertion for assertion, _, _ in assertions))
    wanted_keys = [_key_of(assertion) for assertion, _, _ in assertions]
    taken = {row["key"] for row in tx.rows(SQL["taken_keys"], store_key=store_key, keys=wanted_keys)}
    written, links = [], []
    for key, (assertion, memory_key, text_key) in zip(wanted_keys, assertions, strict=True):
        if assertion.id in held:
            key = held[assertion.id]["key"]
        elif key in taken:  # by a row of another store's backup
            key = tx.value(SQL["next_key"])
        taken.add(key)
        verdict = (assertion.outcome, assertion.similarity, assertion.declared, assertion.reason)
        author = (assertion.principal_type, assertion.principal_id, assertion.created_at)
        written.append((key, assertion.id, store_key, memory_key, text_key, *verdict, *author))
        if assertion.superseded_memory_id:
            links.append((store_key, None, key, assertion.superseded_memory_id))
    tx.run(SQL["drop"], store_key=store_key, keys=[row["key"] for row in held.values()])
    rows.copy(tx, SQL["copy_assertions"], written)
    rows.copy(tx, SQL["copy_links"], links)


def _held(tx: Transaction, store_key: int, assertions: Iterable[Assertion]) -> dict[str, Row]:
    return {row["id"]: row for row in tx.rows(SQL["held"], store_key=store_key, ids=[each.id for each in assertions])}


def _key_of(assertion: Assertion) -> int:
    """The ledger is listed by key. These are negative, so no sequence meets them, and rise with time and position."""
    return (assertion.created_at - _END_OF_TIME) // timedelta(microseconds=1) + assertion.position


def await_successors(tx: Transaction, store_key: int, memories: Iterable[tuple[int, str]]) -> None:
    rows.copy(tx, SQL["copy_links"], [(store_key, key, None, successor) for key, successor in memories])


def link(tx: Transaction, store_key: int, after: int) -> int | None:
    """Resolve some pending links, and return where to go on, or None at the end.

    A link whose memory is not there stays, since another hydrate may still be loading it.
    """
    pending = tx.rows(SQL["pending"], store_key=store_key, after=after, count=LINKS_AT_ONCE)
    found = duplicates.named(tx, store_key, {row["wanted_id"] for row in pending})
    resolved = [row for row in pending if row["wanted_id"] in found]
    for query, column in (("link_memories", "memory_key"), ("link_assertions", "assertion_key")):
        pairs = {row[column]: found[row["wanted_id"]] for row in resolved if row[column] is not None}
        if pairs:
            tx.run(SQL[query], store_key=store_key, keys=list(pairs), targets=list(pairs.values()))
    if resolved:
        tx.run(SQL["forget_links"], store_key=store_key, keys=[row["key"] for row in resolved])
    return pending[-1]["key"] if len(pending) == LINKS_AT_ONCE else None
