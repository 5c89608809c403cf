import pytest

from tests.stack.deployment import deployed
from tests.stack.templates import BUILD
from tests.support.api import Api


def pytest_collection_modifyitems():
    if not (BUILD / "template.yaml").exists():
        pytest.exit("These tests run what `sam build` made. Use `make stack-check`.")


@pytest.fixture(scope="session")
def deployment():
    with deployed() as deployment:
        yield deployment


@pytest.fixture
def admin(deployment):
    """Whatever a test does through it, no function may fail on an S3 event or overstep its role."""
    yield Api(deployment.url, deployment.admin_key)
    deployment.settle()
    assert not deployment.services.denied


@pytest.fixture
def api(admin):
    return admin.new_project()
