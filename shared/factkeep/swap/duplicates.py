"""Which records of a batch a store holds already."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from psycopg import sql

from factkeep import database
from factkeep.database import Transaction
from factkeep.memories import records as memories
from factkeep.memories import texts
from factkeep.swap.records import OWN_ID, Record

SQL = database.load_queries(__file__)

_ALL = sql.SQL("TRUE")


class Twin(NamedTuple):
    """A memory with a record's identifier and text."""

    key: int | None  # None for an earlier record of the same batch
    live: bool
    of_this_file: bool
    ended_at: datetime | None = None


class Held(NamedTuple):
    """A record to skip, with the keys of the stored memories that have its text and its id."""

    record: Record
    twin_key: int | None
    namesake_key: int | None


@dataclass
class Sorted:
    new: list[Record] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)


def repeats(record: Record, twin: Twin, now: datetime) -> bool:
    """A retired twin counts, so that an old file never revives a retracted fact.

    Files that carry history may hold one text twice, retired and then restated, and both must come back.
    """
    if record.origin == "backup":
        if twin.of_this_file or not record.is_live(now):
            return False
        # The twin may be this fact's earlier life, from an earlier backup.
        return not (record.restated and (twin.live or record.created_at >= (twin.ended_at or now)))
    if record.origin == "export" and twin.of_this_file:
        return twin.live and record.is_live(now)
    return True


def text_keys(tx: Transaction, store_key: int, contents: Iterable[str]) -> dict[str, int]:
    """The keys of those texts that the store has."""
    by_hash = {texts.fingerprint(content): content for content in contents}
    return {by_hash[row["hash"]]: row["key"] for row in tx.rows(SQL["texts"], store_key=store_key, hashes=[*by_hash])}


def named(
    tx: Transaction, store_key: int, names: Collection[str], visible: sql.Composable = _ALL
) -> dict[str, int | None]:
    """The keys of the store's memories that have these ids or aliases; None for one that is hidden."""
    own_ids = [name for name in names if OWN_ID.fullmatch(name)]
    query = SQL["named"].format(visible=visible)
    rows = tx.rows(query, store_key=store_key, names=list(names), own_ids=own_ids) if names else []
    return {row["name"]: row["key"] if row["visible"] else None for row in rows}


def sort_out(
    tx: Transaction, store_key: int, visible: sql.Composable, records: Sequence[Record], first_key: int | None
) -> Sorted:
    """`first_key` is that of the first memory that this file has loaded."""
    now = datetime.now(UTC)
    stored = named(tx, store_key, {record.id for record in records if record.id}, visible)
    earlier: set[str] = set()
    twins = _twins(tx, store_key, visible, records, first_key)
    result = Sorted()
    for record in records:
        alike = twins[record.identifier, record.text]
        twin = next((twin for twin in alike if repeats(record, twin, now)), None) if alike else None
        namesake_key = stored.get(record.id or "")
        if twin or namesake_key or record.id in earlier:
            result.held.append(Held(record, twin.key if twin else None, namesake_key))
            continue
        if record.id:
            earlier.add(record.id)
        # A hidden memory is never matched, but it does keep its id.
        result.new.append(replace(record, id=None, own_id=None) if record.id in stored else record)
        if (fresh := Twin(None, record.is_live(now), of_this_file=True)) not in alike:
            alike.append(fresh)
    return result


def _twins(
    tx: Transaction, store_key: int, visible: sql.Composable, records: Sequence[Record], first_key: int | None
) -> defaultdict[tuple[str, str], list[Twin]]:
    keys = text_keys(tx, store_key, (record.text for record in records))
    wanted = {(keys[record.text], record.identifier): record.text for record in records if record.text in keys}
    twins: defaultdict[tuple[str, str], list[Twin]] = defaultdict(list)
    if wanted:
        query = SQL["twins"].format(valid=memories.VALID, visible=visible)
        for row in tx.rows(query, text_keys=[key for key, _ in wanted], identifiers=[name for _, name in wanted]):
            twin = Twin(row["key"], row["live"], first_key is not None and row["key"] >= first_key, row["ended_at"])
            twins[row["identifier"], wanted[row["text_key"], row["identifier"]]].append(twin)
    return twins
