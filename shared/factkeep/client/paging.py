"""A paged list as an iterator."""

from collections.abc import Callable, Iterator
from typing import Any

from factkeep import limits

Row = dict[str, Any]


def rows(fetch: Callable[[int, int], Row]) -> Iterator[Row]:
    """Every row once, from `fetch(offset, limit)`, even if rows come and go meanwhile, as when a loop deletes them.

    Each page starts on the last row of the one before. If that row is new to us, rows have moved up past the offset.
    """
    seen: set[str] = set()
    offset, overlaps = 0, False
    while True:
        page = fetch(offset, limits.PAGE_ITEMS)
        data = page["data"]
        if overlaps and offset and not (data and data[0]["id"] in seen):
            offset = max(0, offset - limits.PAGE_ITEMS)
            continue
        for row in data:
            if row["id"] not in seen:
                seen.add(row["id"])
                yield row
        if not data or offset + len(data) >= page["total"]:
            return
        overlaps = len(data) > 1
        offset += len(data) - overlaps
