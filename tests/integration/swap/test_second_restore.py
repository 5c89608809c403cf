"""A backup meeting a store that is not empty, and backups that no store could have written."""

import pytest

from tests.integration.swap.support import empty_the_store, fact, get, hydrate, jsonl, snapshot, state, tally
from tests.support.api import allow, contents, deny, ok


def backup(api, **fields):
    snapshot(api, include_history=True, **fields)
    return get(api, "out.jsonl")


def retract(api, memory):
    ok(api.post(f"/api/v1/memories/{memory['id']}/retract"))


@pytest.fixture
def backups(api, scripted):
    """An older and a newer backup, and the state at the newer. The store is then emptied."""
    rent, bees, _ = (api.write(text) for text in ("Rent is 900", "Keeps bees", "Likes tea"))
    older = backup(api)
    api.write("Rent is 950", supersedes=rent["id"])
    retract(api, bees)
    api.write("Keeps bees")
    found = older, backup(api), state(api)
    empty_the_store(api)
    return found


def test_a_newer_backup_carries_its_retirements_over(api, backups, either_way):
    older, newer, latest = backups
    hydrate(api, older)
    answer = hydrate(api, newer)
    assert (*tally(answer), answer["retired"]) == (2, 3, 0, 2)
    assert state(api) == latest
    assert "Rent is 900" not in contents(api.search("Rent is 900"))


def test_an_older_backup_undoes_nothing(api, backups, either_way):
    older, newer, latest = backups
    hydrate(api, newer)
    assert tally(hydrate(api, older)) == (0, 3, 0)
    assert state(api) == latest


def test_a_backup_retires_only_what_its_caller_could(api, backups):
    older, newer, _ = backups
    hydrate(api, older)
    key = api.new_key(allow("*"), deny("memories:UpdateMemory", "memories:RetractMemory"))
    assert "retired" not in hydrate(key, newer)
    assert "Rent is 900" in contents(api.memories())


def test_another_stores_backup_neither_revives_nor_doubles_a_fact(api, scripted, either_way):
    retract(api, api.write("The gate code is 4471"))
    api.write("Likes tea")
    other = api.new_store()
    for text in ("The gate code is 4471", "Likes tea", "New here", "Also new"):
        api.write(text, other)
    assert tally(hydrate(api, backup(api, memory_store_id=other))) == (2, 2, 0)
    assert contents(api.memories()) == ["Likes tea", "New here", "Also new"]


def test_a_made_up_backup_makes_no_cycle_and_is_on_the_ledger(api, scripted):
    def retired(name, successor):
        own = {"format": 1, "backup": True, "invalidated_at": "2026-01-01", "superseded_by_memory_id": successor}
        return fact(name, id=name, factkeep=own)

    assert tally(hydrate(api, jsonl(retired("a", "b"), retired("b", "a"), retired("c", "c")))) == (3, 0, 0)
    a, b, c = api.memories(include_invalidated="true")
    assert [each["superseded_by_memory_id"] for each in (a, b, c)] == [b["id"], None, None]
    assert contents(api.ledger()) == ["c", "b", "a"]
