import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from factkeep.search.mirror.rounded import Rounded
from tests.unit.search.test_sketch import unit


def rounded_of(vectors):
    rounded = Rounded(len(vectors) + 3, vectors.shape[1])
    rounded.put(slice(0, len(vectors)), vectors)
    return rounded


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 900), st.sampled_from([1, 8, 384, 1024]), st.integers(1, 30), st.sampled_from([0, 0.01, 0.3, 9]))
def test_it_keeps_the_nearest_of_the_rows_that_it_is_given(size, dimensions, count, spread):
    chance = np.random.default_rng(size)
    query = unit(chance.normal(size=dimensions))
    vectors = unit(chance.normal(size=dimensions) + spread * chance.normal(size=(size, dimensions)))
    rows = np.flatnonzero(chance.random(size) < 0.7)

    kept = rounded_of(vectors).contenders(rows, query, count)

    assert set(rows[np.argsort(vectors[rows] @ query)[-count:]]) <= set(kept) <= set(rows)


def test_it_leaves_few_of_vectors_that_differ():
    vectors = unit(np.random.default_rng(1).normal(size=(500, 384)))

    assert 20 <= len(rounded_of(vectors).contenders(np.arange(500), vectors[0], 20)) <= 60
