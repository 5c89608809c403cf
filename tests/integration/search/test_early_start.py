"""A query is embedded while its credential is being checked, but only for a caller who was let in before."""

from unittest import mock

import pytest

from factkeep import embedding
from factkeep.access import credentials
from tests.support.api import Api, ok

pytestmark = pytest.mark.parametrize("route", ["/v1/search", "/api/v1/knowledge/search"])


@pytest.fixture
def steps(scripted, monkeypatch):
    """Gives the answer's status and the order of the two steps."""
    scripted.quick = True
    calls = mock.Mock()
    calls.embed.side_effect, calls.check.side_effect = embedding.start, credentials.authenticate
    monkeypatch.setattr(embedding, "start", calls.embed)
    monkeypatch.setattr(credentials, "authenticate", calls.check)

    def of(api, route, **body):
        calls.reset_mock()
        status = api.post(route, json={"query": "fox", **body}).status_code
        return status, [name for name, _, _ in calls.mock_calls]

    return of


def test_from_a_keys_second_call_on_the_query_is_embedded_first_and_once(api, steps, route):
    assert steps(api, route) == (200, ["check", "embed"])
    assert steps(api, route) == (200, ["embed", "check"])


def test_an_embedder_that_may_be_slow_or_cost_money_waits_for_the_check(api, steps, scripted, route):
    scripted.quick = False
    assert [steps(api, route) for _ in range(2)] == [(200, ["check", "embed"])] * 2


def test_a_stranger_starts_nothing(server, steps, route):
    stranger = Api(server.url, credentials.new_secret())
    assert [steps(stranger, route) for _ in range(2)] == [(401, ["check"])] * 2


@pytest.mark.parametrize(("body", "last_steps"), [({}, ["embed", "check"]), ({"query": 7}, ["check"])])
def test_a_revoked_key_is_refused_at_once_and_is_a_stranger_afterwards(api, steps, route, body, last_steps):
    made = ok(api.post("/api/v1/api-keys", json={"name": "agent"}))
    agent = Api(api.url, made["key"])
    steps(agent, route)
    ok(api.delete(f"/api/v1/api-keys/{made['id']}"), 204)

    assert steps(agent, route, **body) == (401, last_steps)
    assert steps(agent, route) == (401, ["check"])


def test_a_bad_request_gets_the_same_refusal_from_a_new_and_a_familiar_key(api, route):
    first, second = (api.post(route, json={"query": 7}) for _ in range(2))

    assert first.status_code in (400, 422)
    assert (second.status_code, second.json()) == (first.status_code, first.json())


def test_only_so_many_credentials_are_remembered(api, steps, route, monkeypatch):
    monkeypatch.setattr(credentials, "_MOST_FAMILIAR", 2)
    keys = [api.new_key() for _ in range(3)]
    for key in keys:
        steps(key, route)

    assert steps(keys[0], route) == (200, ["check", "embed"])
