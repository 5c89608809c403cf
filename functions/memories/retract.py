from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.memories import editing, preconditions
from factkeep.memories.models import Memory, Precondition


@route(Action.RETRACT_MEMORY, Precondition, {200: Memory}, headers=preconditions.IF_MATCH)
def handler(call: Call[Precondition]) -> Reply:
    """Retire a fact that stopped holding, with nothing in its place."""
    expected = call.request.expected_version
    memory = editing.retract(call.caller, call.path["memory_id"], expected, call.headers.get("if-match"))
    return Reply(memory, headers=preconditions.entity_tag(memory))
