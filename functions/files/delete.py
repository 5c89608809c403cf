from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.files import manage


@route(Action.DELETE_FILE, manage.FilePath, {204: None})
def handler(call: Call[manage.FilePath]) -> None:
    """Delete a file."""
    manage.delete(call.caller, call.request)
