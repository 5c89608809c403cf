from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.memories import reading
from factkeep.memories.models import Memory, MemoryQuery
from factkeep.pages import Page


@route(Action.LIST_MEMORIES, MemoryQuery, {200: Page[Memory]})
def handler(call: Call[MemoryQuery]) -> Page[Memory]:
    """List a store's memories, oldest first."""
    return reading.page(call.caller, call.request)
