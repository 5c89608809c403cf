"""Exact BM25 from the postings of a query's terms."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from factkeep.database import Transaction, load_queries
from factkeep.search import arrays, postings, words
from factkeep.search.candidates import Candidate, Finder
from factkeep.search.spaces import Space

SQL = load_queries(__file__)

# Anserini's defaults, which suit short passages: little reward for repeats, little penalty for length.
K1, B = 0.9, 0.4
_TEXTS_PER_CANDIDATE = 2

Keys = NDArray[np.int64]
Floats = NDArray[np.float64]


class Keywords:
    """What each term of a query is worth in each text that holds it."""

    def __init__(self, terms: Mapping[str, str], entries: Sequence[bytes], text_count: int, term_count: int) -> None:
        self.words = list(terms.values())
        self.fingerprints = [words.fingerprint(term) for term in terms]
        self._entries = [np.sort(np.frombuffer(packed, "<i8"), kind="stable") for packed in entries]
        self._mean_length = term_count / text_count if term_count else 1.0
        self.rarities = np.array([_rarity(len(each), text_count) for each in self._entries])

    def holders(self, finder: Finder) -> list[Candidate]:
        """The memories in the finder's scope that match best."""
        most = _TEXTS_PER_CANDIDATE * finder.count
        while texts := self.ranked(most, finder.shortlist):
            found = finder.holding(texts)
            if len(found) == finder.count or len(texts) < most:
                return found
            most *= 16  # the scope left out most of the best matches
        return []

    def ranked(self, most: int, among: Sequence[int] | None) -> list[int]:
        """The keys of the texts that match, best first and then newest first."""
        if among is None:
            keys, totals = self._contenders(most)
        else:
            keys = np.array(among, np.int64)
            totals = self._totals(range(len(self.words)), keys)
            keys, totals = keys[totals > 0], totals[totals > 0]
        if len(keys) > most:
            leading = totals >= np.partition(totals, -most)[-most]
            keys, totals = keys[leading], totals[leading]
        best: list[int] = keys[np.lexsort((keys, totals))[::-1][:most]].tolist()
        return best

    def weights(self, text_keys: Keys) -> Floats:
        """A row for each term and a column for each of these texts."""
        found = np.array([_lookup(entries, text_keys) for entries in self._entries], np.int64)
        return self._weigh(self.rarities[:, None], found.reshape(len(self.words), len(text_keys)))

    def _contenders(self, most: int) -> tuple[Keys, Floats]:
        """The texts that may be among the best, with their totals.

        This is MaxScore: once the commoner terms together are worth less than `most` texts have from one rare
        term, they are only looked up in the texts of the rarer ones.
        """
        left = sorted((term for term, entries in enumerate(self._entries) if len(entries)), key=self.rarities.item)
        taken, weights, floor = [], [], 0.0
        while left and (K1 + 1) * self.rarities[left].sum() >= floor:
            taken.append(left.pop())
            weights.append(self._weigh(self.rarities[taken[-1]], self._entries[taken[-1]]))
            if len(weights[-1]) >= most:
                floor = max(floor, np.partition(weights[-1], -most)[-most])
        if not taken:
            return np.zeros(0, np.int64), np.zeros(0)
        keys, totals = _summed([self._entries[term] >> postings.KEY_SHIFT for term in taken], weights)
        return keys, totals + self._totals(left, keys)

    def _totals(self, terms: Iterable[int], text_keys: Keys) -> Floats:
        weights = (self._weigh(self.rarities[term], _lookup(self._entries[term], text_keys)) for term in terms)
        return sum(weights, np.zeros(len(text_keys)))

    def _weigh(self, rarity: Floats, entries: Keys) -> Floats:
        count = ((entries >> postings.LENGTH_BITS) & postings.MOST_COUNT).astype(float)
        length = (entries & postings.MOST_LENGTH).astype(float)
        damping = K1 * (1 - B) + K1 * B / self._mean_length * length
        weights: Floats = rarity * (K1 + 1) * count / (count + damping)
        return weights


def _lookup(entries: Keys, text_keys: Keys) -> Keys:
    """Each text's entry, or 0."""
    if not len(entries):
        return np.zeros_like(text_keys)
    found = entries.take(entries.searchsorted(text_keys << postings.KEY_SHIFT), mode="clip")
    held: Keys = found * (found >> postings.KEY_SHIFT == text_keys)
    return held


def _summed(runs: list[Keys], weights: list[Floats]) -> tuple[Keys, Floats]:
    if len(runs) == 1:
        return runs[0], weights[0]
    keys = np.concatenate(runs)
    order = keys.argsort(kind="stable")  # merges the runs, which are sorted already
    keys = keys[order]
    first = np.concatenate([[True], keys[1:] != keys[:-1]])
    return keys[first], np.bincount(first.cumsum() - 1, np.concatenate(weights)[order]).astype(float, copy=False)


def read(tx: Transaction, spaces: Sequence[Space], terms: Mapping[str, str]) -> Keywords:
    parameters = {"space_keys": arrays.of(s.key for s in spaces), "terms": arrays.of(map(words.fingerprint, terms))}
    rows = tx.connection.execute(SQL["postings"], parameters, binary=True)
    return Keywords(
        terms,
        [row["entries"] or b"" for row in rows],
        sum(space.text_count for space in spaces),
        sum(space.term_count for space in spaces),
    )


def _rarity(holders: int, text_count: int) -> float:
    return math.log(1 + (text_count - holders + 0.5) / (holders + 0.5))
