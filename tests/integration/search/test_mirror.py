"""A mirror answers as the database would, whatever has happened to its store."""

import itertools
import json
import time
from unittest import mock

import pytest

from factkeep import settings
from factkeep.search import postings
from factkeep.search.mirror import following, shelf, source, table
from factkeep.search.mirror.sketch import Sketch
from tests.support import tables
from tests.support.api import allow, at_once, contents, deny, ok
from tests.support.mirrors import WORDS, Changes, assert_alike, in_database, stock, text_number

pytestmark = pytest.mark.usefixtures("windowed")


@pytest.mark.parametrize(("seed", "row_bytes"), [(0, postings.FULL_ROW_BYTES), (1, 16), (2, 32)])
def test_after_any_changes_it_answers_as_the_database_does(api, mirrors, served, monkeypatch, seed, row_bytes):
    monkeypatch.setattr(postings, "FULL_ROW_BYTES", row_bytes)  # with short rows, it keeps its terms' postings
    changes = Changes(api, seed)
    filters = [{}, {}, {"identifier": "ana"}, {"identifier": ""}, {"tags": {"team": "é", "floor": "2"}}]
    options = [{}, {"rrf_k": 60}, {"min_similarity": 0.2}, {"recency_half_life_days": 30}, {"limit": 3}]
    for _ in range(40):
        for _ in range(changes.chance.randint(1, 4)):
            changes.make_one()
        before = len(served)
        query = f"{changes.chance.choice(WORDS)} {changes.chance.choice([*WORDS, 'ana', '~'])}"
        assert_alike(api, query, **changes.chance.choice(filters), **changes.chance.choice(options))
        assert len(served) == before + 1


def test_a_common_term_follows_a_text_that_goes_and_comes_back(api, mirrors, served, monkeypatch):
    monkeypatch.setattr(postings, "FULL_ROW_BYTES", 16)
    first = api.add("fox den")
    for number in range(6):
        api.add(f"fox {number}")
    steps = [
        lambda: None,
        lambda: ok(api.post(f"/api/v1/memories/{first['memory_id']}/retract")),
        lambda: api.add("fox trail"),
        lambda: api.add("fox den", "ben"),  # with its old text key, which is now out of order
        lambda: ok(api.delete(f"/api/v1/memories/{api.add('fox den', 'eva')['memory_id']}")),
    ]

    for step in steps:
        step()
        api.search("hen")  # the table moves on without the term
        assert_alike(api, "fox")
    assert len(served) == 2 * len(steps)


def test_kept_postings_stay_within_their_allowance(api, mirrors, served, monkeypatch):
    monkeypatch.setattr(postings, "FULL_ROW_BYTES", 16)
    monkeypatch.setattr(table, "POSTING_BYTES", 1)
    stock(api, 200)
    api.search("tea")  # fills the mirror

    for word in WORDS * 2:
        assert_alike(api, word)
        (mirror,) = (place.mirror for place in shelf._places.values())
        assert 0 < sum(kept.entries.nbytes for kept in mirror.terms._kept.values()) <= mirror.table.capacity


def test_a_hydrate_reaches_it(api, mirrors, served):
    api.add("fox den")
    api.search("hen")
    line = {"identifier": "user", "fact_text": "hen house", "created_at": "0999-01-02T03:04:05.5Z"}
    upload = ok(api.post("/api/v1/files/uploads", json={"path": "in.jsonl"}))
    ok(api.put(upload["url"], content=json.dumps(line)))
    ok(api.post("/v1/hydrate", json={"path": "in.jsonl"}), 200)

    assert_alike(api, "hen")
    assert contents(api.search("hen")) == ["hen house", "fox den"]
    assert len(served) == 3


def test_memories_expire_one_after_another_without_any_change(api, mirrors, served):
    api.add("fox den")
    api.add("fox trail", ttl_seconds=1)
    api.add("fox hole", ttl_seconds=2)
    api.search("fox")

    time.sleep(1.05)
    assert "fox trail" not in contents(api.search("fox"))
    time.sleep(1)
    assert contents(api.search("fox")) == ["fox den"]
    assert len(served) == 3


def test_long_texts_are_shown_whole(api, mirrors, served):
    texts = ["fox " + "é" * size for size in (10, 900, 1020, 30_000)]
    for text in texts:
        api.add(text)

    assert sorted(contents(api.search("fox"))) == texts
    assert served


