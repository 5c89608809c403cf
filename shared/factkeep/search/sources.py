"""Where one call gets its memories from: the store's mirror if that is ready, or else the database."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from factkeep import database
from factkeep.access import visibility
from factkeep.database import Transaction
from factkeep.search import keywords, pool, spaces, words
from factkeep.search.keywords import Keywords
from factkeep.search.mirror import shelf
from factkeep.search.mirror import source as mirrored
from factkeep.search.mirror.following import Mirror
from factkeep.search.mirror.source import OutrunError
from factkeep.search.scope import Scope
from factkeep.search.spaces import Space

Source = pool.Source | mirrored.Source

_GRAPH_BREADTH = 128
# A near-duplicate lies right beside its twin, which a narrower walk than search's finds.
WRITE_BREADTH = 40


class Ground(NamedTuple):
    """What a call works from, all of one moment."""

    spaces: Sequence[Space]
    matches: Keywords
    source: Source


def ready_mirror(scope: Scope) -> Mirror | None:
    return shelf.ready(scope.store_keys[0]) if _may_mirror(scope) else None


@contextmanager
def at_a_glance(
    tx: Transaction, mirror: Mirror, scope: Scope, terms: Mapping[str, str], count: int
) -> Iterator[Ground]:
    """Needs no transaction, and a single query if the store has not changed. Raises OutrunError if it cannot serve."""
    kept = mirror.terms.known(map(words.fingerprint, terms))
    known = spaces.for_mirror(tx, mirror.position, {term: each.mark for term, each in kept.items()})
    with _mirrored(tx, scope, known, count, for_write=False) as source:
        if source is None or source.table is not mirror.table:
            raise OutrunError("the mirror could not follow its store")
        (space,) = known
        entries = [
            mirror.terms.renewed(term, each, gained, space.texts_ever)
            for (term, each), gained in zip(kept.items(), space.postings, strict=True)
        ]
        yield Ground(known, Keywords(terms, entries, space.text_count, space.term_count), source)


@contextmanager
def in_transaction(tx: Transaction, scope: Scope, terms: Mapping[str, str], count: int) -> Iterator[Ground]:
    """`tx` must see one moment throughout."""
    known = spaces.for_searching(tx, scope.store_keys, max(_GRAPH_BREADTH, count), terms)
    with _mirrored(tx, scope, known, count, for_write=False) as source:
        yield Ground(known, keywords.of(known, terms), source or pool.Source(tx, scope, known, count))


def fill_for_write(store_key: int) -> None:
    """For before the store's lock, under which a mirror is filled only in small steps."""
    if mirror := shelf.worth_filling(store_key):
        with database.reading() as tx:
            known = spaces.for_mirror(tx, mirror.position, {})
            if _is_one_active(known):
                shelf.fill(tx, known[0])


@contextmanager
def for_write(tx: Transaction, scope: Scope, count: int) -> Iterator[tuple[Sequence[Space], Source]]:
    """`tx` must see one moment throughout, or hold the store's lock."""
    tuned = partial(spaces.for_searching, tx, scope.store_keys, WRITE_BREADTH)
    mirror = ready_mirror(scope)
    known = spaces.for_mirror(tx, mirror.position, {}) if mirror else tuned()
    with _mirrored(tx, scope, known, count, for_write=True) as source:
        yield known, source or pool.Source(tx, scope, tuned() if mirror else known, count)


@contextmanager
def _mirrored(
    tx: Transaction, scope: Scope, known: Sequence[Space], count: int, *, for_write: bool
) -> Iterator[mirrored.Source | None]:
    usable = _may_mirror(scope) and _is_one_active(known)
    with shelf.lent(tx, known[0], may_linger=not for_write) if usable else nullcontext() as table:
        yield mirrored.Source(tx, scope, known[0], table, count, thorough=not for_write) if table else None


def _is_one_active(known: Sequence[Space]) -> bool:
    return len(known) == 1 and known[0].active


def _may_mirror(scope: Scope) -> bool:
    # A policy that looks at single memories is SQL, which only the database can apply.
    return len(scope.store_keys) == 1 and visibility.is_everything(scope.visible)
