"""Reading the candidates and their neighbours, with all that the ranking needs of them."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

import numpy as np
from psycopg import sql
from psycopg.rows import tuple_row

from factkeep import embedding
from factkeep.database import Row, Transaction, load_queries
from factkeep.embedding import Vector
from factkeep.search import arrays, halfvec, ranking
from factkeep.search.candidates import Finder
from factkeep.search.ranking import Floats, Numbers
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


class Source(Finder):
    """All that a search takes from the database, but for the postings."""

    def members(self, seeds: Set[int], leading: Set[int], vector: Vector | None) -> Members | None:
        """The seeds, if any, and the leading ones' neighbours. A long text brings its window nearest to `vector`."""
        parameters = self._scope.parameters | {
            "leading": arrays.of(leading),
            "others": arrays.of(seeds - leading),
            "vector": halfvec.of(vector) if vector else None,
            "space_keys": arrays.of(space.key for space in self._active),
        }
        query = self._scope.apply(SQL["members"], reach=sql.Literal(ranking.REACH))
        rows = self._tx.connection.cursor(binary=True, row_factory=tuple_row).execute(query, parameters).fetchall()
        if not rows:
            return None
        *columns, packed = zip(*rows, strict=True)
        keys, previous_keys, text_keys, threads, importances, ages, speakers, asks = map(np.array, columns)
        follows = np.concatenate([[False], previous_keys[1:] == keys[:-1]])
        pool = ranking.Pool(threads, follows, matrix(packed), importances, speakers, asks)
        return Members(keys, text_keys, ages, pool)

    def memories(self, keys: Sequence[int]) -> list[Row]:
        return memories(self._tx, keys)


def memories(tx: Transaction, keys: Sequence[int]) -> list[Row]:
    """What an answer shows of these, in their order."""
    return tx.rows(SQL["memories"], keys=arrays.of(keys))


def background(active: Collection[Space]) -> ranking.Background:
    count = sum(space.vector_count for space in active)
    total = np.zeros(embedding.current().dimensions, np.float32)
    for space in active:
        total += np.frombuffer(space.vector_sum, ">f4", offset=halfvec.HEADER_BYTES)
    return ranking.Background(total / max(count, 1), count)


def matrix(packed: Collection[bytes | None]) -> Floats:
    """From what `halfvec_send` gives, with a row of zeros for each None."""
    absent = bytes(halfvec.HEADER_BYTES + 2 * embedding.current().dimensions)
    halves = np.frombuffer(b"".join([each or absent for each in packed]), ">u2").reshape(len(packed), -1)
    return _VALUE_OF_HALF.take(halves[:, halfvec.HEADER_BYTES // 2 :])
