from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.handoff import hosted
from factkeep.handoff.models import HandoffReport, InvalidHandoffReport, PackageRequest


@route(Action.DOWNLOAD_FILE, PackageRequest, {200: HandoffReport | InvalidHandoffReport})
def handler(call: Call[PackageRequest]) -> HandoffReport | InvalidHandoffReport:
    """Report what a handoff package holds, leaves out and redacts, or why it is invalid."""
    return hosted.inspect(call.caller, call.request)
