"""A call's first read, which its credential check can make on the same trip to the database."""

from typing import NamedTuple


class Errand(NamedTuple):
    query: str  # for one row or none. It may use `k.project_key` and `k.default_store_id` of the caller's key
    parameters: dict[str, str | bytes | None]
