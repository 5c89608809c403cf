from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.sidecar import read


@route(Action.GET_MEMORY, read.StoreChoice, {200: read.FactDetail})
def handler(call: Call[read.StoreChoice]) -> read.FactDetail:
    """Get a valid memory, by its id or by the id that it was imported with."""
    return read.detail(call.caller, call.path["memory_id"], call.request.memory_store_id)
