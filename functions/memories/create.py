from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.memories import writing
from factkeep.memories.models import Claim, DryRun, Written


@route(Action.CREATE_MEMORY, Claim, {201: Written, 200: Written | DryRun})
def handler(call: Call[Claim]) -> Reply:
    """Write a fact.

    The store's write rule creates a memory (201), or skips a repeat or supersedes a changed fact (200).
    Each write appends one assertion.
    """
    result = writing.write(call.caller, call.request)
    return Reply(result, 201 if isinstance(result, Written) and result.action == "created" else 200)
