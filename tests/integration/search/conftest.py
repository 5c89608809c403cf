from unittest import mock

import pytest

from factkeep import database, deployment, vault
from tests.support import servers
from tests.support.api import Api


@pytest.fixture
def lone_admin(server):
    """The admin of an empty database, to which the server turns for this test."""
    with (
        servers.scratch_database(vault.database_url()) as url,
        mock.patch.object(vault, "database_url", return_value=url),
    ):
        database.close_idle()
        try:
            deployment.prepare(server.admin_key)
            yield Api(server.url, server.admin_key)
        finally:
            database.close_idle()
