from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.search import knowledge
from factkeep.search.models import KnowledgeSearch, Results


@route(Action.SEARCH, KnowledgeSearch, {200: Results})
def handler(call: Call[KnowledgeSearch]) -> Results:
    """Search a project's stores.

    `memory_store_ids`, `tags` and `identifier` each narrow the search. A `query` ranks what is left.
    """
    return knowledge.search(call.caller, call.request)
