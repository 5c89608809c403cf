from factkeep.api import Audience, Call, NoInput, route
from factkeep.sidecar import health


@route(Audience.ANYONE_OR_CALLER, NoInput, {200: health.Health})
def handler(call: Call[NoInput]) -> health.Health:
    """Tell whether the service is up."""
    return health.check(call.caller_if_any)
