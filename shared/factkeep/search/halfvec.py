"""Vectors to and from pgvector's `halfvec`, with no type registered on the connection."""

import array
import struct

from factkeep import embedding
from factkeep.embedding import Vector

HEADER_BYTES = 4


def to_binary(vector: Vector) -> bytes:
    """The form that a binary COPY takes."""
    import numpy as np  # every function that stores a vector has it, and `struct` is ten times slower

    return struct.pack(">HH", len(vector) // 4, 0) + np.frombuffer(vector, "<f4").astype(">f2").tobytes()


def from_vector_send(data: bytes) -> Vector:
    values = array.array("f", data[HEADER_BYTES:])
    values.byteswap()
    return values.tobytes()


def to_text(vector: Vector) -> str:
    """The form that a query parameter takes. Nine digits name a float32 exactly."""
    values = embedding.unpack(vector)
    return f"[{('%.9g,' * len(values) % values)[:-1]}]"
