"""Where one call gets its memories from: the store's mirror if that is ready, or else the database."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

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


class Ground(NamedTuple):
    """What a search works from, all of one moment."""

    spaces: Sequence[Space]
    matches: Keywords
    source: Source


@contextmanager
def opened(tx: Transaction, scope: Scope, known: Sequence[Space], count: int, *, for_write: bool) -> Iterator[Source]:
    """`tx` must see one moment throughout, or hold the store's lock."""
    may_mirror = _may_mirror(scope) and _is_settled(known)
    with shelf.lent(tx, known[0], may_linger=not for_write) if may_mirror else nullcontext() as table:
        if table is None:
            yield pool.Source(tx, scope, known, count)
        else:
            yield mirrored.Source(tx, scope, known[0], table, count, thorough=not for_write)


@contextmanager
def in_transaction(tx: Transaction, scope: Scope, terms: Mapping[str, str], count: int) -> Iterator[Ground]:
    known = spaces.for_searching(tx, scope.store_keys, max(_GRAPH_BREADTH, count), terms)
    with opened(tx, scope, known, count, for_write=False) as source:
        yield Ground(known, keywords.of(known, terms), source)


def ready_mirror(scope: Scope) -> Mirror | None:
    return shelf.ready(scope.store_keys[0]) if _may_mirror(scope) else None


@contextmanager
def at_a_glance(
    tx: Transaction, mirror: Mirror, scope: Scope, terms: Mapping[str, str], count: int
) -> Iterator[Ground]:
    """Needs no transaction, and a single query if the store has not changed. Raises OutrunError if it cannot serve."""
    kept = mirror.terms.known(map(words.fingerprint, terms))
    known = spaces.for_mirror(tx, scope.store_keys[0], {term: each.mark for term, each in kept.items()})
    with shelf.lent(tx, known[0], may_linger=True) if _is_settled(known) else nullcontext() as table:
        if table is not mirror.table:
            raise OutrunError("the mirror could not follow its store")
        (space,) = known
        entries = [
            mirror.terms.renewed(term, each, gained, space.texts_ever)
            for (term, each), gained in zip(kept.items(), space.postings, strict=True)
        ]
        matches = Keywords(terms, entries, space.text_count, space.term_count)
        yield Ground(known, matches, mirrored.Source(tx, scope, space, table, count, thorough=True))


def _may_mirror(scope: Scope) -> bool:
    # A policy that looks at single memories is SQL, which only the database can apply.
    return len(scope.store_keys) == 1 and visibility.is_everything(scope.visible)


def _is_settled(known: Sequence[Space]) -> bool:
    """Neither empty nor being re-embedded."""
    return len(known) == 1 and known[0].active
