"""Which stores this process mirrors: those that keep it busy, as far as their allowance of memory goes."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from factkeep import limits, logs, settings
from factkeep.database import Transaction
from factkeep.search.mirror import following, table
from factkeep.search.mirror.following import Mirror, SpentError
from factkeep.search.mirror.table import Table
from factkeep.search.spaces import Space

# Filling costs as much as a mirror saves in one call for every 200 memories. So a store counts as busy if its last
# few calls came at a pace that would repay that within minutes: one a second for 100,000 memories.
BUSY_CALLS = 5
_ROWS_PER_CALL_A_SECOND = 100_000
SMALL_STEP = 128  # memories that can be read while a text is being embedded
# Only an idle mirror gives way. Busy stores that pushed each other out would spend every call on filling.
IDLE_SECONDS = 600
_ROOM_TO_GROW, _SPARE_ROWS = 1.25, 500


@dataclass
class _Place:
    lock: threading.Lock = field(default_factory=threading.Lock)
    used_at: float = 0.0
    calls: deque[float] = field(default_factory=lambda: deque(maxlen=BUSY_CALLS))
    rows_needed: int = 0  # known from an earlier try, where the space's counts are too low
    size: int = 0
    mirror: Mirror | None = None


_places: dict[int, _Place] = {}  # by store key, the longest idle first
_lock = threading.Lock()


def ready(store_key: int) -> Mirror | None:
    """The store's mirror if `lent` is likely to give it."""
    place = _places.get(store_key)
    mirror = place.mirror if place and not place.lock.locked() else None
    return mirror if mirror and mirror.is_full else None


def worth_filling(store_key: int) -> Mirror | None:
    """The store's mirror if it is unfinished and the store is busy."""
    place = _places.get(store_key)
    mirror = place.mirror if place and not place.lock.locked() else None
    return mirror if place and mirror and not mirror.is_full and _is_busy(place) else None


def fill(tx: Transaction, space: Space) -> None:
    """A large step for a mirror that has been begun. It does not count as a call."""
    with _taken(space) as place:
        if place and place.mirror:
            _stepped(tx, space, place, following.STEP_ROWS)


@contextlib.contextmanager
def lent(tx: Transaction, space: Space, *, may_linger: bool) -> Iterator[Table | None]:
    """The store as it was when `space` was read, unless its mirror is not full yet, does not fit, or is in use.

    Only a call that `may_linger` fills in large steps. The transaction must not have changed any memory.
    """
    with _taken(space) as place:
        yield _current(tx, space, place, may_linger) if place else None


@contextlib.contextmanager
def _taken(space: Space) -> Iterator[_Place | None]:
    place = _place_of(space)
    if place is None or not place.lock.acquire(blocking=False):
        yield None
        return
    try:
        yield None if _is_ahead(place, space) else place
    finally:
        place.lock.release()


def _place_of(space: Space) -> _Place | None:
    now = time.time()
    with _lock:
        while _places and now - _places[oldest := next(iter(_places))].used_at > IDLE_SECONDS:
            del _places[oldest]
        place = _places.get(space.store_key) or _Place()
        if _is_ahead(place, space):
            return None  # and not kept from going idle, in case the database has been taken back in time
        place.used_at = now
        _places[space.store_key] = _places.pop(space.store_key, place)
        return place


def _is_ahead(place: _Place, space: Space) -> bool:
    """A call that began later may have been here first."""
    mirror = place.mirror
    return mirror is not None and mirror.newest > space.revision


def _is_busy(place: _Place) -> bool:
    seconds_allowed = BUSY_CALLS * _ROWS_PER_CALL_A_SECOND / max(place.rows_needed, 1)
    calls = tuple(place.calls)  # another thread may have the place
    return len(calls) == BUSY_CALLS and calls[-1] - calls[0] < seconds_allowed


def _current(tx: Transaction, space: Space, place: _Place, may_linger: bool) -> Table | None:
    place.calls.append(place.used_at)
    place.rows_needed = max(place.rows_needed, space.vector_count, space.text_count)
    busy = _is_busy(place)
    if place.mirror is None and not busy:
        return None
    return _stepped(tx, space, place, following.STEP_ROWS if busy and may_linger else SMALL_STEP)


def _stepped(tx: Transaction, space: Space, place: _Place, most: int) -> Table | None:
    # Off the shelf until the step has succeeded, so that a failure leaves nothing half changed.
    mirror, place.mirror = place.mirror, None
    try:
        if mirror := mirror or _new_mirror(tx, space, place):
            complete = mirror.catch_up(tx, space, most)
            place.mirror = mirror
            return mirror.table if complete else None
    except SpentError as spent:
        place.calls.clear()
        place.rows_needed = spent.rows_needed
    finally:
        if place.mirror is None:
            place.size = 0
    return None


def _new_mirror(tx: Transaction, space: Space, place: _Place) -> Mirror | None:
    if not _reserve(place, space):
        return None
    # Any number of memories may share a text, so only their keys tell how many there are.
    keys = following.unretired_keys(tx, space.store_key, _allowance() // table.row_bytes(space.dimensions))
    place.rows_needed = max(place.rows_needed, len(keys))
    if not (capacity := _reserve(place, space)):
        return None
    logs.logger.info("mirror.started", extra={"memories": len(keys), "bytes": place.size})
    return Mirror(space, keys, capacity)


def _reserve(place: _Place, space: Space) -> int:
    """The number of rows that it has set memory aside for, or 0 if they do not fit."""
    capacity = int(place.rows_needed * _ROOM_TO_GROW) + _SPARE_ROWS
    size = capacity * table.row_bytes(space.dimensions)
    with _lock:
        if size + sum(other.size for other in _places.values() if other is not place) > _allowance():
            return 0
        place.size = size
    return capacity


def _allowance() -> int:
    return settings.current().mirror_mb * limits.MIB
