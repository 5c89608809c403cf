"""BM25 over every posting of a query's terms."""

import math
from collections.abc import Mapping, Sequence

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
        self._entries = [np.sort(np.frombuffer(packed, "<i8")) for packed in entries]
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
            keys, totals = self._totals()
        else:
            keys = np.array(among, np.int64)
            totals = sum((self._weights_of(term, keys) for term in range(len(self.words))), np.zeros(len(keys)))
            keys, totals = keys[totals > 0], totals[totals > 0]
        if len(keys) > most:
            leading = totals >= np.partition(totals, -most)[-most]
            keys, totals = keys[leading], totals[leading]
        best: list[int] = keys[np.lexsort((keys, totals))[::-1][:most]].tolist()
        return best

    def weights(self, text_keys: Keys) -> Floats:
        """A row for each term and a column for each of these texts."""
        rows = [self._weights_of(term, text_keys) for term in range(len(self.words))]
        return np.reshape(rows, (len(rows), len(text_keys)))

    def _weights_of(self, term: int, text_keys: Keys) -> Floats:
        entries = self._entries[term]
        if not len(entries):
            return np.zeros(len(text_keys))
        found = entries.take(entries.searchsorted(text_keys << postings.KEY_SHIFT), mode="clip")
        weights: Floats = self._weigh(term, found) * (found >> postings.KEY_SHIFT == text_keys)
        return weights

    def _totals(self) -> tuple[Keys, Floats]:
        if not any(map(len, self._entries)):
            return np.zeros(0, np.int64), np.zeros(0)
        keys = np.concatenate(self._entries) >> postings.KEY_SHIFT
        weights = np.concatenate([self._weigh(term, entries) for term, entries in enumerate(self._entries)])
        order = keys.argsort(kind="stable")  # merges the runs, which are sorted already
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return keys[starts], np.add.reduceat(weights[order], starts)

    def _weigh(self, term: int, entries: Keys) -> Floats:
        count = (entries >> postings.LENGTH_BITS) & postings.MOST_COUNT
        length = entries & postings.MOST_LENGTH
        damping = K1 * (1 - B) + K1 * B / self._mean_length * length
        weights: Floats = self.rarities[term] * (K1 + 1) * count / (count + damping)
        return weights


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
