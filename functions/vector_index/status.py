from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.search import vector_index
from factkeep.search.vector_index import Status, WhichStore


@route(Action.GET_STORE, WhichStore, {200: Status})
def handler(call: Call[WhichStore]) -> Status:
    """Describe a store's vector index."""
    return vector_index.status(call.caller, call.request)
