from factkeep.access.actions import Action
from factkeep.api import Call, NoInput, route
from factkeep.stores import manage
from factkeep.stores.models import Store


@route(Action.GET_STORE, NoInput, {200: Store})
def handler(call: Call[NoInput]) -> Store:
    """Get a store."""
    return manage.get(call.caller, call.path["memory_store_id"])
