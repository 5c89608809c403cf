"""Array parameters. The driver is slower at a list, and prepares a query anew for each size of integer."""

import struct
from collections.abc import Collection, Iterable

from factkeep.database import Binary

_BYTEA_OID = 17


def of(numbers: Iterable[int]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"


def of_binary(values: Collection[bytes], type_oid: int = _BYTEA_OID) -> Binary:
    header = struct.pack(">iiIii", 1, False, type_oid, len(values), 1)  # one dimension, no nulls, counted from 1
    return Binary(header + b"".join([len(value).to_bytes(4) + value for value in values]))
