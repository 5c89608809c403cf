"""Packages move both ways between Factkeep and the real HotMem."""

import json
import shutil

import pytest
from hotmem.db import MemoryDB
from hotmem.handoff.hydrate import hydrate_handoff
from hotmem.handoff.package import prepare_handoff
from hotmem.handoff.verify import inspect_handoff, verify_handoff
from hotmem.search import search_memories

from factkeep.handoff.format import MODES
from tests.support.api import ok
from tests.unit.handoff.samples import CONSENT, EXPORT_LINES, SOURCES, Package, write_export


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("kind", SOURCES)
def test_our_packages_verify_and_hydrate_there_and_here(handoff, tmp_path, kind, mode):
    package = handoff.prepare(SOURCES[kind](handoff.root), mode=mode)
    database = MemoryDB(tmp_path / "hotmem.sqlite")

    assert verify_handoff(package.path).entry_count == len(package.entries)
    assert hydrate_handoff(database, str(package.path)).loaded == len(package.memories) + 1
    assert search_memories(database, "resume brief")[0]["content"] == package.brief["text"]
    assert ok(handoff.inspect()) == inspect_handoff(package.path) | {"path": "package"}
    assert ok(handoff.hydrate())["loaded"] == len(package.memories) + 1
    assert handoff.api.search("where did we stop with the pruning calendar?")[0]["content"] == package.brief["text"]
    database.close()


@pytest.mark.parametrize("mode", MODES)
def test_its_packages_verify_and_hydrate_here(handoff, mode):
    # HotMem lets the first through, and hashes the second as it was before redaction.
    missed = {"type": "decision", "text": "Use sk-proj-" + "Zq7" * 10}
    redacted = {"type": "memory_item", "identifier": "db", "fact": "password: plumpear"}
    source = write_export(handoff.root / "export", [*EXPORT_LINES, missed, redacted])
    prepare_handoff(source, handoff.root / "package", mode=mode, consent=CONSENT)
    package = Package(handoff.root / "package")

    assert ok(handoff.verify())["package_id"] == package.manifest["package_id"]
    assert ok(handoff.hydrate())["loaded"] == 4
    assert {memory["content"] for memory in handoff.api.memories()} == {
        package.brief["text"],
        *(memory["fact_text"] for memory in package.memories),
    }
    pears = ok(handoff.api.get(f"/v1/memory/{package.memories[0]['id']}"))
    assert (pears["created_at"], pears["provenance"]) == ("2026-04-06T08:00:00Z", package.memories[0]["provenance"])


def test_the_recorded_calls_get_the_recorded_answers(handoff, reference):
    shutil.copytree(reference / "hotmem", handoff.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    handoff.root.chmod(0o755)
    calls = json.loads((reference / "hotmem" / "responses.json").read_text())["calls"]
    calls = [call for call in calls if call["path"].startswith("/v1/handoff/")]
    handoff.api.add("prefers dark mode")  # As the recorded store had it.

    for call in calls:
        request, expected = call.get("request"), call["response"]
        if call["path"].endswith("prepare"):
            request = request | {"output": f"ours/{request['output']}"}
        response = handoff.api.request(call["method"], call["path"], json=request, params=call.get("query"))

        answer = ok(response, 400 if "consent" in call["name"] else call["status"])
        if "detail" in expected:
            assert "detail" in answer
        elif call["path"].endswith("prepare"):
            # The package id differs on purpose: ours holds no hash of the password in one of the memories.
            assert answer.keys() == expected.keys()
            assert answer["timings_ms"].keys() == expected["timings_ms"].keys()
            assert all(answer[key] == expected[key] for key in ("mode", "entries", "memories", "coverage"))
            ours, theirs = (handoff.root / folder / "session.jsonl" for folder in (answer["path"], answer["path"][5:]))
            assert ours.read_bytes() == theirs.read_bytes()
        else:
            assert answer == expected, call["name"]
    assert len(calls) > 20
