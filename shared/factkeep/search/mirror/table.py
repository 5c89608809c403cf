"""A mirror's contents: a row for each window of each unretired memory. A changed memory gets new rows."""

import bisect
import hashlib
import math
import sys
from array import array
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factkeep.search.mirror.rounded import Rounded
from factkeep.search.mirror.sketch import Sketch
from factkeep.search.ranking import Flags, Floats, Numbers

FACTS = np.dtype(
    [
        ("key", np.int64),
        ("text_key", np.int64),
        ("thread", np.int64),
        ("importance", np.float64),
        ("updated_at", np.float64),
        ("speaker", np.int64),
        ("asks", bool),
        ("parts", np.int16),  # its windows, which lie in this row and the next ones; 0 if it has no vector
    ],
    align=True,
)
_BOOKKEEPING_BYTES = 512  # a row's facts, its entries in the dictionaries, and a few tags
_RECORD_BYTES = 384  # on average; those that do not fit are read from the database
POSTING_BYTES = 192  # for terms.py


class Batch(NamedTuple):
    """Rows to add. A memory's windows stand together, in order."""

    facts: NDArray[np.void]
    vectors: Floats
    expiries: Floats
    identifiers: Numbers  # a label for each row
    tags: Iterable[bytes | None]  # any number of labels for each row
    records: Iterable[bytes | None]  # what an answer shows of the memory, as JSON, unless it is long


def label(*words: str) -> int:
    """An identifier, or a tag's key and value, as following.sql gives it."""
    return int.from_bytes(hashlib.sha256("\0".join(words).encode()).digest()[:8], sys.byteorder, signed=True)


def row_bytes(dimensions: int) -> int:
    whole, rounded, sketched = 4 * dimensions, dimensions, dimensions // 2
    return whole + rounded + sketched + _BOOKKEEPING_BYTES + _RECORD_BYTES + POSTING_BYTES


class Table:
    def __init__(self, capacity: int, dimensions: int) -> None:
        self.capacity = capacity
        self.length = 0
        self.replaced = 0
        self.facts = np.empty(capacity, FACTS)
        self.vectors = np.empty((capacity, dimensions), np.float32)
        self.rounded = Rounded(capacity, dimensions)
        self.sketch = Sketch(capacity, dimensions)
        self.embedded = np.empty(capacity, bool)
        self.first_rows: dict[int, int] = {}  # by memory key
        # Memory keys in rising order.
        self.threads: dict[int, array[int]] = {}
        self.holders: dict[int, array[int]] = {}  # by text key
        self.released = array("q")  # the text key of each memory that was removed, in that order
        self.records: dict[int, bytes] = {}  # by memory key
        self._room_for_records = capacity * _RECORD_BYTES
        self._valid = np.empty(capacity, bool)  # neither replaced nor known to have expired
        self._expiries = np.empty(capacity, np.float64)  # in seconds
        self._next_expiry = math.inf
        self._has_claimed = False
        self._identifiers = np.empty(capacity, np.int64)
        self._tags, self._tagged_rows = array("q"), array("i")

    def allowed(self, now: float, identifier: str | None, tags: Mapping[str, str]) -> Flags:
        """For each row, whether its memory is valid and passes the filters."""
        flags = self._valid[: self.length]
        if now >= self._next_expiry:
            flags &= self._expiries[: self.length] > now
            self._next_expiry = self._expiries[: self.length].min(where=flags, initial=math.inf)
        flags = flags.copy()
        if identifier is not None:
            flags &= self._identifiers[: self.length] == label(identifier)
        for tag in tags.items():
            tagged = np.zeros_like(flags)
            tagged[np.frombuffer(self._tagged_rows, np.intc)[np.frombuffer(self._tags, np.int64) == label(*tag)]] = True
            flags &= tagged
        return flags

    def add(self, batch: Batch) -> None:
        """Of memories that it does not hold."""
        rows = slice(self.length, self.length + len(batch.facts))
        self.facts[rows], self.vectors[rows] = batch.facts, batch.vectors
        self.rounded.put(rows, batch.vectors)
        self.sketch.add(batch.vectors)
        self.embedded[rows] = batch.facts["parts"] > 0
        self._valid[rows], self._expiries[rows] = True, batch.expiries
        self._next_expiry = min(self._next_expiry, batch.expiries.min())
        self._identifiers[rows] = batch.identifiers
        places = zip(batch.facts[["key", "text_key", "thread"]].tolist(), batch.tags, batch.records, strict=True)
        for row, ((key, text_key, thread), tags, record) in enumerate(places, self.length):
            if self.first_rows.setdefault(key, row) == row:
                bisect.insort(self.threads.setdefault(thread, array("q")), key)
                bisect.insort(self.holders.setdefault(text_key, array("q")), key)
            if record and len(record) <= self._room_for_records:
                self.records[key] = record
                self._room_for_records -= len(record)
            if tags:
                self._tags.frombytes(tags)
                self._tagged_rows.extend([row] * (len(tags) // 8))
        self.length = rows.stop

    def claim_memory(self) -> None:
        """Once, so that no later call stalls while the system finds a fresh page for its few rows."""
        if not self._has_claimed:
            self.vectors[self.length :] = self.rounded.steps[self.length :] = 0
            self._has_claimed = True

    def remove(self, keys: Iterable[int]) -> None:
        """Passes over those that it does not hold."""
        for key in keys:
            if (row := self.first_rows.pop(key, None)) is not None:
                text_key, thread, parts = self.facts[row][["text_key", "thread", "parts"]].item()
                self.replaced += max(parts, 1)
                self.released.append(text_key)
                self._valid[row : row + max(parts, 1)] = False
                self._room_for_records += len(self.records.pop(key, b""))
                for ordered in (self.threads[thread], self.holders[text_key]):
                    del ordered[bisect.bisect_left(ordered, key)]
