"""Vectors to and from pgvector's `halfvec`, with no numpy and no type registered on the connection."""

import struct

from factkeep import embedding
from factkeep.embedding import Vector

HEADER_BYTES = 4


def to_binary(vector: Vector) -> bytes:
    """The form that a binary COPY takes."""
    values = embedding.unpack(vector)
    return struct.pack(f">HH{len(values)}e", len(values), 0, *values)


def from_binary(data: bytes) -> Vector:
    """Reads what `halfvec_send` gives. Rounding shortened or stretched the vector, so it is scaled again."""
    return embedding.pack(struct.unpack_from(f">{(len(data) - HEADER_BYTES) // 2}e", data, HEADER_BYTES))


def to_text(vector: Vector) -> str:
    """The form that a query parameter takes. Nine digits name a float32 exactly."""
    values = embedding.unpack(vector)
    return f"[{('%.9g,' * len(values) % values)[:-1]}]"
