"""What a line of a swap file holds, whichever spelling it came in or goes out in."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from factkeep.models import Label, Model, Text

# Our own fields sit under this key, which HotMem keeps without reading. FORMAT numbers their layout.
OWN_KEY = "factkeep"
FORMAT = 1

# HotMem's fields that mean nothing here, with their defaults. Other values are kept, for snapshots to write back.
EXTRAS: dict[str, Any] = {
    "namespace": "",
    "tier": "hot",
    "memory_type": "fact",
    "source_uri": "",
    "source_format": "",
    "source_checksum": "",
    "byte_offset": None,
    "byte_length": None,
    "snapshot_id": "",
    "promotion_state": "HOT",
    "promotion_candidate": 0,
    "parent_memory": "",
    "related_memories": [],
    "tags": [],
    "fact_summary": None,
    "provenance": None,
}
ARCHIVED = "ARCHIVED"

OWN_ID = re.compile("mem_[A-Za-z0-9]{16}")


def _in_utc(time: datetime) -> datetime:
    # Clear of the ends of the calendar, so that no time zone or TTL can overflow it.
    if not 1000 <= time.year <= 9000:
        raise ValueError("the year is out of range")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]


class Assertion(Model):
    """A row of the ledger in a backup. It names memories by the `id` of their lines."""

    position: int = Field(ge=0, lt=2**32)
    id: Label
    memory_id: Label | None = None
    superseded_memory_id: Label | None = None
    content: Text | None = None
    outcome: Literal["created", "superseded", "skipped", "retracted"]
    similarity: float | None = None
    declared: bool = False
    reason: Label
    principal_type: Label
    principal_id: Label
    created_at: Moment


@dataclass(slots=True, kw_only=True)
class Record:
    """A memory outside a store."""

    text: str
    # "backup" lines bring their ledger; "export" is the memories API's NDJSON.
    origin: Literal["swap", "backup", "export"] = "swap"
    id: str | None = None  # the name that the file uses for it
    own_id: str | None = None  # its id in the store that wrote the file
    identifier: str = ""
    source: str = ""
    source_type: str = "manual"
    source_id: str | None = None
    importance: float = 0.5
    tags: dict[str, str] | None = None
    metadata: dict[str, Any] | None = None
    extras: dict[str, Any] | None = None
    version: int = 1
    created_at: datetime
    updated_at: datetime
    expires_at: datetime | None = None
    invalidated_at: datetime | None = None
    superseded_by: str | None = None
    restated: bool = False  # its store held another memory with this identifier and text
    embedder: str | None = None
    vectors: list[str] = field(default_factory=list)  # base64, one per window
    assertions: list[Assertion] = field(default_factory=list)

    def is_live(self, now: datetime) -> bool:
        return self.invalidated_at is None and (self.expires_at is None or self.expires_at > now)


@dataclass(slots=True)
class Entry:
    """One line: a memory, or rows of the ledger that stand apart from their memory, or both."""

    record: Record | None
    loose_assertions: list[Assertion] = field(default_factory=list)

    def texts(self) -> set[str]:
        """Every text that loading the line could store."""
        assertions = [*self.loose_assertions, *(self.record.assertions if self.record else [])]
        claimed = {assertion.content for assertion in assertions if assertion.content}
        return claimed | {self.record.text} if self.record else claimed
