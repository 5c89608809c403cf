from importlib.machinery import PathFinder
from pathlib import Path

from factkeep.api import Audience, Call, NoInput, Reply, route
from factkeep.errors import NotFoundError, SetupError

_MEDIA_TYPES = {"start.js": "text/javascript", "swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}


@route(Audience.ANYONE, NoInput, {200: "text/*"})
def handler(call: Call[NoInput]) -> Reply:
    """Get a script or style sheet of Swagger UI."""
    name = call.path["asset"]
    if name not in _MEDIA_TYPES:
        raise NotFoundError("the docs page has no such file")
    folder = Path(__file__).parent if name == "start.js" else _swagger_folder()
    headers = {"Cache-Control": "public, max-age=86400"}
    text = (folder / name).read_text(encoding="utf-8")
    return Reply(text, headers=headers, media_type=f"{_MEDIA_TYPES[name]}; charset=utf-8")


def _swagger_folder() -> Path:
    # Found, not imported: the layer holds the package's two files and none of its code.
    package = PathFinder.find_spec("swagger_ui")
    if package is None or not package.submodule_search_locations:
        raise SetupError("swagger-ui-py is not installed")
    return Path(package.submodule_search_locations[0], "static")
