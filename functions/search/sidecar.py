from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.search import sidecar
from factkeep.search.models import Messages, SidecarSearch


@route(Action.SEARCH, SidecarSearch, {200: Messages})
def handler(call: Call[SidecarSearch]) -> Messages:
    """Search a store.

    Ranks by meaning, keywords, the context of neighbouring memories and importance,
    and answers with messages ready for a prompt.
    """
    return sidecar.search(call.caller, call.request)
