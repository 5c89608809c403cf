"""What `pool.Source` reads from the database, read from a mirror instead."""

import bisect
import json
from collections.abc import Sequence, Set
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from factkeep.database import Row, Transaction
from factkeep.embedding import Vector
from factkeep.errors import FactkeepError
from factkeep.search import candidates, pool, ranking
from factkeep.search.candidates import Candidate
from factkeep.search.mirror import following
from factkeep.search.mirror.table import Table
from factkeep.search.pool import Members
from factkeep.search.ranking import Floats, Numbers
from factkeep.search.scope import Scope
from factkeep.search.spaces import Space

# So few are quicker to compare or to score one by one than to narrow down first.
FEW_ROWS = 1000
_PICKING_COST = 4  # picking a row out costs about this many steps of a plain scan
_SECONDS_PER_DAY = 86_400

Read = TypeVar("Read")


class OutrunError(FactkeepError):
    """The store changed during a search outside a transaction, which has to begin again inside one."""


class Source:
    def __init__(self, tx: Transaction, scope: Scope, space: Space, table: Table, count: int, thorough: bool) -> None:
        self._tx, self._scope, self._space, self.table = tx, scope, space, table
        self.count, self._thorough = count, thorough
        tags = {} if space.store_key in scope.tagged_store_keys else scope.tags
        self._allowed = table.allowed(space.read_at, scope.identifier, tags)
        self._comparable = self._allowed & table.embedded[: table.length]
        self._is_sketched = space.indexed and np.count_nonzero(self._comparable) > FEW_ROWS
        self.shortlist: list[int] | None = None
        if (tags or scope.identifier is not None) and np.count_nonzero(self._allowed) <= FEW_ROWS:
            self.shortlist = list(set(table.facts["text_key"][self._allowed.nonzero()].tolist()))

    def nearest(self, vector: Vector) -> list[Candidate]:
        return candidates.nearest_memories(partial(self._nearest_windows, _as_stored(vector)), self.count)

    def _nearest_windows(self, query: Floats, limit: int) -> list[Candidate]:
        rows, similarities = self._compared(query, limit)
        if len(rows) > limit:
            best = np.flatnonzero(similarities >= np.partition(similarities, -limit)[-limit])
            rows, similarities = rows[best], similarities[best]
        facts = self.table.facts.take(rows)
        columns = facts["key"], facts["text_key"], similarities, facts["parts"]
        return list(map(Candidate, *(column.tolist() for column in columns)))

    def _compared(self, query: Floats, limit: int) -> tuple[Numbers, Floats]:
        """Rows that include the `limit` nearest, with their cosines. Without the index, none is missed."""
        table = self.table
        if self._is_sketched:
            rows = table.sketch.contenders(self._comparable, query, limit, self._thorough)
        else:
            rows = np.flatnonzero(self._comparable)
        if len(rows) * _PICKING_COST > table.length:
            return rows, np.vecdot(table.vectors[: table.length], query)[rows]
        if self._is_sketched:
            rows = table.rounded.contenders(rows, query, limit)
        return rows, np.vecdot(table.vectors.take(rows, axis=0), query)

    def holding(self, text_keys: Sequence[int]) -> list[Candidate]:
        holders, rows = self.table.holders, self.table.first_rows
        found = (Candidate(key, text_key) for text_key in text_keys for key in reversed(holders.get(text_key, ())))
        return list(islice((each for each in found if self._allowed[rows[each.memory_key]]), self.count))

    def most_important(self) -> list[Candidate]:
        return self._checked(candidates.most_important(self._tx, self._scope, self.shortlist, self.count))

    def members(self, seeds: Set[int], leading: Set[int], vector: Vector | None) -> Members | None:
        table = self.table
        previous = self._runs_around(leading)
        rows = np.array([table.first_rows[key] for key in previous.keys() | seeds], np.int64)
        rows = rows[self._allowed[rows]]
        if not len(rows):
            return None
        facts = table.facts.take(rows)
        order = np.lexsort((facts["key"], facts["thread"]))
        rows, facts = rows[order], facts.take(order)
        keys = facts["key"].tolist()
        follows = np.array([previous.get(key) == before for before, key in zip([0, *keys], keys, strict=False)])
        if vector:
            for at in np.flatnonzero(facts["parts"] > 1):
                windows = table.vectors[rows[at] : rows[at] + facts["parts"][at]]
                rows[at] += np.vecdot(windows, _as_stored(vector)).argmax()
        vectors = table.vectors.take(rows, axis=0)
        scored = ranking.Pool(facts["thread"], follows, vectors, facts["importance"], facts["speaker"], facts["asks"])
        ages = (self._space.read_at - facts["updated_at"]) / _SECONDS_PER_DAY
        return Members(facts["key"], facts["text_key"], ages, scored)

    def memories(self, keys: Sequence[int]) -> list[Row]:
        if not all(key in self.table.records for key in keys):
            return self._checked(pool.memories(self._tx, keys))
        records = json.loads(b"[%b]" % b",".join([self.table.records[key] for key in keys]))
        return [
            {
                "key": key,
                "id": memory_id,
                "store_key": self._space.store_key,
                "identifier": identifier,
                "tags": tags,
                "content": content,
                "created_at": datetime.fromisoformat(created_at),
                "updated_at": datetime.fromisoformat(updated_at),
            }
            for key, (memory_id, identifier, tags, content, created_at, updated_at) in zip(keys, records, strict=True)
        ]

    def _checked(self, rows: list[Read]) -> list[Read]:
        """What the database has just given, if its store is still the one that the table shows."""
        if self._tx.is_glance and following.revision_now(self._tx, self._space.store_key) != self._space.revision:
            raise OutrunError("the store changed during the search")
        return rows

    def _runs_around(self, leading: Set[int]) -> dict[int, int | None]:
        """These memories and their neighbours, each with the key of the one before it in its run."""
        table = self.table
        previous: dict[int, int | None] = {}
        threads = table.facts["thread"][[table.first_rows[key] for key in leading]].tolist()
        for key, thread in zip(leading, threads, strict=True):
            at = bisect.bisect_left(table.threads[thread], key)
            run = table.threads[thread][max(at - ranking.REACH, 0) : at + ranking.REACH + 1]
            previous.setdefault(run[0], None)
            previous.update(zip(run[1:], run, strict=False))
        return previous


def _as_stored(vector: Vector) -> Floats:
    """Rounded as the database gets it, so that both put the same vectors first."""
    return np.frombuffer(vector, "<f4").astype(np.float16).astype(np.float32)
