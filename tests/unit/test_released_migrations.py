"""Users' databases have run these files as they are. To change the schema, add the next one."""

import hashlib
from pathlib import Path

from factkeep import database

FILES = sorted(Path(database.__file__).with_name("migrations").glob("*.sql"))
RELEASED = {
    "0001_access.sql": "a417df6a5625904b",
    "0002_memories.sql": "612f6fd12268f38c",
    "0003_search.sql": "a33277ddbba14eaa",
    "0004_jobs.sql": "7257fbbe5beb4fa0",
    "0005_swap.sql": "841a2f9ba6253ed0",
    "0006_handoff.sql": "4e6f75e5fee7bd59",
    "0007_changes.sql": "22fbaea8f6b52a3a",
}


def test_no_released_migration_has_changed():
    digests = {file.name: hashlib.sha256(file.read_text(encoding="utf-8").encode()).hexdigest()[:16] for file in FILES}

    assert {name: digests.get(name) for name in RELEASED} == RELEASED


def test_migrations_are_numbered_without_gaps():
    assert [int(file.name[:4]) for file in FILES] == list(range(1, len(FILES) + 1))
