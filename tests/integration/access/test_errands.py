"""A familiar credential's store is read with the credential, a stranger's after it. Both get the same answers."""

import pytest

from factkeep.access import credentials
from tests.support.api import Api, allow, contents, ok


@pytest.fixture(params=["stranger", "familiar"], autouse=True)
def either_way(request, monkeypatch):
    monkeypatch.setattr(credentials, "is_familiar", lambda authorization: request.param == "familiar")


def statuses(api, store_id):
    """Of each route that has an errand."""
    answers = [
        api.post("/v1/search", json={"query": "fox", "memory_store_id": store_id}),
        api.post("/v1/add", json={"identifier": "ana", "fact": "fox den", "memory_store_id": store_id}),
        api.try_write("fox hole", store_id),
    ]
    return [answer.status_code for answer in answers]


def test_the_named_store_comes_before_the_keys_and_that_before_the_projects(api):
    named, keys = api.new_store(), api.new_store()
    agent = api.new_key(default_store_id=keys)
    callers = {named: (agent, {"memory_store_id": named}), keys: (agent, {}), api.store_id: (api, {})}

    for store_id, (caller, fields) in callers.items():
        caller.add(f"fox of {store_id}", **fields)

    for store_id, (caller, fields) in callers.items():
        assert contents(caller.search("fox", **fields)) == contents(api.memories(store_id)) == [f"fox of {store_id}"]


def test_a_missing_or_deleted_store_is_not_found(api):
    deleted = api.new_store()
    ok(api.delete(f"/api/v1/memory-stores/{deleted}"))

    assert statuses(api, deleted) == statuses(api, "mstore_0000000000000000") == [404] * 3


def test_a_store_out_of_reach_is_refused_and_left_alone(api, admin):
    other = api.new_store()
    confined = api.new_key(allow("*", resource=[f"srn:{api.project_id}:memory_store:{api.store_id}"]))

    assert statuses(confined, other) == statuses(admin.new_project(), other) == [403] * 3
    assert api.memories(other) == []
    assert statuses(confined, api.store_id) == [200, 200, 201]


def test_a_token_is_served_until_its_key_is_revoked(api):
    made = ok(api.post("/api/v1/api-keys", json={"name": "agent"}))
    token = Api(api.url, ok(Api(api.url, made["key"]).post("/api/v1/tokens", json={}))["token"])

    assert statuses(token, api.store_id) == [200, 200, 201]
    ok(api.delete(f"/api/v1/api-keys/{made['id']}"), 204)
    assert statuses(token, api.store_id) == [401] * 3


def test_an_exact_repeat_is_not_embedded(api, scripted):
    api.write("fox den")
    api.add("fox hole", resolve=True)

    assert [api.write("fox den")["action"], api.add("fox hole", resolve=True)["action"]] == ["skipped"] * 2
    assert scripted.calls == ["fox den", "fox hole"]
