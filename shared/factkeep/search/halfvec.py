"""Vectors to and from the binary forms of pgvector's types. Only functions that embed have numpy."""

import array
import struct
from collections.abc import Sequence
from typing import NamedTuple

from factkeep.database import Binary
from factkeep.embedding import Vector

HEADER_BYTES = 4


class Batch(NamedTuple):
    halfvecs: list[bytes]
    total: Binary  # a `vector`, summed after rounding, so that removing them takes the same away


def of(vector: Vector) -> Binary:
    import numpy as np

    return Binary(_header(len(vector) // 4) + np.frombuffer(vector, "<f4").astype(">f2").tobytes())


def batch(vectors: Sequence[Vector], dimensions: int) -> Batch:
    header = _header(dimensions)
    if not vectors:
        return Batch([], Binary(header + bytes(4 * dimensions)))
    import numpy as np

    halves = np.frombuffer(b"".join(vectors), "<f4").astype(np.float16).reshape(-1, dimensions)
    total = halves.sum(axis=0, dtype=np.float32).astype(">f4")
    return Batch([header + row.tobytes() for row in halves.astype(">f2")], Binary(header + total.tobytes()))


def from_vector_send(data: bytes) -> Vector:
    values = array.array("f", data[HEADER_BYTES:])
    values.byteswap()
    return values.tobytes()


def _header(dimensions: int) -> bytes:
    return struct.pack(">HH", dimensions, 0)
