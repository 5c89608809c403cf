import pytest

from factkeep import Client


@pytest.fixture
def client(api):
    with Client(api.url, api.key) as client:
        yield client
