"""The two things that a skipped record can still do to the stored memory: annotate it, and retire it."""

from collections.abc import Iterable

from factkeep import database
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.database import Transaction, as_json
from factkeep.memories import records as memories
from factkeep.memories import texts
from factkeep.stores.models import Store
from factkeep.swap import annotations
from factkeep.swap.duplicates import Held
from factkeep.swap.models import Counters
from factkeep.swap.records import Record

SQL = database.load_queries(__file__)


def merge_annotations(tx: Transaction, caller: Caller, store: Store, held: Iterable[Held], counters: Counters) -> None:
    """The stored memory takes the items that it lacks. Those that the caller may not add count as conflicts."""
    for record, key, _ in held:
        if key is None or annotations.KEY not in (record.metadata or {}) or annotations.fault(record.metadata):
            continue
        memory = memories.by_key(tx, key)
        merge = annotations.merge(memory.metadata or {}, record.metadata or {})
        counters.annotation_conflicts += merge.conflicts
        if caller.denies(Action.UPDATE_MEMORY, *memory.resources(store)):
            counters.annotation_conflicts += merge.merged
        elif merge.merged:
            counters.annotations_merged += merge.merged
            tx.run(SQL["annotate"], key=key, metadata=as_json(merge.metadata))


def carry_over_retirements(
    tx: Transaction, caller: Caller, store: Store, held: Iterable[Held]
) -> list[tuple[int, Record]]:
    """Retire what a newer backup shows as retired, and return each such memory's key with its record."""
    ended = {key: record for record, _, key in held if key and record.origin == "backup" and record.invalidated_at}
    keys = [row["key"] for row in tx.rows(SQL["unretired"], keys=list(ended))] if ended else []
    retired = []
    for key, memory in memories.by_keys(tx, keys).items():
        record = ended[key]
        action = Action.UPDATE_MEMORY if record.superseded_by else Action.RETRACT_MEMORY
        # Another text is an earlier wording if the backup is ahead in edits, and else a new fact that was put here.
        version_in_life = record.version if record.superseded_by else record.version - 1
        same_fact = memory.content == record.text or memory.version < version_in_life
        if same_fact and record.assertions and caller.allows(action, *memory.resources(store)):
            times = {"invalidated_at": record.invalidated_at, "updated_at": record.updated_at}
            tx.run(SQL["retire"], key=key, version=record.version, **times)
            texts.unindex_if_unheld(tx, store.key, memory.text_key)
            retired.append((key, record))
    return retired