def test_tags_of_the_store_select_all_its_memories(api, mirrors, served):
    store_id = api.new_store(tags={"team": "a"})
    stock(api, 3, store_id)

    assert len(api.search("tea", memory_store_id=store_id, tags={"team": "a"})) == 3
    assert api.search("tea", memory_store_id=store_id, tags={"team": "b"}) == []
    assert len(served) == 2


def test_a_policy_on_single_memories_is_left_to_the_database(api, mirrors, served):
    api.add("fox den")
    api.add("fox secret", tags={"private": "yes"})
    private = {"StringEquals": {"soat:ResourceTag/private": "yes"}}
    api.search("fox")

    assert len(api.new_key(allow("*")).search("fox")) == 2
    assert len(served) == 2
    assert contents(api.new_key(allow("*"), deny("memories:GetMemory", condition=private)).search("fox")) == ["fox den"]
    assert len(served) == 2


def test_a_key_that_only_writes_is_not_shown_similar_memories(api, mirrors, served):
    api.add("fox den")

    assert api.new_key(allow("memories:CreateMemory")).add("fox trail", resolve=True)["similar"] == []
    assert contents(api.add("fox hole", resolve=True)["similar"]) != []
    assert len(served) == 2


@pytest.mark.parametrize("fields", [{}, {"identifier": "user"}, {"identifier": "rare"}])
def test_with_the_index_it_finds_nearly_all_of_the_exact_top_ten(api, mirrors, served, windowed, monkeypatch, fields):
    windowed.dimensions = 384
    monkeypatch.setattr(source, "FEW_ROWS", 50)
    for number in range(600):
        windowed.place(text_number(number), 0.3 + number / 2000, near=f"query{number % 30}")
    stock(api, 600, identifier="user")
    for number in range(12):
        api.add(f"rare {number}", "rare")

    def tops():
        return [contents(api.search(f"query{number}", top_k=10, **fields)) for number in range(30)]

    exact = tops()
    assert exact == in_database(tops)
    ok(api.post("/v1/vector-index/rebuild"), 200)
    with mock.patch.object(Sketch, "contenders", autospec=True, side_effect=Sketch.contenders) as sketched:
        found = tops()

    assert sum(len({*a} & {*b}) for a, b in zip(found, exact, strict=True)) >= 297
    assert sketched.called == (fields != {"identifier": "rare"})
    assert len(served) == 60


def test_a_write_finds_its_near_duplicate_in_it(api, mirrors, served, windowed, monkeypatch):
    windowed.dimensions = 384
    monkeypatch.setattr(source, "FEW_ROWS", 50)
    store_id = api.new_store()
    stock(api, 400, store_id)
    ok(api.post("/v1/vector-index/rebuild", json={"memory_store_id": store_id}), 200)
    api.search("tea", memory_store_id=store_id)

    for number in range(0, 400, 16):
        windowed.place(f"again {number}", 0.99, near=f"tea {number}")
        written = api.write(f"again {number}", store_id)
        assert (written["action"], written["content"]) == ("skipped", f"tea {number}")
    assert len(served) == 26


def test_it_is_filled_in_steps_while_the_database_answers(api, mirrors, served, monkeypatch):
    monkeypatch.setattr(following, "STEP_ROWS", 10)
    stock(api, 8)
    api.add("|".join(f"fox {number}" for number in range(7)))  # its windows cross the end of a step
    for number in range(6):
        api.add(f"hen {number}")

    assert_alike(api, "fox 6")
    ok(api.delete(f"/api/v1/memories/{api.memories()[0]['id']}"))
    assert_alike(api, "fox 6")
    assert not served
    assert_alike(api, "fox 6")
    assert served


def test_a_write_takes_its_large_steps_before_the_stores_lock(api, mirrors, served, windowed, monkeypatch):
    windowed.place("fox  den", 0.99, near="fox den")
    stock(api, 4 * shelf.SMALL_STEP)
    steps, batch = [], following._batch

    def watched(rows, read):
        is_free = tables.sql("SELECT key FROM stores WHERE id = %(id)s FOR NO KEY UPDATE SKIP LOCKED", id=api.store_id)
        steps.append((len(rows), "free" if is_free else "locked"))
        return batch(rows, read)

    monkeypatch.setattr(following, "_batch", watched)
    api.add("fox den", resolve=True)
    assert not served
    assert api.add("fox  den", resolve=True)["action"] == "skipped"
    assert served
    assert steps == [(shelf.SMALL_STEP, "locked"), (3 * shelf.SMALL_STEP + 1, "free")]


