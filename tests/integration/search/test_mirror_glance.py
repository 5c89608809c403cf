"""A search of a full mirror has no transaction, and yet answers as of one moment."""

import pytest

from factkeep.database import connections
from factkeep.search import candidates, pool, spaces
from tests.support import servers, tables
from tests.support.api import contents, ok
from tests.support.mirrors import assert_alike, stock

pytestmark = pytest.mark.usefixtures("windowed", "mirrors")


@pytest.fixture
def interrupt(monkeypatch):
    """Runs `change` once, just before the next call of a function."""

    def before(module, name, change):
        original, pending = getattr(module, name), [change]

        def interrupted(*given, **named):
            while pending:
                pending.pop()()
            return original(*given, **named)

        monkeypatch.setattr(module, name, interrupted)
        return pending

    return before


def test_a_correction_made_while_it_catches_up_shows_once(api, interrupt):
    api.add("hen house")
    api.search("fox")
    old = api.add("fox den")
    pending = interrupt(spaces, "changed_since", lambda: api.write("fox hole", supersedes=old["memory_id"]))

    assert contents(api.search("fox")) == ["fox hole", "hen house"]
    assert not pending
    assert_alike(api, "fox")


def test_a_long_text_that_is_deleted_before_it_is_read_gives_way_to_the_next(api, interrupt):
    api.add("fox den")
    long = api.add("fox hole " + "é" * 3000)
    api.search("hen")
    pending = interrupt(pool, "memories", lambda: ok(api.delete(f"/api/v1/memories/{long['memory_id']}")))

    assert contents(api.search("fox hole", top_k=1)) == ["fox den"]
    assert not pending


def test_a_memory_added_just_before_the_answer_is_filled_up_is_shown(api, interrupt):
    api.add("fox den", importance=0.1)
    api.search("fox")
    pending = interrupt(candidates, "most_important", lambda: api.add("hen house", importance=0.9))

    assert contents(api.search("")) == ["hen house", "fox den"]
    assert not pending


def test_a_store_that_is_erased_under_it_gives_nothing(api, interrupt):
    store_id = api.new_store()
    stock(api, 3, store_id)
    api.search("tea", memory_store_id=store_id)

    def erase():
        ok(api.delete(f"/api/v1/memory-stores/{store_id}"))
        servers.wait_for_jobs()

    interrupt(spaces, "for_mirror", erase)

    assert api.search("tea", memory_store_id=store_id) == []


def test_a_connection_that_dies_halfway_is_replaced(api, monkeypatch):
    api.add("fox den")
    api.search("fox")
    api.add("fox hole")
    changed_since, ended = spaces.changed_since, []

    def after_ending_the_connection(tx, *given):
        if not ended:
            ended.extend(tables.sql("SELECT pg_terminate_backend(%(pid)s, 5000)", pid=tx.connection.info.backend_pid))
        return changed_since(tx, *given)

    monkeypatch.setattr(spaces, "changed_since", after_ending_the_connection)

    assert sorted(contents(api.search("fox"))) == ["fox den", "fox hole"]
    assert ended


def test_it_takes_two_queries_and_a_third_after_a_write(api, monkeypatch):
    stock(api, 20)
    api.search("tea")
    sent, execute = [], connections._Connection.execute
    monkeypatch.setattr(connections._Connection, "execute", lambda *a, **b: sent.append(a) or execute(*a, **b))

    def queries_of_a_search():
        servers.wait_for_jobs()
        sent.clear()
        assert len(api.search("tea")) == 5
        return len(sent)

    assert queries_of_a_search() == 2
    api.add("tea time")
    assert queries_of_a_search() == 3


def test_an_embedders_failure_is_reported_once_by_a_search_that_begins_again(api, windowed, interrupt, caplog):
    api.add("fox " + "é" * 3000)
    api.search("fox")

    def change():
        tables.expire(api.memories()[0]["id"])

    interrupt(pool, "memories", change)
    windowed.failing = True

    assert ok(api.post("/v1/search", json={"query": "fox"}))["degraded"]
    assert [record.message for record in caplog.records].count("search.degraded") == 1
