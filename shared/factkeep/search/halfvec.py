"""Vectors to and from the binary forms of pgvector's types. Only functions that embed have numpy."""

import array
import struct
from collections.abc import Sequence

from factkeep.database import Binary
from factkeep.embedding import Vector
from factkeep.search import arrays

HEADER_BYTES = 4


def of(vector: Vector) -> Binary:
    import numpy as np

    return Binary(_header(len(vector) // 4) + np.frombuffer(vector, "<f4").astype(">f2").tobytes())


def array_of(vectors: Sequence[Vector], halfvec_oid: int) -> Binary:
    return arrays.of_binary([of(vector) for vector in vectors], halfvec_oid)


def sum_of(vectors: Sequence[Vector], dimensions: int) -> Binary:
    """As a `vector`, and rounded as they will be stored, so that removing them takes the same away."""
    if not vectors:
        return Binary(_header(dimensions) + bytes(4 * dimensions))
    import numpy as np

    halves = np.frombuffer(b"".join(vectors), "<f4").astype(np.float16).reshape(-1, dimensions)
    return Binary(_header(dimensions) + halves.sum(axis=0, dtype=np.float32).astype(">f4").tobytes())


def from_vector_send(data: bytes) -> Vector:
    values = array.array("f", data[HEADER_BYTES:])
    values.byteswap()
    return values.tobytes()


def _header(dimensions: int) -> bytes:
    return struct.pack(">HH", dimensions, 0)