def test_only_a_store_that_keeps_being_called_gets_one(api, empty_shelf, served):
    stock(api, 5)
    for _ in range(shelf.BUSY_CALLS - 1):
        api.search("tea")
    assert not served
    api.search("tea")
    assert served


def test_a_large_store_must_be_called_at_a_faster_pace(api, empty_shelf, served, monkeypatch):
    stock(api, 1000)
    clock = mock.Mock()
    monkeypatch.setattr(shelf, "time", clock)

    for seconds_between, expected in [(200, False), (50, True)]:
        clock.time.side_effect = itertools.count(1000 * (1 + expected), seconds_between)
        for _ in range(shelf.BUSY_CALLS + 1):
            api.search("tea")
        assert bool(served) == expected


def test_one_that_does_not_fit_waits_until_another_is_idle(api, mirrors, served, monkeypatch):
    tight = settings.current().model_copy(update={"mirror_mb": 1})
    monkeypatch.setattr(settings, "current", lambda: tight)
    other = api.new_store()
    stock(api, 100)
    stock(api, 100, other)

    api.search("tea")
    assert len(api.search("tea", memory_store_id=other)) == 5
    assert len(served) == 1
    monkeypatch.setattr(shelf, "IDLE_SECONDS", 0)
    api.search("tea", memory_store_id=other)
    assert len(served) == 2


def test_one_that_its_store_outgrows_is_replaced(api, mirrors, served, monkeypatch):
    monkeypatch.setattr(shelf, "_SPARE_ROWS", 3)
    for number in range(12):
        api.add("fox|den|deep", f"user {number}")  # rows that the space's counts do not show
        assert len(api.search("fox", top_k=20)) == number + 1

    for _ in range(3):
        api.search("fox")
    served.clear()
    assert_alike(api, "fox", limit=20)
    assert served


@pytest.mark.parametrize(
    "loss",
    [
        "DELETE FROM search_changes WHERE revision = 1 AND {mine}",
        "UPDATE search_changes SET made_at = made_at + interval '1 hour', memory_keys = '{{}}' WHERE {mine}",
    ],
    ids=["its revision is no longer kept", "the database was restored and has gone another way"],
)
def test_one_that_has_lost_the_thread_is_replaced(api, mirrors, served, loss):
    first = api.add("fox den")
    api.search("fox")
    ok(api.put(f"/api/v1/memories/{first['memory_id']}", json={"content": "fox hole"}))
    tables.sql(loss.format(mine="store_key = (SELECT key FROM stores WHERE id = %(id)s)"), id=api.store_id)

    assert [contents(api.search("fox")) for _ in range(2)] == [["fox hole"]] * 2
    assert len(served) == 3


def test_a_failed_step_leaves_nothing_half_read(api, mirrors, served):
    api.add("fox den")
    api.search("fox")
    api.add("fox hole")
    with mock.patch.object(following, "_batch", side_effect=MemoryError):
        ok(api.post("/v1/search", json={"query": "fox"}), 500)

    assert sorted(contents(api.search("fox"))) == ["fox den", "fox hole"]
    assert len(served) == 2


def test_each_of_many_callers_finds_what_it_just_wrote_and_not_what_it_deleted(api, mirrors, served):
    def work(caller):
        for number in range(10):
            text = f"fox{caller}x{number}"
            added = api.add(text, resolve=True)
            assert text in contents(api.search(text))
            ok(api.delete(f"/api/v1/memories/{added['memory_id']}"))
            assert text not in contents(api.search(text))

    stock(api, 20)
    at_once(4, work)
    assert served


def test_the_log_of_changes_is_bounded_and_goes_with_its_store(api):
    store_id = api.new_store()
    memory = api.write("fox den", store_id)
    (store,) = tables.sql("SELECT key FROM stores WHERE id = %(id)s", id=store_id)
    log = "SELECT revision FROM search_changes WHERE store_key = %(key)s ORDER BY revision"
    tables.sql("INSERT INTO search_changes VALUES (%(key)s, 10099, now(), '{}')", **store)

    ok(api.post(f"/api/v1/memories/{memory['id']}/retract"))
    assert [row["revision"] for row in tables.sql(log, **store)] == [10099, 10100]
    ok(api.delete(f"/api/v1/memory-stores/{store_id}"))
    assert tables.sql(log, **store) == []
