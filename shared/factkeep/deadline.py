"""The time left for the present request or invocation."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# API Gateway gives up at 30 s; what remains is for a cold start and for sending the answer.
REQUEST_SECONDS = 25.0
_LONGEST_INVOCATION_SECONDS = 900.0

_ends_at: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    token = _ends_at.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _ends_at.reset(token)


def remaining() -> float:
    ends_at = _ends_at.get()
    return _LONGEST_INVOCATION_SECONDS if ends_at is None else max(0.0, ends_at - time.monotonic())
