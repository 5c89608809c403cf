"""A store's texts as one embedder sees them: the unit of statistics and of the vector index."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from factkeep import embedding, settings
from factkeep.database import Query, Transaction, load_queries, rendered
from factkeep.search import arrays, words

SQL = load_queries(__file__)

_OF_STORES = SQL["of_stores"].format(most_queued=1000)
_FOR_SEARCHING = rendered(SQL["for_searching"].format(spaces=SQL["with_postings"].format(spaces=_OF_STORES)))
_FOR_MIRROR = rendered(
    SQL["for_mirror"].format(
        spaces=SQL["with_postings"].format(spaces=SQL["of_stores"].format(most_queued=0)),
        changed_since=SQL["changed_since"],
    )
)


class Position(NamedTuple):
    """How far a mirror has followed its store, and the most changes that it could take in."""

    store_key: int
    revision: int
    revised_at: datetime | None
    most: int


@dataclass(frozen=True, slots=True)
class Space:
    key: int
    store_key: int
    embedder: str
    dimensions: int
    texts_ever: int
    text_count: int
    term_count: int
    vector_count: int
    vector_sum: bytes  # as `vector_send` gives it
    index_state: Literal["none", "built", "cleared"]
    index_state_at: datetime
    index_valid: bool
    queued_count: int  # vectors that the graph does not hold yet, counted up to 1,000; 0 for a mirror
    revision: int  # the store's latest, in search_changes
    revised_at: datetime | None
    read_at: float  # the database's clock, in seconds
    postings: Sequence[bytes] = ()  # of the terms that it was read for
    since: Position | None = None  # what `for_mirror` was given, and the memories that have changed since then
    changed_keys: Sequence[int] | None = None

    @property
    def active(self) -> bool:
        """Whether its vectors may be compared with those that the deployment makes now."""
        embedder = embedding.current()
        return (self.embedder, self.dimensions) == (embedder.name, embedder.dimensions)

    @property
    def outdated(self) -> bool:
        return self.text_count > 0 and not self.active

    @property
    def indexed(self) -> bool:
        return self.index_state == "built" and self.index_valid and settings.current().vector_index == "on"


def of_stores(tx: Transaction, store_keys: Sequence[int]) -> list[Space]:
    return _read(tx, _OF_STORES, store_keys=arrays.of(store_keys))


def for_searching(tx: Transaction, store_keys: Sequence[int], breadth: int, terms: Iterable[str] = ()) -> list[Space]:
    """Also tunes the transaction. `breadth` is how many vectors a graph walk keeps in view: HNSW's ef_search."""
    wanted = _terms({words.fingerprint(term): 0 for term in terms})
    return _read(tx, _FOR_SEARCHING, store_keys=arrays.of(store_keys), breadth=str(breadth), **wanted)


def for_mirror(tx: Transaction, position: Position, marks: Mapping[int, int]) -> list[Space]:
    """With the postings that each term, by fingerprint, has gained since its mark. The queue is not counted."""
    wanted = position._asdict() | _terms(marks)
    return _read(tx, _FOR_MIRROR, position, store_keys=arrays.of([position.store_key]), **wanted)


def changed_since(tx: Transaction, space: Space, position: Position) -> Sequence[int] | None:
    """The keys of the memories that have changed, or None if that can no longer be told."""
    if space.since == position:
        return space.changed_keys
    keys: Sequence[int] | None = tx.value(SQL["changed_since"], **position._asdict())
    return keys


def _terms(marks: Mapping[int, int]) -> dict[str, str]:
    return {"terms": arrays.of(marks), "marks": arrays.of(marks.values())}


def _read(tx: Transaction, query: Query, since: Position | None = None, /, **parameters: Any) -> list[Space]:
    return [Space(**row, since=since) for row in tx.connection.execute(query, parameters, binary=True).fetchall()]


def index_name(space_key: int) -> str:
    return f"search_hnsw_{space_key}"
