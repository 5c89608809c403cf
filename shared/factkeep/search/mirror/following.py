"""Filling a mirror and keeping it current, by reading the memories that it lacks or that have changed."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from psycopg.rows import tuple_row

from factkeep.database import Transaction, load_queries
from factkeep.search import arrays, pool
from factkeep.search.mirror.table import FACTS, Batch, Table
from factkeep.search.spaces import Space

SQL = load_queries(__file__)

# What one call reads at most, so that none takes long. It is more than the windows of the longest text.
STEP_ROWS = 10_000


class SpentError(Exception):
    """The mirror cannot follow its store any further, and a new one must be filled."""

    def __init__(self, rows_needed: int = 0) -> None:
        self.rows_needed = rows_needed


def unretired_keys(tx: Transaction, store_key: int, most: int) -> list[int]:
    (row,) = tx.connection.execute(SQL["keys"], {"store_key": store_key, "most": most}, binary=True)
    keys: list[int] = row["keys"]
    return keys


class Mirror:
    def __init__(self, space: Space, keys: Sequence[int], capacity: int) -> None:
        """`keys` are those of all the store's unretired memories at the space's revision."""
        self.table = Table(capacity, space.dimensions)
        self.revision, self._revised_at = space.revision, space.revised_at
        self._unread = deque(keys)

    def catch_up(self, tx: Transaction, space: Space, most: int) -> bool:
        """Read up to so many memories, and tell whether the table now shows the store as this transaction sees it."""
        if (space.revision, space.revised_at) != (self.revision, self._revised_at):
            known = {"store_key": space.store_key, "revision": self.revision, "made_at": self._revised_at}
            changes = tx.first(SQL["changed_since"], **known, most=self.table.capacity)
            if changes is None or len(self._unread) + len(changes["keys"]) >= self.table.capacity:
                raise SpentError
            self.revision, self._revised_at = space.revision, space.revised_at
            self._unread.extend(changes["keys"])
        if self._unread:
            self._read(tx, sorted({self._unread.popleft() for _ in range(min(most, len(self._unread)))}))
        return not self._unread

    def _read(self, tx: Transaction, keys: list[int]) -> None:
        cursor = tx.connection.cursor(binary=True, row_factory=tuple_row)
        rows = cursor.execute(SQL["rows"], {"keys": arrays.of(keys), "most": STEP_ROWS + 1}).fetchall()
        if len(rows) > STEP_ROWS:
            cut = rows[-1][0]  # this memory may have further windows
            self._unread.extendleft(key for key in reversed(keys) if key >= cut)
            rows = [row for row in rows if row[0] != cut]
        table = self.table
        table.remove(keys)
        if table.length + len(rows) > table.capacity:
            raise SpentError(table.length - table.replaced + len(rows) + len(self._unread))
        if rows:
            table.add(_batch(rows))


def _batch(rows: Sequence[tuple[Any, ...]]) -> Batch:
    facts = np.array([row[:-5] for row in rows], FACTS)
    vectors, expiries, identifiers, tags, records = zip(*(row[-5:] for row in rows), strict=True)
    return Batch(facts, pool.matrix(vectors), expiries, b"".join(identifiers), tags, records)
