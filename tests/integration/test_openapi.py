import json

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from factkeep.local import openapi, template
from tests.support.api import ok
from tests.support.samples import ADMIN_ONLY, World, request_for, rightful_caller

ROUTES = [str(operation) for operation in template.operations()]
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
INPUT_IDS = ("memory_store_id", "project_id")


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(openapi.document())


def test_the_served_document_is_the_one_the_handlers_declare(api):
    assert ok(api.get("/openapi.json")) == json.loads(json.dumps(openapi.document())), "run `make openapi`"


@pytest.mark.parametrize("route", ROUTES)
def test_generated_calls_get_no_500_and_no_answer_outside_the_schema(admin, schema, route):
    method, path = route.split()
    operation = schema[path][method]
    world = World(admin)
    sample = request_for(route, world)
    known = dict(zip(path.split("/"), sample["url"].split("/"), strict=True))
    # The admin's routes act on the whole deployment, which the other tests share.
    key = world.api.key if route in ADMIN_ONLY - {"PATCH /api/v1/projects/{project_id}"} else admin.key

    @settings(max_examples=12, phases=[Phase.generate])
    @given(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]))
    def check(case):
        # Made-up ids would end every call at its 404.
        case.path_parameters = {name: known[f"{{{name}}}"] for name in case.path_parameters or {}}
        for part, given_values in ((case.body, sample.get("json")), (case.query, sample.get("params"))):
            if isinstance(part, dict) and given_values:
                part.update({name: given_values[name] for name in INPUT_IDS if name in given_values})
        case.call_and_validate(admin.url, headers={"Authorization": f"Bearer {key}"}, checks=CHECKS)

    response = rightful_caller(route, world).request(**sample)
    assert response.is_success
    assert operation.is_valid_response(response)
    check()
