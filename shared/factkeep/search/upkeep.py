"""Starting the jobs that a store needs but nobody asked for: an index when it is large, new vectors after a change
of embedder. The call that notices the need goes on whether or not its job could be started.
"""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from factkeep import database, embedding, jobs, logs, settings
from factkeep.database import Transaction
from factkeep.errors import FactkeepError, UnavailableError
from factkeep.search import spaces
from factkeep.search.spaces import Space

SQL = database.load_queries(__file__)

VECTORS_WORTH_AN_INDEX = 5000
QUEUE_TEXTS = 500  # a graph takes in its new vectors after so many writes
_SECONDS_BETWEEN_TRIES = 600
_MOST_JOBS_PER_CALL = 3  # a search may span a thousand stores


class ReembeddingError(UnavailableError):
    """Nothing was stored. Try again once the store's reembed job, listed at GET /api/v1/jobs, has finished."""

    code = "REEMBEDDING_IN_PROGRESS"


class Growth(NamedTuple):
    """A space just after it has taken in some texts."""

    store_key: int
    added: int
    space_key: int
    texts_ever: int
    vector_count: int
    index_state: str

    @property
    def fills_queue(self) -> bool:
        return self.index_state == "built" and self.texts_ever % QUEUE_TEXTS < self.added

    @property
    def needs_index(self) -> bool:
        return self.index_state == "none" and self.vector_count >= VECTORS_WORTH_AN_INDEX


def after_growth(tx: Transaction, growth: Growth) -> None:
    if growth.fills_queue:
        extend_unless_loading(tx, growth.store_key, growth.space_key, growth.texts_ever)
    if growth.needs_index:
        index_unless_loading(tx, growth.store_key, growth.space_key)


def after_write(growth: Growth) -> None:
    """For a write that has committed, and so holds no lock and must not fail."""
    if growth.fills_queue or growth.needs_index:
        try:
            with database.reading() as tx:
                after_growth(tx, growth)
        except FactkeepError as error:
            logs.failure("upkeep.not_started", error)


def attend(tx: Transaction, known: Sequence[Space]) -> str | None:
    """Start what these spaces need. If some vectors are another embedder's, say so in a sentence."""
    outdated = [space for space in known if space.outdated]
    for space in outdated[:_MOST_JOBS_PER_CALL]:
        _start(tx, space.store_key, "reembed", {"store_key": space.store_key}, f"space {space.key}")
    for space in known:
        if _lacks_index(space):
            index_unless_loading(tx, space.store_key, space.key)
        elif space.indexed and space.queued_count >= 2 * QUEUE_TEXTS:
            extend_unless_loading(tx, space.store_key, space.key, space.texts_ever)
    if not outdated:
        return None
    old, new = outdated[0], embedding.current()
    return (
        f"{sum(space.text_count for space in outdated)} texts have vectors of {old.embedder} ({old.dimensions} "
        f"dimensions), which cannot be compared with those of {new.name} ({new.dimensions}). "
        "A job is re-embedding them; POST /api/v1/reembed does so for every store."
    )


def after_bulk_load(store_key: int) -> None:
    """For a job that has committed its last batch: now is the time for the index that it held off."""
    with database.reading() as tx:
        for space in spaces.of_stores(tx, [store_key]):
            if _lacks_index(space):
                _index(tx, store_key, space.key)
            elif space.indexed and space.queued_count:
                _extend(tx, store_key, space.key, space.texts_ever)


def index_unless_loading(tx: Transaction, store_key: int, space_key: int) -> None:
    # Building a graph over the whole load is several times faster than inserting the load into one.
    if not tx.value(SQL["is_loading"], store_key=store_key):
        _index(tx, store_key, space_key)


def extend_unless_loading(tx: Transaction, store_key: int, space_key: int, texts_ever: int) -> None:
    if not tx.value(SQL["is_loading"], store_key=store_key):
        _extend(tx, store_key, space_key, texts_ever)


def drop_index(tx: Transaction, store_key: int, space_key: int) -> None:
    _start(tx, store_key, "drop_index", {"space_key": space_key, "erased": True}, f"erased space {space_key}")


def _lacks_index(space: Space) -> bool:
    large = space.vector_count >= VECTORS_WORTH_AN_INDEX
    return large and space.active and space.index_state != "cleared" and not space.indexed


def _index(tx: Transaction, store_key: int, space_key: int) -> None:
    if settings.current().vector_index == "on":
        _start(tx, store_key, "build_index", {"space_key": space_key}, f"space {space_key}")


def _extend(tx: Transaction, store_key: int, space_key: int, texts_ever: int) -> None:
    if settings.current().vector_index == "on":
        arguments = {"space_key": space_key, "store_key": store_key}
        _start(tx, store_key, "extend_index", arguments, f"space {space_key}", texts_ever // QUEUE_TEXTS)


def _start(
    tx: Transaction, store_key: int, kind: str, arguments: dict[str, Any], subject: str, occasion: int = 0
) -> None:
    """In a transaction of its own, because the caller's may be read-only or may roll back."""
    owner = tx.first(SQL["owner"], store_key=store_key)
    if owner is None:
        return  # the store has just been erased
    # A job that fails is tried again a while later, not by every request.
    event = f"{kind} {subject} {occasion} {int(time.time() // _SECONDS_BETWEEN_TRIES)}"
    try:
        with database.transaction() as own:
            job = jobs.create(own, kind, arguments, subject=subject, event=event, **owner)
        if job.state == "queued":
            jobs.wake(job.id)
        elif job.state == "running":
            jobs.queue.wake_abandoned(job.id)
    except FactkeepError as error:
        logs.failure("upkeep.not_started", error, kind=kind, store_id=owner["store_id"])
