"""The postings of the common terms that searches have asked for, so that the next reads only what they have gained."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from factkeep.search import keywords, postings
from factkeep.search.keywords import Keys
from factkeep.search.mirror import table as tables
from factkeep.search.mirror.table import Table


class Kept(NamedTuple):
    """A term's entries as of one moment."""

    entries: Keys
    mark: int  # the space's texts_ever
    releases: int  # the length of the table's `released`


_UNKNOWN = Kept(np.zeros(0, np.int64), 0, 0)


class Terms:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._kept: dict[int, Kept] = {}  # by fingerprint, the longest unused first
        self._room = table.capacity * tables.POSTING_BYTES

    def known(self, fingerprints: Iterable[int]) -> dict[int, Kept]:
        """Safe while another thread has the mirror."""
        return {term: self._kept.get(term, _UNKNOWN) for term in fingerprints}

    def renewed(self, term: int, known: Kept, gained: bytes, mark: int) -> Keys:
        """The term's entries now. The table must be as current as `gained`, which may repeat known entries."""
        entries = keywords.in_order(gained)
        if len(known.entries):
            released = self._table.released[known.releases :]
            gone = [key for key in released if not self._table.holders[key]]
            entries = _with(_without(known.entries, gone), entries)
        self._keep(term, Kept(entries, mark, len(self._table.released)))
        return entries

    def _keep(self, term: int, kept: Kept) -> None:
        self._room += self._kept.pop(term, _UNKNOWN).entries.nbytes
        if kept.entries.nbytes >= postings.FULL_ROW_BYTES:  # one row is read in any case
            self._kept[term] = kept
            self._room -= kept.entries.nbytes
        while self._room < 0:
            self._room += self._kept.pop(next(iter(self._kept))).entries.nbytes


def _without(entries: Keys, text_keys: list[int]) -> Keys:
    if not text_keys:
        return entries
    sought = np.array(text_keys)
    places = entries.searchsorted(sought << postings.KEY_SHIFT)
    places = places[entries.take(places, mode="clip") >> postings.KEY_SHIFT == sought]
    return np.delete(entries, places) if len(places) else entries


def _with(entries: Keys, more: Keys) -> Keys:
    if not (len(entries) and len(more)):
        return entries if len(entries) else more
    new = more[entries.take(entries.searchsorted(more), mode="clip") != more]
    if not len(new):
        return entries
    joined = np.concatenate([entries, new])
    if new[0] < entries[-1]:  # an old text has come back
        joined.sort(kind="stable")
    return joined
