"""Filling a mirror and keeping it current, by reading the memories that it lacks or that have changed."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from factkeep.database import Row, Transaction, load_queries, rendered
from factkeep.search import arrays, pool, spaces
from factkeep.search.mirror.table import FACTS, Batch, Table
from factkeep.search.mirror.terms import Terms
from factkeep.search.spaces import Position, Space

SQL = load_queries(__file__)

_ROWS = rendered(SQL["rows"].format(revision=SQL["revision"]))
# What `rows` packs for each window. An identifier's label is a hash, whose bytes keep their order.
_SENT = np.dtype(
    [*((name, FACTS[name].newbyteorder(">")) for name in FACTS.names or ()), ("expiry", ">f8"), ("identifier", "i8")]
)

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


def revision_now(tx: Transaction, store_key: int) -> int:
    revision: int = tx.value(SQL["revision"], store_key=store_key)
    return revision


class Mirror:
    def __init__(self, space: Space, keys: Sequence[int], capacity: int) -> None:
        """`keys` are those of all the store's unretired memories at the space's revision."""
        self.table = Table(capacity, space.dimensions)
        self.terms = Terms(self.table)
        self.newest = space.revision  # the latest revision of which the table shows any part
        self.position = Position(space.store_key, space.revision, space.revised_at, capacity)
        self._space_key = space.key
        self._unread = deque(keys)

    @property
    def is_full(self) -> bool:
        return not self._unread

    def catch_up(self, tx: Transaction, space: Space, most: int) -> bool:
        """Read up to so many memories, and tell whether the table now shows the store as of `space`."""
        if space.key != self._space_key:
            raise SpentError
        if (space.revision, space.revised_at) != (self.position.revision, self.position.revised_at):
            changed = spaces.changed_since(tx, space, self.position)
            if changed is None or len(self._unread) + len(changed) >= self.table.capacity:
                raise SpentError
            self.position = self.position._replace(revision=space.revision, revised_at=space.revised_at)
            self.newest = space.revision
            self._unread.extend(changed)
        if self._unread:
            self._read(tx, space, sorted({self._unread.popleft() for _ in range(min(most, len(self._unread)))}))
            if self.is_full:
                self.table.claim_memory()
        # Outside a transaction, the store may have changed again before the memories were read.
        return self.is_full and self.newest == space.revision

    def _read(self, tx: Transaction, space: Space, keys: list[int]) -> None:
        parameters = {"store_key": space.store_key, "keys": arrays.of(keys), "most": STEP_ROWS + 1}
        (read,) = tx.connection.execute(_ROWS, parameters, binary=True)
        self.newest = read["revision"]
        rows = np.frombuffer(read["rows"] or b"", _SENT)
        if len(rows) > STEP_ROWS:
            cut = rows["key"][-1]  # this memory may have further windows
            self._unread.extendleft(key for key in reversed(keys) if key >= cut)
            rows = rows[rows["key"] != cut]
        table = self.table
        table.remove(keys)
        if table.length + len(rows) > table.capacity:
            raise SpentError(table.length - table.replaced + len(rows) + len(self._unread))
        if len(rows):
            table.add(_batch(rows, read))


def _batch(rows: NDArray[np.void], read: Row) -> Batch:
    vectors, tags, records = (read[name][: len(rows)] for name in ("vectors", "tags", "records"))
    facts = rows[list(FACTS.names or ())].astype(FACTS)
    return Batch(facts, pool.matrix(vectors), rows["expiry"], rows["identifier"], tags, records)
