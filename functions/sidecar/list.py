from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.sidecar import read


@route(Action.LIST_MEMORIES, read.RowQuery, {200: read.FactRows})
def handler(call: Call[read.RowQuery]) -> read.FactRows:
    """List an identifier's valid memories."""
    return read.rows(call.caller, call.request)
