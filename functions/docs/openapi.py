from pathlib import Path

from factkeep.api import Audience, Call, NoInput, Reply, route


@route(Audience.ANYONE, NoInput, {200: "application/json"})
def handler(call: Call[NoInput]) -> Reply:
    """Get this OpenAPI document."""
    # `make openapi` writes the file from the handlers, which this function could not import: it lacks their layers.
    return Reply(Path(__file__).with_name("openapi.json").read_text(encoding="utf-8"))
