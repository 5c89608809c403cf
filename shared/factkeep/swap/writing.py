"""From a record to the lines of a file, none of them longer than a hydrate takes."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from factkeep import limits
from factkeep.models import in_seconds
from factkeep.sidecar.hashes import content_hash
from factkeep.swap import annotations
from factkeep.swap.records import ARCHIVED, EXTRAS, FORMAT, OWN_KEY, Record

# A swap file, HotMem's v2 snapshot folder, or its interchange package.
Spelling = Literal["swap", "v2", "interchange"]

# A ledger row as `records.Assertion` reads it.
LedgerRow = dict[str, Any]

_ONLY_IN_SWAP_FILES = ("updated_at", "snapshot_id", "parent_memory", "related_memories")
# Room for the keys of the two lists of ledger rows.
_LINE_BYTES = limits.SWAP_LINE_BYTES - 64
_LOOSE_ROWS_BESIDE_A_MEMORY = 100


def _as_text(time: datetime) -> str:
    return time.isoformat()


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode


class Writer:
    """Ledger rows ride on their memory's line, and those of deleted memories on any line.

    Only what finds no room there gets lines of its own, which HotMem counts as invalid and passes over.
    """

    def __init__(self, spelling: Spelling, dimensions: int, orphans: Iterable[LedgerRow] = ()) -> None:
        self._spelling = spelling
        self._dimensions = dimensions
        self._orphans = _Rows(orphans)

    def lines(self, record: Record, ledger: Iterable[LedgerRow] = ()) -> Iterator[bytes]:
        document = self._document(record, self._spelling)
        line = self._line(document)
        if len(line) > _LINE_BYTES:
            # Vectors can be made again, and metadata is shorter outside a string.
            record.vectors = []
            document = self._document(record, "v2" if self._spelling == "swap" else self._spelling)
            line = self._line(document)
        if record.origin != "backup":
            yield line
            return
        own_rows = _Rows(ledger)
        riding, room = own_rows.take(_LINE_BYTES - len(line), shorten=lambda row: _beside(record, row))
        document[OWN_KEY]["assertions"] = riding
        if loose := self._orphans.take(room, _LOOSE_ROWS_BESIDE_A_MEMORY)[0]:
            document[OWN_KEY]["loose_assertions"] = loose
        yield self._line(document)
        yield from self._ledger_lines(own_rows)

    def last_lines(self) -> Iterator[bytes]:
        return self._ledger_lines(self._orphans)

    def _ledger_lines(self, rows: "_Rows") -> Iterator[bytes]:
        while loose := rows.take(_LINE_BYTES)[0]:
            yield self._line({OWN_KEY: {"format": FORMAT, "loose_assertions": loose}})

    def _line(self, document: dict[str, Any]) -> bytes:
        if self._spelling != "swap":
            document = dict(sorted(document.items()))
        return _encode(document).encode() + b"\n"

    def _document(self, record: Record, spelling: Spelling) -> dict[str, Any]:
        own = _own_fields(record)
        document = {
            "id": record.id,
            "identifier": record.identifier,
            "fact_text": record.text,
            "embedding_dim": self._dimensions,
            "embedding_model": record.embedder,
            "source": record.source,
            "importance": record.importance,
            "metadata": {} if "metadata" in own else record.metadata or {},
            "content_hash": content_hash(record.identifier, record.text),
            "ttl_seconds": _ttl_seconds(record),
            "created_at": in_seconds(record.created_at),
            "updated_at": None if record.updated_at == record.created_at else in_seconds(record.updated_at),
            **EXTRAS,
            **(record.extras or {}),
            "schema_version": 2 if spelling == "v2" else 1,
            OWN_KEY: own,
            "embedding": record.vectors[0] if record.vectors else None,
        }
        if record.invalidated_at:
            document["promotion_state"] = ARCHIVED
        return _respell(document, spelling)


class _Rows:
    """Ledger rows, handed out as they fit."""

    def __init__(self, rows: Iterable[LedgerRow]) -> None:
        self._rows = iter(rows)
        self._next = next(self._rows, None)

    def take(
        self, room: int, most: int | None = None, shorten: Callable[[LedgerRow], LedgerRow] = dict
    ) -> tuple[list[LedgerRow], int]:
        """The next rows that fit, and the room left."""
        taken: list[LedgerRow] = []
        while self._next and len(taken) != most:
            row = shorten(self._next)
            size = len(_encode(row).encode()) + 1
            if size > room:
                break
            taken.append(row)
            room -= size
            self._next = next(self._rows, None)
        return taken, room


def _beside(record: Record, row: LedgerRow) -> LedgerRow:
    """The row without what its memory's line says already."""
    implied = {"memory_id": record.id, "content": record.text, "superseded_memory_id": None, "similarity": None}
    return {key: value for key, value in row.items() if key not in implied or value != implied[key]}


def _own_fields(record: Record) -> dict[str, Any]:
    hotmem_would_lose_it = record.metadata == {} or annotations.fault(record.metadata)
    fields = {
        "format": FORMAT,
        "backup": record.origin == "backup" or None,
        "restated": record.restated or None,
        "id": record.own_id,
        "source_type": None if record.source_type == "manual" else record.source_type,
        "source_id": record.source_id,
        "tags": record.tags,
        "metadata": record.metadata if hotmem_would_lose_it else None,
        "version": None if record.version == 1 else record.version,
        "created_at": record.created_at,
        "updated_at": None if record.updated_at == record.created_at else record.updated_at,
        "expires_at": record.expires_at,
        "invalidated_at": record.invalidated_at,
        "superseded_by_memory_id": record.superseded_by,
        "more_vectors": record.vectors[1:] or None,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _ttl_seconds(record: Record) -> int | None:
    """HotMem counts from `created_at`."""
    return None if record.expires_at is None else max(0, round((record.expires_at - record.created_at).total_seconds()))


def _respell(document: dict[str, Any], spelling: Spelling) -> dict[str, Any]:
    if spelling == "swap":
        provenance = document.pop("provenance")
        document["metadata_json"] = _encode(document.pop("metadata"))
        document["provenance_json"] = None if provenance is None else _encode(provenance)
        for key in ("related_memories", "tags"):
            document[key] = _encode(document[key]) if document[key] else "[]"
        document["embedding_b64"] = document.pop("embedding")
        return document
    for key in _ONLY_IN_SWAP_FILES:
        if not document[key]:
            del document[key]
    return {key: value for key, value in document.items() if value is not None or spelling == "v2"}
