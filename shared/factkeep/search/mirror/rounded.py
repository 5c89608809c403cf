"""A second pass over the sketch's contenders, which leaves only a few whole vectors to be read.

Those lie all over a large array, and in a virtual machine a page that was not touched lately is slow to reach.
"""

import numpy as np

from factkeep.search.ranking import Floats, Numbers

_STEPS = 127  # from 0 to 1, which no component of a unit vector exceeds
# In steps. Rounding moves the gap between two cosines by 0.4 of a step on average, whatever the dimensions.
_MARGIN = 2


class Rounded:
    """Each component as one byte."""

    def __init__(self, capacity: int, dimensions: int) -> None:
        self.steps = np.empty((capacity, dimensions), np.int8)

    def put(self, rows: slice, vectors: Floats) -> None:
        self.steps[rows] = np.rint(vectors * _STEPS)

    def contenders(self, rows: Numbers, query: Floats, count: int) -> Numbers:
        """Those of the rows that may be among the `count` nearest: at least that many, or all."""
        if len(rows) <= count:
            return rows
        cosines = np.einsum("ij,j", self.steps.take(rows, axis=0), query)
        kept: Numbers = rows[cosines >= np.partition(cosines, -count)[-count] - _MARGIN]
        return kept
