from factkeep.access.actions import Action
from factkeep.api import Call, NoInput, Reply, route
from factkeep.memories import preconditions, reading
from factkeep.memories.models import Memory


@route(Action.GET_MEMORY, NoInput, {200: Memory})
def handler(call: Call[NoInput]) -> Reply:
    """Get a memory, valid or not."""
    memory = reading.get(call.caller, call.path["memory_id"])
    return Reply(memory, headers=preconditions.entity_tag(memory))
