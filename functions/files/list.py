from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.files import manage


@route(Action.LIST_FILES, manage.FileQuery, {200: manage.FileList})
def handler(call: Call[manage.FileQuery]) -> manage.FileList:
    """List the project's files in order of path."""
    return manage.list_files(call.caller, call.request)
