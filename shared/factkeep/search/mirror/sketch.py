"""A rough first pass that reads a twenty-fourth of the vectors' bytes.

Each component is kept as one of four levels, a byte apiece. A query adds up the levels in just the sixth of the
dimensions where it is strongest, which carry more than half of its length.
"""

import math

import numpy as np
from numpy.typing import NDArray

from factkeep.search.ranking import Flags, Floats, Numbers

Levels = NDArray[np.uint8]

_TOP_LEVEL = 3
_MOST_DIMENSIONS = 254 // _TOP_LEVEL  # a total must fit a byte
# The share of the dimensions to add up, and the margin below the total of the last that is wanted, in units of the
# root of their number. A margin, unlike a fixed number of contenders, takes in more where many vectors are alike.
_THOROUGH, _QUICK = (1 / 6, 1.4), (1 / 16, 1.0)
_GROUPS_PER_WANTED = 32


def of(vectors: Floats) -> Levels:
    """A column for each vector. A level is as wide as a unit vector's typical component."""
    levels: Levels = (vectors * math.sqrt(vectors.shape[1]) + 2).clip(0, _TOP_LEVEL).astype(np.uint8).T
    return levels


def contenders(levels: Levels, allowed: Flags, query: Floats, count: int, thorough: bool) -> Numbers:
    """The allowed columns that may be among the `count` nearest: at least that many, or all.

    Unless `thorough`, it is twice as quick, and sure only of those that stand out from the rest.
    """
    share, margin = _THOROUGH if thorough else _QUICK
    strongest = np.argsort(query * query)[-min(math.ceil(len(query) * share), _MOST_DIMENSIONS) :]
    negative = query[strongest] < 0
    groups = _GROUPS_PER_WANTED * count
    padded = np.zeros((math.ceil(len(allowed) / groups), groups), np.uint8)
    totals = padded.ravel()[: len(allowed)]
    totals += 1 + _TOP_LEVEL * int(negative.sum())  # 0 stands for one that is not allowed
    for dimension, subtract in zip(strongest.tolist(), negative.tolist(), strict=True):
        (np.subtract if subtract else np.add)(totals, levels[dimension], out=totals)
    totals *= allowed.view(np.uint8)
    # The best of so many groups is much quicker to find than the best of all, and hardly lower.
    last = int(np.partition(padded.max(axis=0), -count)[-count])
    return np.flatnonzero(totals >= max(last - round(margin * math.sqrt(len(strongest))), 1))
