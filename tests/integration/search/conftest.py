from unittest import mock

import pytest

from factkeep import database, deployment, vault
from tests.support import servers
from tests.support.api import Api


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
