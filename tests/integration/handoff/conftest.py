import pytest

from factkeep.files import areas
from tests.support.api import ok
from tests.unit.handoff.samples import CONSENT, SOURCES, Package


class Handoff:
    """The four routes as one credential calls them, with the folder that is its project's file area."""

    def __init__(self, api):
        self.api = api
        self.root = areas.project(api.project_id).root

    def try_prepare(self, source, output="package", **fields):
        body = {"source": str(source).removeprefix(f"{self.root}/"), "output": output, "consent": CONSENT} | fields
        return self.api.post("/v1/handoff/prepare", json=body)

    def prepare(self, source=None, output="package", **fields):
        ok(self.try_prepare(source or SOURCES["export"](self.root), output, **fields))
        return Package(self.root / output)

    def verify(self, package="package"):
        return self.api.post("/v1/handoff/verify", json={"package": package})

    def inspect(self, package="package"):
        return self.api.get("/v1/handoff/inspect", params={"package": package})

    def hydrate(self, package="package", **fields):
        return self.api.post("/v1/handoff/hydrate", json={"package": package, **fields})

    def briefs(self):
        return [memory for memory in self.api.memories() if memory["source"] == "handoff"]

    def as_caller(self, api):
        return Handoff(api)


@pytest.fixture
def handoff(api):
    return Handoff(api)
