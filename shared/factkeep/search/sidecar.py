"""POST /v1/search: one store's best memories, as messages for a prompt."""

from collections.abc import Iterator, Sequence

from factkeep import pages
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.search import retrieval, scope
from factkeep.search.models import Message, Messages, SidecarSearch
from factkeep.stores import lookup


def search(caller: Caller, request: SidecarSearch) -> Messages:
    query = retrieval.Query(request)
    options = retrieval.Options(request.top_k, request.min_similarity, fill=True, explain=request.explain)
    store, _ = lookup.permitted_by(request.errand(), caller, Action.SEARCH)
    found = retrieval.search(scope.of_caller(caller, [store], request.identifier, request.tags), query, options)
    messages, truncated = pages.fit(_messages(found.hits, request))
    return Messages(memories=messages, count=len(messages), degraded=found.degraded, truncated=truncated or None)


def _messages(hits: Sequence[retrieval.Hit], request: SidecarSearch) -> Iterator[Message]:
    budget = request.max_chars
    for hit in hits:
        content = hit.memory["content"]
        if budget is not None:
            if budget <= 0:
                return
            content, budget = content[:budget], budget - len(content)
        yield Message(
            content=content,
            memory_id=hit.memory["id"],
            identifier=hit.memory["identifier"],
            score=round(hit.score, 4),
            created_at=hit.memory["created_at"],
            explain=hit.explanation,
        )
