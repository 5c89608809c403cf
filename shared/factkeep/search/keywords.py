"""BM25 from the postings of a query's terms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from factkeep.search import postings, words
from factkeep.search.candidates import Candidate, Holders
from factkeep.search.spaces import Space

# Anserini's defaults, which suit short passages: little reward for repeats, little penalty for length.
K1, B = 0.9, 0.4
_TEXTS_PER_CANDIDATE = 2
_MOST_POINTS = (1 << postings.KEY_SHIFT) - 1

Keys = NDArray[np.int64]
Floats = NDArray[np.float64]


class Keywords:
    """What each term of a query is worth in each text that holds it."""

    def __init__(self, terms: Mapping[str, str], entries: Sequence[Keys], text_count: int, term_count: int) -> None:
        """Each term's entries are in rising order."""
        self.words = list(terms.values())
        self.fingerprints = [words.fingerprint(term) for term in terms]
        self._entries = entries
        self._mean_length = term_count / text_count if term_count else 1.0
        self.rarities = np.array([_rarity(len(each), text_count) for each in self._entries])
        # Those that some text holds, commonest first.
        self._held = sorted((term for term, each in enumerate(self._entries) if len(each)), key=self.rarities.item)
        self._scales = self.rarities * (_MOST_POINTS / (K1 + 1) / (self.rarities[self._held[-1]] if self._held else 1))

    def holders(self, finder: Holders) -> list[Candidate]:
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
            totals = self._totals(self._held, keys)
            keys, totals = keys[totals > 0], totals[totals > 0]
        keys, totals = _within_reach(keys, totals, most, 0)
        best: list[int] = keys[np.lexsort((keys, totals))[::-1][:most]].tolist()
        return best

    def weights(self, text_keys: Keys) -> Floats:
        """A row for each term and a column for each of these texts."""
        weights = self._saturations(self._lookup(range(len(self.words)), text_keys))
        weights *= self.rarities[:, None]
        return weights

    def _contenders(self, most: int) -> tuple[Keys, Keys]:
        """The texts that may be among the best, with their totals.

        This is MaxScore: if the commonest terms together are worth less than `most` texts have from one rare
        term, they are only looked up in the texts that the other terms put within reach of the best.
        """
        terms = list(self._held)
        if not terms:
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        floor = 0
        if ample := [term for term in terms if len(self._entries[term]) >= most]:
            floor = _least_of_best(self._points(self._scales[ample[-1]], self._entries[ample[-1]]), most)
        common, reach = [], 0
        while reach + (bound := math.ceil((K1 + 1) * self._scales[terms[0]])) < floor:
            common.append(terms.pop(0))
            reach += bound
        keys, totals = _within_reach(*self._summed(terms), most, reach)
        return keys, totals + self._totals(common, keys)

    def _summed(self, terms: list[int]) -> tuple[Keys, Keys]:
        """Each entry's points take the place of its count and length, so that one sort brings a text's together."""
        entries = np.concatenate([self._entries[term] for term in terms])
        points = self._points(self._scales[terms].repeat([len(self._entries[term]) for term in terms]), entries)
        entries &= ~_MOST_POINTS
        entries |= points
        entries.sort(kind="stable")  # which merges the terms' runs
        keys = entries >> postings.KEY_SHIFT
        lasts = np.flatnonzero(np.concatenate([keys[1:] != keys[:-1], [True]]))
        running = (entries & _MOST_POINTS).cumsum().take(lasts)
        running[1:] -= running[:-1]
        return keys.take(lasts), running

    def _totals(self, terms: Sequence[int], text_keys: Keys) -> Keys:
        points = (self._points(self._scales[term], self._lookup([term], text_keys)[0]) for term in terms)
        return sum(points, np.zeros_like(text_keys))

    def _lookup(self, terms: Sequence[int], text_keys: Keys) -> Keys:
        """For each term and text, its entry or 0."""
        found = np.zeros((len(terms), len(text_keys)), np.int64)
        sought = text_keys << postings.KEY_SHIFT
        for row, term in zip(found, terms, strict=True):
            if len(entries := self._entries[term]):
                entries.take(entries.searchsorted(sought), mode="clip", out=row)
        found *= found >> postings.KEY_SHIFT == text_keys
        return found

    def _points(self, scales: Floats, entries: Keys) -> Keys:
        """Weights as whole numbers, up to a million."""
        weights = self._saturations(entries)
        weights *= scales
        return np.ceil(weights, out=weights).astype(np.int64)

    def _saturations(self, entries: Keys) -> Floats:
        """BM25's weight of a term of rarity 1."""
        count = ((entries >> postings.LENGTH_BITS) & postings.MOST_COUNT).astype(float)
        damping = (entries & postings.MOST_LENGTH).astype(float)
        damping *= K1 * B / self._mean_length
        damping += K1 * (1 - B)
        damping += count
        count *= K1 + 1
        count /= damping
        return count


def _within_reach(keys: Keys, totals: Keys, most: int, reach: int) -> tuple[Keys, Keys]:
    """Those that `reach` more points could bring among the best."""
    if len(keys) <= most:
        return keys, totals
    kept = np.flatnonzero(totals >= _least_of_best(totals, most) - reach)
    return keys.take(kept), totals.take(kept)


def _least_of_best(totals: Keys, most: int) -> int:
    return int(np.partition(totals, -most)[-most])


def of(spaces: Sequence[Space], terms: Mapping[str, str]) -> Keywords:
    """The spaces must have been read for these terms."""
    return Keywords(
        terms,
        [in_order(b"".join([space.postings[at] for space in spaces])) for at in range(len(terms))],
        sum(space.text_count for space in spaces),
        sum(space.term_count for space in spaces),
    )


def in_order(packed: bytes) -> Keys:
    return np.sort(np.frombuffer(packed, "<i8"), kind="stable")  # quick, as they are nearly in order


def _rarity(holders: int, text_count: int) -> float:
    return math.log(1 + (text_count - holders + 0.5) / (holders + 0.5))
