from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.stores import manage
from factkeep.tags import TagBag


@route(Action.UPDATE_STORE, TagBag, {200: TagBag})
def handler(call: Call[TagBag]) -> TagBag:
    """Replace a store's tags."""
    return TagBag(manage.set_tags(call.caller, call.path["memory_store_id"], call.request.root, merge=False))
