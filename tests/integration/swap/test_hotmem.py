"""Both ways with the real `hotmem` package, and against the answers that it was recorded giving."""

import json

import pytest
from hotmem.client import HotMemClient
from hotmem.server import create_app
from starlette.testclient import TestClient

from factkeep.files import areas
from tests.integration.swap.support import (
    FOLDERS,
    empty_the_store,
    hydrate,
    lines_of,
    live_through_everything,
    put,
    snapshot,
    state,
    tally,
)
from tests.support.api import contents, ok

TARGETS = [{"path": "a.jsonl"}, {"path": "a.jsonl.gz"}, *FOLDERS]


@pytest.fixture
def hotmem(api, tmp_path):
    """Calls a route of an empty HotMem that shares the project's file area."""
    root = areas.project(api.project_id).root
    root.mkdir(parents=True, exist_ok=True)
    with TestClient(create_app(db_path=str(tmp_path / "hotmem.sqlite"))) as client:

        def call(route, path=None, **body):
            return ok(client.post(f"/v1/{route}", json=body | ({"path": str(root / path)} if path else {})), 200)

        yield call


def fields_of_hotmem(line):
    parsed = {key: json.loads(line[key]) for key in ("metadata_json", "tags")}
    return {key: value for key, value in line.items() if not key.startswith(("embedding", "factkeep"))} | parsed


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target["path"])
def test_its_snapshot_hydrates_here_and_loses_nothing(api, hotmem, target):
    hotmem("add", identifier="user", fact="prefers dark mode", importance=0.8, metadata={"é": [1.0]}, source="chat")
    hotmem("add", identifier="équipe", fact="会議は火曜日\u2028です", ttl_seconds=3600)
    hotmem("snapshot", **target)
    hotmem("snapshot", "theirs.jsonl")
    assert tally(ok(api.post("/v1/hydrate", json={"path": target["path"]}), 200)) == (2, 0, 0)
    assert api.search("which colour theme")[0]["content"] == "prefers dark mode"
    snapshot(api, "ours.jsonl")
    ours, theirs = (sorted(lines_of(api, name), key=lambda line: line["id"]) for name in ("ours.jsonl", "theirs.jsonl"))
    assert list(map(fields_of_hotmem, ours)) == list(map(fields_of_hotmem, theirs))


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target["path"])
def test_ours_hydrates_there_and_it_finds_exactly_the_valid_facts(api, hotmem, target, history):
    live_through_everything(api)
    exported = snapshot(api, **target, include_history=history)["exported"]
    loaded, skipped, invalid = tally(hotmem("hydrate", target["path"]))
    assert (loaded + skipped, invalid) == (exported, 0)
    assert sorted(contents(hotmem("search", query="anything", top_k=100)["memories"])) == sorted(
        contents(api.memories())
    )


def test_a_backup_survives_a_stay_in_hotmem(api, hotmem, scripted):
    first = api.write("Rent is 900", tags={"home": "flat"}, metadata={"a": 1}, ttl_seconds=3600)
    api.write("Rent is 950", supersedes=first["id"])
    before = state(api)
    snapshot(api, include_history=True)
    hotmem("hydrate", "out.jsonl")
    hotmem("snapshot", "back.jsonl")
    empty_the_store(api)
    ok(api.post("/v1/hydrate", json={"path": "back.jsonl"}), 200)
    assert state(api) == before


def test_its_client_hydrates_and_snapshots_unmodified(api, scripted, either_way):
    with HotMemClient(api.url.replace("://", f"://:{api.key}@")) as client:
        for number in range(5):
            client.add("user", f"fact {number}")
        assert client.snapshot()["exported"] == client.snapshot("./b.jsonl.gz")["exported"] == 5
        empty_the_store(api)
        assert tally(client.hydrate()) == (5, 0, 0)
        assert tally(client.hydrate("b.jsonl.gz")) == (0, 5, 0)


def test_its_recorded_files_give_the_recorded_counters(api, reference):
    folder = reference / "hotmem"
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        put(api, file.relative_to(folder).as_posix(), file.read_bytes())
    calls = json.loads((folder / "responses.json").read_text())["calls"]
    hydrates = [call for call in calls if call["path"] == "/v1/hydrate" and call["store"] == "second"]
    assert len(hydrates) == 6
    for call in hydrates:
        answer, recorded = ok(api.post("/v1/hydrate", json=call["request"]), call["status"]), call["response"]
        if call["status"] == 200:
            without_text = recorded["embedding_missing"]  # Such a record is invalid here.
            assert tally(answer) == (
                recorded["loaded"] - without_text,
                recorded["skipped_dupes"],
                recorded["invalid"] + without_text,
            )
            assert answer["embedding_rebuilt"] == recorded["embedding_reused"] + recorded["embedding_rebuilt"]
            assert answer.keys() >= recorded.keys()
    for path in ("snapshot-v2", "interchange"):
        assert tally(ok(api.post("/v1/hydrate", json={"path": path, "memory_store_id": api.new_store()}))) == (12, 0, 0)
    content = (folder / "swap-after-handoff.jsonl").read_bytes()
    assert tally(hydrate(api, content, memory_store_id=api.new_store())) == (18, 0, 1)
    assert ok(api.post("/v1/hydrate", json={"path": "handoff-resume"}), 409)["reason"] == "unsupported_format"
