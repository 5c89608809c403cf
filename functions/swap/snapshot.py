from factkeep import jobs
from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.swap.models import Exported, SnapshotRequest
from factkeep.swap.snapshot import snapshot


@route(Action.EXPORT_MEMORIES, SnapshotRequest, {200: Exported, 202: jobs.Accepted})
def handler(call: Call[SnapshotRequest]) -> Reply:
    """Write a store to a swap file or, under any other name, to a snapshot folder.

    It also needs files:UploadFile. Work that outlasts the request goes on as a job (202).
    """
    answer = snapshot(call.caller, call.request)
    return Reply(answer, 200 if isinstance(answer, Exported) else 202)
