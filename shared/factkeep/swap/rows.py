"""Writing many texts, memories and assertions at once, under the store's lock."""

from collections.abc import Iterable, Sequence
from typing import Any

import psycopg

from factkeep import database, ids
from factkeep.database import Query, Transaction, as_json
from factkeep.memories import texts
from factkeep.swap import duplicates
from factkeep.swap.records import OWN_ID, Record

SQL = database.load_queries(__file__)


def copy(tx: Transaction, statement: Query, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with tx.connection.cursor().copy(statement) as stream:
            for row in rows:
                stream.write_row(row)


def store_texts(tx: Transaction, store_key: int, contents: Iterable[str]) -> tuple[dict[str, int], int]:
    """The key of each text, and the bytes that the store has grown by."""
    distinct = dict.fromkeys(contents)
    keys = duplicates.text_keys(tx, store_key, distinct)
    new = [content for content in distinct if content not in keys]
    keys.update(zip(new, _reserve_keys(tx, "texts", len(new)), strict=True))
    copy(tx, SQL["copy_texts"], [(keys[content], store_key, texts.fingerprint(content), content) for content in new])
    return keys, sum(len(content.encode()) for content in new)


def store_memories(tx: Transaction, store_key: int, records: Sequence[Record], text_keys: dict[str, int]) -> list[int]:
    """The new memories' keys. Each keeps its own id if no store has that, and the file's name for it as an alias."""
    keys = _reserve_keys(tx, "memories", len(records))

    def write() -> None:
        rows = []
        for key, own_id, record in zip(keys, _free_ids(tx, records), records, strict=True):
            names = (key, own_id, None if record.id == own_id else record.id, store_key, text_keys[record.text])
            origin = (record.identifier, record.source, record.source_type, record.source_id, record.importance)
            bags = (as_json(record.tags), as_json(record.metadata), as_json(record.extras), record.version)
            times = (record.expires_at, record.invalidated_at, record.created_at, record.updated_at)
            rows.append(names + origin + bags + times)
        copy(tx, SQL["copy_memories"], rows)

    try:
        with tx.connection.transaction():
            write()
    except psycopg.errors.UniqueViolation:
        # The same file is going into another store, whose batch took these ids after we looked.
        for record in records:
            record.own_id = None
        write()
    return keys


def record_created(
    tx: Transaction, store_key: int, memories: Sequence[tuple[int, int]], reason: str, principal: tuple[str, str]
) -> None:
    """One assertion for each memory, given as its key and its text's."""
    named = zip(ids.many("massert", len(memories)), memories, strict=True)
    rows = [(name, store_key, *keys, "created", reason, *principal) for name, keys in named]
    copy(tx, SQL["copy_assertions"], rows)


def _free_ids(tx: Transaction, records: Sequence[Record]) -> list[str]:
    wanted = {record.own_id for record in records if record.own_id and OWN_ID.fullmatch(record.own_id)}
    if wanted:
        wanted -= {row["id"] for row in tx.rows(SQL["taken_ids"], ids=list(wanted))}
    chosen = []
    for record, new_id in zip(records, ids.many("mem", len(records)), strict=True):
        chosen.append(record.own_id if record.own_id in wanted else new_id)
        wanted.discard(chosen[-1])
    return chosen


def _reserve_keys(tx: Transaction, table: str, count: int) -> list[int]:
    return sorted(tx.value(SQL["reserve_keys"], sequence=f"{table}_key_seq", count=count)) if count else []
