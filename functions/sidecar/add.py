from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.sidecar import add


@route(Action.CREATE_MEMORY, add.NewFact, {200: add.Added})
def handler(call: Call[add.NewFact]) -> add.Added:
    """Add a fact.

    The same identifier and text is a duplicate: it keeps its id and takes the new source, importance, metadata and TTL.
    """
    return add.add(call.caller, call.request)
