"""S3's notifications of new objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus, unquote_plus

from factkeep.files import areas
from factkeep.files.interface import FileInfo


@dataclass(frozen=True)
class Arrival:
    path: str
    version: str
    # Equal for two deliveries of one upload, and different when the same bytes are uploaded again.
    upload: str


def arrivals(event: dict[str, Any], area: str) -> Iterator[Arrival]:
    """The new files that an event announces in one area. S3's test event announces none."""
    for record in event.get("Records", []):
        item = record["s3"]["object"]
        found_in, path = areas.split_key(unquote_plus(item["key"]))
        if record["eventName"].startswith("ObjectCreated") and found_in == area and path and path[-1] != "/":
            yield Arrival(path, item["eTag"].strip('"'), item.get("sequencer") or record["eventTime"])


def announce(area: str, file: FileInfo) -> dict[str, Any]:
    """The event that S3 would send for this file."""
    key = quote_plus(f"{area}/{file.path}", safe="/")
    record = {
        "eventSource": "aws:s3",
        "eventName": "ObjectCreated:Put",
        "eventTime": file.modified_at.isoformat(),
        "s3": {"object": {"key": key, "size": file.size, "eTag": file.version}},
    }
    return {"Records": [record]}
