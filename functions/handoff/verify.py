from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.handoff import hosted
from factkeep.handoff.models import PackageRequest, VerifiedHandoff


@route(Action.DOWNLOAD_FILE, PackageRequest, {200: VerifiedHandoff})
def handler(call: Call[PackageRequest]) -> VerifiedHandoff:
    """Check that a handoff package is whole and unchanged.

    An invalid one gives 409 with `error`, `reason`, `file`, `expected`, `actual` and `message`.
    """
    return hosted.verify(call.caller, call.request)
