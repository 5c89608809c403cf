import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factkeep.search.mirror.sketch import Sketch


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def sketch_of(*batches):
    sketch = Sketch(sum(map(len, batches)) + 3, batches[0].shape[1])
    for batch in batches:
        sketch.add(batch)
    return sketch


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 200), st.sets(st.integers(0, 200)), st.sampled_from([8, 384, 1024]))
def test_its_sums_are_those_of_each_vectors_own_levels_however_the_vectors_arrived(size, cuts, dimensions):
    chance = np.random.default_rng(size)
    vectors = unit(chance.normal(size=(size, dimensions)))
    vectors[0] = 1  # the top level throughout, which would spill into its neighbour first
    levels = (vectors * np.float32(dimensions**0.5) + 2).clip(0, 3).astype(int)
    added, subtracted = np.array_split(chance.permutation(dimensions)[:84], [chance.integers(85)])

    sums = sketch_of(*np.array_split(vectors, sorted(cuts)))._sums(added.tolist(), subtracted.tolist())

    assert sums.tolist() == ((levels[:, added].sum(axis=1) - levels[:, subtracted].sum(axis=1)) % 256).tolist()


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 700), st.sampled_from([1, 8, 384, 1024]), st.integers(1, 30), st.floats(0, 1), st.booleans())
def test_it_gives_enough_contenders_and_only_allowed_ones(size, dimensions, count, share, thorough):
    chance = np.random.default_rng(size)
    vectors, allowed = unit(chance.normal(size=(size, dimensions))), chance.random(size) < share

    found = sketch_of(vectors).contenders(allowed, vectors[0], count, thorough)

    assert allowed[found].all()
    assert len(found) >= min(count, allowed.sum())
    assert (0 in found) == allowed[0]


@pytest.mark.parametrize("dimensions", [384, 512])
@pytest.mark.parametrize("topics", [1, 10, 1000])
def test_the_nearest_are_among_the_contenders_however_alike_the_vectors_are(dimensions, topics):
    chance = np.random.default_rng(1)
    # Like a model's vectors, these vary in far fewer directions than they have dimensions.
    meanings = chance.normal(size=(topics, 40))[chance.integers(topics, size=10_050)] + chance.normal(size=(10_050, 40))
    drawn = unit(meanings @ chance.normal(size=(40, dimensions)))
    queries, vectors = drawn[:50], drawn[50:]
    sketch, allowed = sketch_of(vectors), np.ones(len(vectors), bool)

    found = [
        np.isin(np.argsort(vectors @ query)[-10:], sketch.contenders(allowed, query, 20, True)) for query in queries
    ]

    assert np.mean(found) >= 0.99
