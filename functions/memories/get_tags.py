from factkeep.access.actions import Action
from factkeep.api import Call, NoInput, route
from factkeep.memories import reading
from factkeep.tags import TagBag


@route(Action.GET_MEMORY, NoInput, {200: TagBag})
def handler(call: Call[NoInput]) -> TagBag:
    """Get a memory's tags."""
    return TagBag(reading.get(call.caller, call.path["memory_id"]).tags or {})
