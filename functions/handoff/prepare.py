from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.handoff import hosted
from factkeep.handoff.models import PreparedHandoff, PrepareRequest


@route(Action.UPLOAD_FILE, PrepareRequest, {200: PreparedHandoff})
def handler(call: Call[PrepareRequest]) -> PreparedHandoff:
    """Turn an agent's session into a redacted handoff package.

    It also needs files:DownloadFile on the source. Without consent, nothing is read or written.
    """
    return hosted.prepare(call.caller, call.request)
