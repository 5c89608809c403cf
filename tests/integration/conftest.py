import pytest

from factkeep import embedding
from factkeep.search import sources
from factkeep.search.mirror import shelf
from tests.support import servers
from tests.support.api import Api
from tests.support.embedders import ScriptedEmbedder


@pytest.fixture(scope="session")
def server():
    with servers.in_process() as local:
        yield local


@pytest.fixture(scope="session")
def admin(server):
    return Api(server.url, server.admin_key)


@pytest.fixture
def api(admin):
    """An unrestricted key of a project that no other test uses."""
    return admin.new_project()


@pytest.fixture
def scripted(server, monkeypatch):
    """In place of the real model, for this test."""
    embedder = ScriptedEmbedder()
    monkeypatch.setattr(embedding, "current", lambda: embedder)
    return embedder


@pytest.fixture
def no_mirrors(monkeypatch):
    monkeypatch.setattr(sources, "_may_mirror", lambda scope: False)


@pytest.fixture
def empty_shelf(monkeypatch):
    monkeypatch.setattr(shelf, "_places", {})


@pytest.fixture
def mirrors(empty_shelf, monkeypatch):
    """Every store is mirrored from its first call on."""
    monkeypatch.setattr(shelf, "_is_busy", lambda place: True)


@pytest.fixture(params=["no_mirrors", "mirrors"])
def either_source(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def folder():
    with servers.reachable_folder() as path:
        yield path


@pytest.fixture(scope="session")
def reference():
    """The folder of reference data beside the checkout, which is not part of the project."""
    path = servers.CHECKOUT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the reference data is not here")
    return path
