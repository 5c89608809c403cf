"""A rough first pass that reads a forty-eighth of the vectors' bytes.

Each component is kept as one of four levels, in half a byte. A query adds up the levels in just the sixth of the
dimensions where it is strongest, which carry more than half of its length.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from factkeep.search.ranking import Flags, Floats, Numbers

Bytes = NDArray[np.uint8]

_TOP_LEVEL = 3
_MOST_DIMENSIONS = 254 // _TOP_LEVEL  # a total must fit a byte
_HALF_BYTE = 16
_LEVELS_PER_SUM = (_HALF_BYTE - 1) // _TOP_LEVEL  # more could spill into the byte's other half
# The share of the dimensions to add up, and the margin below the total of the last that is wanted, in units of the
# root of their number. A margin, unlike a fixed number of contenders, takes in more where many vectors are alike.
_THOROUGH, _QUICK = (1 / 6, 1.4), (1 / 16, 1.0)
_GROUPS_PER_WANTED = 32


class Sketch:
    def __init__(self, capacity: int, dimensions: int) -> None:
        self._length = 0
        # A line for each dimension. An even row's level is the low half of a byte, and the next row's the high half.
        self._pairs = np.zeros((dimensions, math.ceil(capacity / 2)), np.uint8)

    def add(self, vectors: Floats) -> None:
        """A level is as wide as a unit vector's typical component."""
        first, offset = divmod(self._length, 2)
        pair_count = math.ceil((offset + len(vectors)) / 2)
        levels = np.zeros((2 * pair_count, vectors.shape[1]), np.uint8)
        levels[offset : offset + len(vectors)] = (vectors * math.sqrt(vectors.shape[1]) + 2).clip(0, _TOP_LEVEL)
        self._pairs[:, first : first + pair_count] |= (levels[::2] + _HALF_BYTE * levels[1::2]).T
        self._length += len(vectors)

    def contenders(self, allowed: Flags, query: Floats, count: int, thorough: bool) -> Numbers:
        """The allowed rows that may be among the `count` nearest: at least that many, or all.

        Unless `thorough`, it is twice as quick, and sure only of those that stand out from the rest.
        """
        share, margin = _THOROUGH if thorough else _QUICK
        strongest = np.argsort(query * query)[-min(math.ceil(len(query) * share), _MOST_DIMENSIONS) :]
        negative = query[strongest] < 0
        groups = _GROUPS_PER_WANTED * count
        padded = np.zeros((math.ceil(len(allowed) / groups), groups), np.uint8)
        totals = padded.ravel()[: len(allowed)]
        sums = self._sums(strongest[~negative].tolist(), strongest[negative].tolist())
        np.add(sums, 1 + _TOP_LEVEL * int(negative.sum()), out=totals)  # 0 stands for one that is not allowed
        totals *= allowed.view(np.uint8)
        # The best of so many groups is much quicker to find than the best of all, and hardly lower.
        last = int(np.partition(padded.max(axis=0), -count)[-count])
        return np.flatnonzero(totals >= max(last - round(margin * math.sqrt(len(strongest))), 1))

    def _sums(self, added: list[int], subtracted: list[int]) -> Bytes:
        """For each row, of its levels in these dimensions, modulo 256."""
        pairs = self._pairs[:, : math.ceil(self._length / 2)]
        whole, high = np.zeros((2, pairs.shape[1]), np.uint8)
        for apply, dimensions in [(np.add, added), (np.subtract, subtracted)]:
            for start in range(0, len(dimensions), _LEVELS_PER_SUM):
                part = functools.reduce(np.add, [pairs[each] for each in dimensions[start : start + _LEVELS_PER_SUM]])
                apply(whole, part, out=whole)
                apply(high, part // _HALF_BYTE, out=high)
        both = high.astype("<u2")
        both *= 256
        both += whole - high * _HALF_BYTE
        return both.view(np.uint8)[: self._length]
