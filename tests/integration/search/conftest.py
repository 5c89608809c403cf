from unittest import mock

import pytest

from factkeep import database, deployment, embedding, vault
from factkeep.search.mirror import source
from tests.support import servers
from tests.support.api import Api
from tests.support.mirrors import Windowed


@pytest.fixture
def empty_database(server):
    """The server turns to it for this test. It has no tables yet."""
    servers.wait_for_jobs()
    with (
        servers.scratch_database(vault.database_url()) as url,
        mock.patch.object(vault, "database_url", return_value=url),
    ):
        database.close_idle()
        try:
            yield
        finally:
            servers.wait_for_jobs()
    database.close_idle()


@pytest.fixture
def lone_admin(server, empty_database):
    deployment.prepare(server.admin_key)
    return Api(server.url, server.admin_key)


@pytest.fixture
def windowed(server, monkeypatch):
    embedder = Windowed(dimensions=24)
    monkeypatch.setattr(embedding, "current", lambda: embedder)
    return embedder


@pytest.fixture
def served(monkeypatch):
    """Grows by one for each call that a mirror serves."""
    calls, start = [], source.Source.__init__
    monkeypatch.setattr(source.Source, "__init__", lambda *given, **named: calls.append(start(*given, **named)))
    return calls
