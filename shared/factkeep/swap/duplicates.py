"""Which records of a batch a store holds already."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from psycopg import sql

from factkeep import database
from factkeep.database import Transaction, as_json
from factkeep.memories import records as memories
from factkeep.memories import texts
from factkeep.swap import annotations
from factkeep.swap.models import Counters
from factkeep.swap.records import OWN_ID, Record

SQL = database.load_queries(__file__)


class Twin(NamedTuple):
    """A memory with a record's identifier and text."""

    key: int | None  # None for an earlier record of the same batch
    live: bool
    of_this_file: bool


@dataclass
class Sorted:
    new: list[Record] = field(default_factory=list)
    held: list[tuple[Record, int | None]] = field(default_factory=list)  # each with its stored twin, if it has one


def repeats(record: Record, twin: Twin, now: datetime) -> bool:
    """A retired twin counts, so that an old file never revives a retracted fact.

    Files that carry history may hold one text twice, retired and then restated, and both must come back.
    """
    if record.origin == "backup":
        return False
    if record.origin == "export" and twin.of_this_file:
        return twin.live and record.is_live(now)
    return True


def text_keys(tx: Transaction, store_key: int, contents: Iterable[str]) -> dict[str, int]:
    """The keys of those texts that the store has."""
    by_hash = {texts.fingerprint(content): content for content in contents}
    return {by_hash[row["hash"]]: row["key"] for row in tx.rows(SQL["texts"], store_key=store_key, hashes=[*by_hash])}


def named(tx: Transaction, store_key: int, names: Collection[str]) -> dict[str, int]:
    """The keys of the store's memories that have these ids or aliases."""
    own_ids = [name for name in names if OWN_ID.fullmatch(name)]
    rows = tx.rows(SQL["named"], store_key=store_key, names=list(names), own_ids=own_ids) if names else []
    return {row["name"]: row["key"] for row in rows}


def sort_out(
    tx: Transaction, store_key: int, visible: sql.Composable, records: Sequence[Record], first_key: int | None
) -> Sorted:
    """`first_key` is that of the first memory that this file has loaded."""
    now = datetime.now(UTC)
    names = set(named(tx, store_key, {record.id for record in records if record.id}))
    twins = _twins(tx, store_key, visible, records, first_key)
    result = Sorted()
    for record in records:
        alike = twins[record.identifier, record.text]
        twin = next((twin for twin in alike if repeats(record, twin, now)), None)
        if twin or record.id in names:
            result.held.append((record, twin.key if twin else None))
            continue
        result.new.append(record)
        if (fresh := Twin(None, record.is_live(now), of_this_file=True)) not in alike:
            alike.append(fresh)
        if record.id:
            names.add(record.id)
    return result


def merge_annotations(tx: Transaction, held: Iterable[tuple[Record, int | None]], counters: Counters) -> None:
    """The stored memory wins, but takes the annotation items that it lacks."""
    for record, key in held:
        if key is None or annotations.KEY not in (record.metadata or {}) or annotations.fault(record.metadata):
            continue
        merge = annotations.merge(tx.value(SQL["metadata"], key=key) or {}, record.metadata or {})
        counters.annotations_merged += merge.merged
        counters.annotation_conflicts += merge.conflicts
        if merge.merged:
            tx.run(SQL["annotate"], key=key, metadata=as_json(merge.metadata))


def _twins(
    tx: Transaction, store_key: int, visible: sql.Composable, records: Sequence[Record], first_key: int | None
) -> defaultdict[tuple[str, str], list[Twin]]:
    compared = [record for record in records if record.origin != "backup"]
    keys = text_keys(tx, store_key, (record.text for record in compared))
    wanted = {(keys[record.text], record.identifier): record.text for record in compared if record.text in keys}
    twins: defaultdict[tuple[str, str], list[Twin]] = defaultdict(list)
    if wanted:
        query = SQL["twins"].format(valid=memories.VALID, visible=visible)
        for row in tx.rows(query, text_keys=[key for key, _ in wanted], identifiers=[name for _, name in wanted]):
            twin = Twin(row["key"], row["live"], first_key is not None and row["key"] >= first_key)
            twins[row["identifier"], wanted[row["text_key"], row["identifier"]]].append(twin)
    return twins
