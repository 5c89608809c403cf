"""Where one call gets its memories from: the store's mirror if that is ready, or else the database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from factkeep.access import visibility
from factkeep.database import Transaction
from factkeep.search import pool
from factkeep.search.mirror import shelf
from factkeep.search.mirror import source as mirrored
from factkeep.search.scope import Scope
from factkeep.search.spaces import Space

Source = pool.Source | mirrored.Source


@contextmanager
def opened(tx: Transaction, scope: Scope, spaces: Sequence[Space], count: int, *, for_write: bool) -> Iterator[Source]:
    """`tx` must see one moment throughout, or hold the store's lock."""
    # A policy that looks at single memories is SQL, which only the database can apply.
    may_mirror = len(spaces) == 1 and spaces[0].active and visibility.is_everything(scope.visible)
    with shelf.lent(tx, spaces[0], may_linger=not for_write) if may_mirror else nullcontext() as table:
        if table is None:
            yield pool.Source(tx, scope, spaces, count)
        else:
            yield mirrored.Source(tx, scope, spaces[0], table, count, thorough=not for_write)
