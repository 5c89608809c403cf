from factkeep.access.actions import Action
from factkeep.api import Call, NoInput, route
from factkeep.stores import manage
from factkeep.tags import TagBag


@route(Action.GET_STORE, NoInput, {200: TagBag})
def handler(call: Call[NoInput]) -> TagBag:
    """Get a store's tags."""
    return TagBag(manage.get(call.caller, call.path["memory_store_id"]).tags or {})
