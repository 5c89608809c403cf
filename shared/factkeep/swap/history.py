"""Restoring what ties a backup's memories together: the ledger, and who superseded whom."""

from collections.abc import Iterable, Sequence

from factkeep import database
from factkeep.database import Transaction
from factkeep.swap import duplicates, rows
from factkeep.swap.records import LEDGER_POSITIONS, Assertion

SQL = database.load_queries(__file__)

LINKS_AT_ONCE = 2000


def new_ledger_start(tx: Transaction) -> int:
    """Where a range of assertion keys starts that nothing else uses."""
    restore: int = tx.value(SQL["new_restore"])
    return -restore * LEDGER_POSITIONS


def restore_ledger(
    tx: Transaction, store_key: int, start: int, assertions: Sequence[tuple[Assertion, int | None, int | None]]
) -> None:
    """Write the assertions that the store lacks, each given with its memory's key and its text's."""
    held = {row["id"]: row for row in tx.rows(SQL["held"], store_key=store_key, ids=[a.id for a, _, _ in assertions])}
    wanted_keys = [start + assertion.position for assertion, _, _ in assertions]
    taken = {row["key"] for row in tx.rows(SQL["taken_keys"], store_key=store_key, keys=wanted_keys)}
    written, replaced, links = [], [], []
    for key, (assertion, memory_key, text_key) in zip(wanted_keys, assertions, strict=True):
        if before := held.get(assertion.id):
            if before["memory_key"] is not None or memory_key is None:
                continue
            key = before["key"]  # Its memory was deleted here and is back, so the row gets its place again.
            replaced.append(key)
        elif key in taken:  # Two backups were joined into one file.
            key = tx.value(SQL["next_key"])
        taken.add(key)
        held[assertion.id] = {"memory_key": memory_key or 0}
        verdict = (assertion.outcome, assertion.similarity, assertion.declared, assertion.reason)
        author = (assertion.principal_type, assertion.principal_id, assertion.created_at)
        written.append((key, assertion.id, store_key, memory_key, text_key, *verdict, *author))
        if assertion.superseded_memory_id:
            links.append((store_key, None, key, assertion.superseded_memory_id))
    tx.run(SQL["drop"], store_key=store_key, keys=replaced)
    rows.copy(tx, SQL["copy_assertions"], written)
    rows.copy(tx, SQL["copy_links"], links)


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
        pairs = {
            row[column]: found[row["wanted_id"]]
            for row in resolved
            if row[column] is not None and row["memory_key"] != found[row["wanted_id"]]
        }
        if pairs:
            tx.run(SQL[query], store_key=store_key, keys=list(pairs), targets=list(pairs.values()))
    if resolved:
        tx.run(SQL["forget_links"], store_key=store_key, keys=[row["key"] for row in resolved])
    return pending[-1]["key"] if len(pending) == LINKS_AT_ONCE else None
