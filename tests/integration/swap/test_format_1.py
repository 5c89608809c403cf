"""A backup as format 1 wrote it. The file is never made again: every later release must read it whole."""

from pathlib import Path

from tests.integration.swap.support import hydrate, tally
from tests.support.api import contents

BACKUP = Path(__file__).with_name("format_1.jsonl")


def test_a_backup_of_format_1_comes_back_whole(api, scripted):
    assert tally(hydrate(api, BACKUP.read_bytes())) == (7, 0, 0)
    memories = api.memories(include_invalidated="true")
    first, second, third, retracted, restated, edited, expired = memories
    assert contents(memories[:5]) == ["Rent is 900", "Rent is 950", "Rent is 990", "Keeps bees", "Keeps bees"]
    assert [each["superseded_by_memory_id"] for each in memories[:4]] == [second["id"], third["id"], None, None]
    assert [each["invalidated_at"] is None for each in (third, retracted, restated)] == [True, False, True]
    assert (first["tags"], first["metadata"]) == ({"home": "flat"}, {"z": {"deep": [1.0, None, "é"]}, "a": 1})
    assert (second["source_id"], third["importance"], restated["metadata"]) == ("conv_1", 0.25, {})
    assert (edited["content"], edited["version"]) == ("Door code 12", 2)
    assert (expired["identifier"], expired["source"], expired["invalidated_at"]) == (
        "car",
        "mail",
        expired["expires_at"],
    )
    assert [(row["outcome"], row["content"]) for row in reversed(api.ledger())] == [
        ("created", "Rent is 900"),
        ("superseded", "Rent is 950"),
        ("superseded", "Rent is 990"),
        ("created", "Keeps bees"),
        ("retracted", "Keeps bees"),
        ("created", None),
        ("created", "Keeps bees"),
        ("skipped", "keeps bees"),
        ("created", "Door code 11"),
        ("created", "Parking permit"),
    ]
