"""What an embedder is, and the arithmetic on its vectors that needs no numpy."""

import math
import operator
import struct
from collections.abc import Sequence
from typing import Protocol, TypeAlias

Vector: TypeAlias = bytes
"""A unit vector as little-endian float32, the form that swap files carry."""


class Embedder(Protocol):
    name: str
    dimensions: int

    def embed(self, text: str) -> list[Vector]:
        """One vector per window of the text, none if the model cannot read it. Raises `EmbedderUnavailableError`."""

    def is_quick(self, text: str) -> bool:
        """Whether embedding it now is sure to take only milliseconds."""


def pack(values: Sequence[float]) -> Vector:
    """Scale the values to unit length and encode them."""
    length = math.hypot(*values)
    return struct.pack(f"<{len(values)}f", *(value / length for value in values))


def unpack(vector: Vector) -> tuple[float, ...]:
    return struct.unpack(f"<{len(vector) // 4}f", vector)


def similarity(a: Sequence[Vector], b: Sequence[Vector]) -> float | None:
    """The cosine of two whole texts, or None if either has no vector.

    Long texts are compared window by window and the least alike pair counts, so a shared opening
    cannot hide a different ending.
    """
    if not a or not b:
        return None
    windows = range(max(len(a), len(b)))
    return min(_cosine(a[min(at, len(a) - 1)], b[min(at, len(b) - 1)]) for at in windows)


def _cosine(a: Vector, b: Vector) -> float:
    if a == b:
        return 1.0
    dot: float = sum(map(operator.mul, unpack(a), unpack(b)))
    return max(-1.0, min(1.0, dot))
