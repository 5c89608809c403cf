"""The memories of a scope that are nearest to a vector, or that hold given texts, by the cheapest sure way."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from psycopg import sql

from factkeep.database import Query, Transaction, load_queries
from factkeep.embedding import Vector
from factkeep.search import arrays, halfvec
from factkeep.search.scope import Scope
from factkeep.search.spaces import Space

SQL = load_queries(__file__)

# Below this many vectors the exact scan is as fast as the graph.
LEAST_VECTORS_FOR_INDEX = 2000
# Reaching a vector through its memory costs about this many steps of a plain scan.
_LOOKUP_COST = 8

# Filters that lately allowed too many texts. Counting those again is slow, and being wrong here only costs time.
_too_broad: deque[int] = deque(maxlen=256)


class Candidate(NamedTuple):
    memory_key: int
    text_key: int
    similarity: float = 0.0
    parts: int = 0  # how many windows its text has


class Holders(Protocol):
    """What keyword search needs of a `Finder`."""

    count: int
    shortlist: list[int] | None

    def holding(self, text_keys: Sequence[int]) -> list[Candidate]: ...


class Finder:
    """Each method returns as many memories as it is asked for, unless the scope has fewer."""

    def __init__(self, tx: Transaction, scope: Scope, spaces: Sequence[Space], count: int) -> None:
        """`spaces` come from `spaces.for_searching`, with a breadth of at least `count`."""
        self._tx = tx
        self._scope = scope
        self.count = count
        self._active = [space for space in spaces if space.active and space.vector_count]
        self._graphs = [s for s in self._active if s.indexed and s.vector_count >= LEAST_VECTORS_FOR_INDEX]
        self.shortlist = self._shortlist(sum(space.text_count for space in spaces))
        # Put together now, while the embedder is still at work.
        self._walks = {space.key: self._walk(space) for space in self._graphs} if self.shortlist is None else {}

    def _shortlist(self, text_count: int) -> list[int] | None:
        """The keys of all texts that the identifier or the tags allow, if those are few enough to visit one by one.

        Visiting n of N texts costs n lookups. Going down a ranking of all N until `count` of them
        pass the filter costs count * N / n, so the two meet near the square root.
        """
        scanned = text_count - sum(space.text_count for space in self._graphs)
        most = max(math.isqrt(2 * self.count * text_count), scanned // _LOOKUP_COST)
        scope = self._scope
        filters = [
            ("tagged_texts", frozenset(scope.tags.items()) if scope.tags and not scope.tagged_store_keys else None),
            ("identified_texts", scope.identifier),
        ]
        for name, sought in filters:
            question = hash((*scope.store_keys, sought, most))
            if sought is not None and question not in _too_broad:
                (row,) = self._rows(SQL[name], most=most)
                if row["text_keys"] is not None:
                    return list(set(row["text_keys"]))
                _too_broad.append(question)
        return None

    def nearest(self, vector: Vector) -> list[Candidate]:
        """Best first, each memory by its best window."""
        query = halfvec.of(vector)
        if self.shortlist is not None:
            keys = arrays.of(space.key for space in self._active)
            texts = arrays.of(self.shortlist)
            return self._nearest(self._among(SQL["of_texts"]), vector=query, text_keys=texts, space_keys=keys)
        found: list[Candidate] = []
        scanned = {space.key for space in self._active}
        for space_key, walk in self._walks.items():
            near = self._nearest(walk, vector=query)
            # A graph walk gives up after so many steps, so under a strict filter it can come back short.
            if len(near) == self.count:
                found += near
                scanned.remove(space_key)
        if scanned:
            found += self._nearest(self._among(SQL["of_spaces"]), vector=query, space_keys=arrays.of(scanned))
        return _best_windows(found)[: self.count]

    def holding(self, text_keys: Sequence[int]) -> list[Candidate]:
        """The first memories that hold these texts, in the texts' order."""
        rows = self._rows(self._scope.apply(SQL["holding"]), text_keys=arrays.of(text_keys), count=self.count)
        return [Candidate(**row) for row in rows]

    def most_important(self) -> list[Candidate]:
        return most_important(self._tx, self._scope, self.shortlist, self.count)

    def _walk(self, space: Space) -> Query:
        # A partial index serves only a query that spells its condition out.
        literals = {"space_key": sql.Literal(space.key), "dimensions": sql.Literal(space.dimensions)}
        walk, queue = (self._among(SQL[name].format(**literals)) for name in ("of_graph", "of_queue"))
        return sql.SQL(SQL["walk_and_queue"].format(walk=walk, queue=queue).as_string(self._tx.connection))

    def _among(self, vectors: Query) -> Query:
        return self._scope.apply(SQL["nearest"], vectors=vectors)

    def _nearest(self, query: Query, **parameters: Any) -> list[Candidate]:
        return nearest_memories(
            lambda limit: [Candidate(**row) for row in self._rows(query, count=limit, **parameters)], self.count
        )

    def _rows(self, query: Query, **parameters: Any) -> list[dict[str, Any]]:
        return self._tx.connection.execute(query, self._scope.parameters | parameters, binary=True).fetchall()


def most_important(tx: Transaction, scope: Scope, shortlist: Sequence[int] | None, count: int) -> list[Candidate]:
    """What to offer when a query says nothing about the memories."""
    memories = SQL["newest_of_stores" if shortlist is None else "memories_of_texts"]
    query = SQL["most_important"].format(memories=scope.apply(memories))
    rows = tx.rows(query, text_keys=arrays.of(shortlist or []), count=count, **scope.parameters)
    return [Candidate(**row) for row in rows]


def nearest_memories(nearest_windows: Callable[[int], list[Candidate]], count: int) -> list[Candidate]:
    """`nearest_windows` gives as many windows as it is asked for, unless there are fewer."""
    limit = count
    while True:
        windows = nearest_windows(limit)
        best = _best_windows(windows)
        if len(best) >= count or len(windows) < limit:
            return best[:count]
        limit *= 4  # the windows of a few long texts took the places


def _best_windows(candidates: list[Candidate]) -> list[Candidate]:
    """Each memory once, best first and then newest first."""
    best: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: (-each.similarity, -each.memory_key)):
        best.setdefault(candidate.memory_key, candidate)
    return list(best.values())
