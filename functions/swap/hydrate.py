from factkeep import jobs
from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.swap.hydrate import hydrate
from factkeep.swap.models import Hydrated, SwapRequest


@route(Action.CREATE_MEMORY, SwapRequest, {200: Hydrated, 202: jobs.Accepted})
def handler(call: Call[SwapRequest]) -> Reply:
    """Load a swap file, an NDJSON export or a snapshot folder into a store.

    It also needs files:DownloadFile. A bad file loads nothing. Work that outlasts the request goes on as a job (202).
    """
    answer = hydrate(call.caller, call.request)
    return Reply(answer, 200 if isinstance(answer, Hydrated) else 202)
