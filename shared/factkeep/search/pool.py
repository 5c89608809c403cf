"""Reading the candidates and their neighbours, with all that the ranking needs of them."""

from collections.abc import Collection, Set
from dataclasses import dataclass

import numpy as np
from psycopg import sql
from psycopg.rows import tuple_row

from factkeep import embedding
from factkeep.database import Binary, Transaction, load_queries
from factkeep.search import arrays, halfvec, ranking
from factkeep.search.ranking import Floats, Numbers
from factkeep.search.scope import Scope
from factkeep.search.spaces import Space

SQL = load_queries(__file__)

# Several times faster than numpy's own conversion.
_VALUE_OF_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


@dataclass(frozen=True)
class Members:
    memory_keys: Numbers
    text_keys: Numbers
    ages_in_days: Floats
    pool: ranking.Pool


def read(
    tx: Transaction, scope: Scope, active: Collection[Space], seeds: Set[int], leading: Set[int], vector: Binary | None
) -> Members | None:
    """The seeds, if any, and the neighbours of the leading ones. A long text brings its window nearest to `vector`."""
    parameters = {"leading": arrays.of(leading), "others": arrays.of(seeds - leading), "vector": vector}
    parameters |= scope.parameters | {"space_keys": arrays.of(space.key for space in active)}
    query = scope.apply(SQL["members"], reach=sql.Literal(ranking.REACH))
    cursor = tx.connection.cursor(binary=True, row_factory=tuple_row)
    rows = cursor.execute(query, parameters).fetchall()
    if not rows:
        return None
    *columns, packed = zip(*rows, strict=True)
    keys, previous_keys, text_keys, threads, importances, ages, speakers, asks = map(np.array, columns)
    follows = np.concatenate([[False], previous_keys[1:] == keys[:-1]])
    return Members(keys, text_keys, ages, ranking.Pool(threads, follows, _matrix(packed), importances, speakers, asks))


def background(active: Collection[Space]) -> ranking.Background:
    count = sum(space.vector_count for space in active)
    total = np.zeros(embedding.current().dimensions, np.float32)
    for space in active:
        total += np.frombuffer(space.vector_sum, ">f4", offset=halfvec.HEADER_BYTES)
    return ranking.Background(total / max(count, 1), count)


def _matrix(packed: Collection[bytes | None]) -> Floats:
    absent = bytes(halfvec.HEADER_BYTES + 2 * embedding.current().dimensions)
    halves = np.frombuffer(b"".join([each or absent for each in packed]), ">u2").reshape(len(packed), -1)
    return _VALUE_OF_HALF.take(halves[:, halfvec.HEADER_BYTES // 2 :])
