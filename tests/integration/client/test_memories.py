from datetime import UTC, datetime, timedelta

import pytest

from factkeep import Client
from factkeep.client import ConflictError, ForbiddenError, InvalidRequestError, NotFoundError, UnauthorizedError
from tests.support.api import allow, deny


def contents(items):
    return [item.content for item in items]


def test_a_fact_is_created_skipped_superseded_and_retracted(client):
    porto = client.add("Ana lives in Porto", identifier="ana", tags={"kind": "home"}, metadata={"by": ["chat"]})
    repeat = client.add("Ana lives in Porto.", identifier="ana")
    preview = client.preview("Ana lives in Braga", identifier="ana")
    braga = client.add("Ana lives in Braga", identifier="ana")
    assert (porto.action, repeat.action, braga.action) == ("created", "skipped", "superseded")
    assert (repeat.id, repeat.content) == (porto.id, "Ana lives in Porto")
    assert (preview.action, preview.matched_memory_id, braga.superseded_memory_id) == ("superseded", porto.id, porto.id)

    (hit,) = client.search("where does Ana live", identifier="ana", tags={"kind": "home"}, explain=True)
    assert hit.id == braga.id
    assert sum(hit.explain.parts.values()) == pytest.approx(hit.score, abs=0.001)
    assert client.get(braga.id).metadata == {"by": ["chat"]}

    assert client.retract(braga.id).state == "retracted"
    assert [memory.state for memory in client.memories(include_invalidated=True)] == ["superseded", "retracted"]
    for either in (porto, braga):
        assert [each.outcome for each in client.history(either.id)] == ["created", "skipped", "superseded", "retracted"]
    assert [each.outcome for each in client.ledger(outcome="skipped")] == ["skipped"]
    assert list(client.ledger(since=datetime.now(UTC) + timedelta(minutes=1))) == []


def test_history_joins_the_memories_that_one_replaced_and_stops_at_a_hidden_one(client, api):
    tea, cocoa = client.add("Ana drinks tea", tags={"private": "yes"}), client.add("The cat likes cocoa")
    last = client.add("Nobody is thirsty", supersedes=tea.id)
    client.update(last.id, tags={})
    assert client.add("Nobody is thirsty", supersedes=cocoa.id).id == last.id
    assert contents(client.history(tea.id)) == ["Ana drinks tea", "The cat likes cocoa", *["Nobody is thirsty"] * 2]

    key = api.new_key(allow("*"), deny("*", resource=[f"srn:{api.project_id}:memory:{tea.id}"])).key
    assert "Ana drinks tea" not in contents(Client(api.url, key).history(last.id))


def test_append_never_replaces(client):
    turns = [client.append(text, source="chat") for text in ("Ana lives in Porto", "Ana lives in Braga") * 2]
    assert [turn.action for turn in turns] == ["created", "created", "skipped", "skipped"]
    assert [memory.id for memory in client.memories(newest_first=True)] == [turns[1].id, turns[0].id]


def test_a_loop_that_deletes_meets_every_memory(client, monkeypatch):
    monkeypatch.setattr("factkeep.limits.PAGE_ITEMS", 4)
    ids = [client.append(f"note {number}", tags={"at": "a:b,c"}).id for number in range(11)]
    assert [memory.id for memory in client.memories(tags={"at": "a:b,c"})] == ids
    for memory in client.memories():
        client.delete(memory.id)
    assert list(client.memories()) == []


def test_refusals_are_typed(client, api):
    memory = client.update(client.add("Ana lives in Porto").id, content="Ana lives in Oporto")
    with pytest.raises(ConflictError) as raised:
        client.retract(memory.id, expected_version=1)
    assert (raised.value.code, raised.value.meta["current_version"]) == ("VERSION_CONFLICT", 2)
    with pytest.raises(NotFoundError):
        client.get("mem_none")
    with pytest.raises(InvalidRequestError, match="top_k"):
        client.search("x", limit=0)
    with pytest.raises(InvalidRequestError, match="content contains a lone surrogate"):
        client.add("\udc80")
    with pytest.raises(InvalidRequestError, match="a datetime cannot be sent"):
        client.add("x", metadata={"at": datetime.now(UTC)})
    with pytest.raises(UnauthorizedError):
        Client(api.url, "sk_wrong").add("x")
    with pytest.raises(ForbiddenError):
        Client(api.url, api.new_key(allow("knowledge:*")).key).add("x")


def test_stores_go_by_name_or_id(client, tmp_path):
    store = client.stores.create("notes", tags={"team": "red"})
    assert store.write_rule == "guarded"
    notes = client.in_store("notes")
    notes.add("The boiler was serviced in May")
    assert client.search("boiler") == []
    assert contents(client.in_store(store.id).search("boiler")) == ["The boiler was serviced in May"]
    assert [hit.memory_store_id for hit in client.stores.search("boiler")] == [store.id]
    assert client.stores.search("boiler", stores=["default"]) == client.stores.search("boiler", stores=[]) == []
    assert [each.id for each in client.stores.list(tags={"team": "red"})] == [notes.stores.get().id]
    client.stores.export("notes", tmp_path / "notes.ndjson")
    assert "boiler" in (tmp_path / "notes.ndjson").read_text()

    client.stores.update(client.stores.create("other").id, name="notes")
    with pytest.raises(ConflictError, match="several stores"):
        client.stores.delete("notes")


def test_an_empty_name_is_not_the_default(client, api):
    for call in (client.in_store("").search, client.in_store("").add):
        with pytest.raises(NotFoundError):
            call("x")
    with pytest.raises(NotFoundError):
        client.stores.get("")
    with pytest.raises(InvalidRequestError):
        Client(api.url, api.key, project="")


def test_a_long_lived_client_follows_a_replaced_default_store(client, api):
    client.add("Ana lives in Porto")
    Client(api.url, api.key).stores.delete("default")
    with pytest.raises(NotFoundError):
        client.add("Ana lives in Braga")
    assert client.add("Ana lives in Braga").action == "created"


def test_the_admin_runs_a_project_from_start_to_end(server):
    admin = Client(server.url, server.admin_key)
    project = admin.projects.create("tenant", storage_bytes_limit=5)
    inside = Client(server.url, server.admin_key, project=project.id)
    with pytest.raises(ConflictError, match=r"limit|quota"):
        inside.append("More than five bytes")
    assert admin.projects.set_limit(project.id, None).storage_bytes_limit is None

    key = inside.keys.create("bot", default_store=inside.stores.create("bot").name)
    assert key.key not in repr(key)
    bot = Client(server.url, Client(server.url, key.key).keys.token(ttl_seconds=60).token)
    bot.add("Ana lives in Porto")
    assert contents(inside.in_store("bot").memories()) == ["Ana lives in Porto"]
    assert (bot.index.status().stale, bot.index.rebuild().indexed_count) == (True, 1)
    assert [each.id for each in inside.keys.list()] == [key.id]

    inside.keys.revoke(key.id)
    with pytest.raises(UnauthorizedError):
        bot.health()
    admin.projects.delete(project.id, force=True)
    assert project.id not in [each.id for each in admin.projects.list()]


def test_a_local_servers_key_is_found_unasked(server):
    assert Client(server.url).request("get", "/api/v1/projects", {"limit": 1})["limit"] == 1
