import pytest

from tests.stack.deployment import deployed
from tests.stack.templates import BUILD
from tests.support.api import Api


def pytest_collection_modifyitems():
    if not (BUILD / "template.yaml").exists():
        pytest.exit("These tests run what `sam build` made. Use `make stack-check`.")


@pytest.fixture(scope="module")
def deployment():
    with deployed() as deployment:
        yield deployment


@pytest.fixture
def admin(deployment):
    """Whatever a test does through it, no function may overstep its role or fail in the background."""
    deployment.services.denied.clear()
    yield Api(deployment.url, deployment.admin_key)
    deployment.settle()
    assert not deployment.services.denied
    # Only a bad file, which is the caller's fault, may fail a job.
    assert not deployment.sql("SELECT kind, error FROM jobs WHERE (error ->> 'status')::int <> 400")


@pytest.fixture
def api(admin):
    return admin.new_project()
