"""The `hotmem-handoff-v1` format: file names, limits, JSON spellings and derived ids."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from factkeep.limits import MIB

Json = dict[str, Any]

FORMAT = "hotmem-handoff-v1"
SCHEMA_VERSION = 1
MODES = ("resume", "archive")

MANIFEST = "manifest.json"
SESSION = "session.jsonl"
MEMORIES = "memories.jsonl"
BRIEF = "resume-brief.json"

NOTE_KINDS = ("decision", "commitment", "unresolved_question", "next_action")
TOOL_KINDS = ("tool_call", "tool_result")
ENTRY_KINDS = ("turn", *NOTE_KINDS, *TOOL_KINDS, "file_reference")

MAX_PACKAGE_BYTES = 256 * MIB
MAX_RECORD_BYTES = 32 * MIB
MAX_SESSION_BYTES = 32 * MIB
MAX_ENTRIES = 5000
MAX_ENTRY_BYTES = 65536
MAX_TOOL_RESULT_BYTES = 16384
MAX_LABEL_BYTES = 512
MAX_MEMORIES = 200
MAX_BRIEF_CHARS = 6000
MAX_CONSENT_CHARS = 512


def canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode()


def pretty(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, indent=2, ensure_ascii=False, allow_nan=False).encode() + b"\n"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def entry_id(adapter: str, session_id: str, source_id: str) -> str:
    return sha256(f"hotmem-handoff-entry:{adapter}:{session_id}:{source_id}".encode())


def entry_digest(entry: Json) -> str:
    return sha256(canonical(entry))


def memory_id(adapter: str, session_id: str, source_id: str, fact_hash: str) -> str:
    return sha256(f"hotmem-handoff-memory:{adapter}:{session_id}:{source_id}:{fact_hash}".encode())


def brief_id(package: str, identifier: str) -> str:
    return sha256(f"hotmem-handoff-brief:{package}:{identifier}".encode())


def package_id(digests: Iterable[str]) -> str:
    """The identity of a set of entry digests and memory content hashes, whatever their order."""
    return sha256("".join(sorted(digests)).encode())
