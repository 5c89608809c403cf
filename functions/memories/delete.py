from factkeep.access.actions import Action
from factkeep.api import Call, NoInput, route
from factkeep.memories import editing


@route(Action.DELETE_MEMORY, NoInput, {204: None})
def handler(call: Call[NoInput]) -> None:
    """Erase a memory and its text. Its ledger rows stay, without content."""
    editing.delete(call.caller, call.path["memory_id"])
