from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.handoff.hydrate import hydrate
from factkeep.handoff.models import HydratedHandoff, HydrateHandoffRequest


@route(Action.CREATE_MEMORY, HydrateHandoffRequest, {200: HydratedHandoff})
def handler(call: Call[HydrateHandoffRequest]) -> HydratedHandoff:
    """Load a handoff package's memories and its brief into a store, all or nothing, once.

    It also needs files:DownloadFile. The brief supersedes that of an earlier package of the same session.
    """
    return hydrate(call.caller, call.request)
