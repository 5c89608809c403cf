"""POST /api/v1/knowledge/search: the best memories of any number of stores."""

from typing import Any

from factkeep import database, pages
from factkeep.access.caller import Caller
from factkeep.database import Row
from factkeep.errors import InvalidInputError
from factkeep.search import retrieval, scope
from factkeep.search.models import KnowledgeSearch, Result, Results
from factkeep.stores import lookup
from factkeep.stores.models import Store

SQL = database.load_queries(__file__)


def search(caller: Caller, request: KnowledgeSearch) -> Results:
    wants_memories = _wants_memories(request)
    query = retrieval.Query(request) if request.query and wants_memories else None
    degraded = None
    named = request.memory_store_ids or []
    stores = {s.key: s for s in database.glance(lambda tx: lookup.searchable(tx, caller, request.project_id, named))}
    within = scope.of_caller(caller, list(stores.values()), request.identifier, request.tags)
    if not wants_memories:
        results = []
    elif query is None:
        with database.reading() as tx:
            rows = tx.rows(within.apply(SQL["oldest"]), count=request.limit, **within.parameters)
        results = [_result(row, stores) for row in rows]
    else:
        half_life = max(request.recency_half_life_days, 0)
        options = retrieval.Options(
            request.limit, request.min_similarity, request.rrf_k, half_life, explain=request.explain
        )
        hits, degraded = retrieval.search(within, query, options)
        results = [_result(hit.memory, stores, **_ranking(hit)) for hit in hits]
    results, truncated = pages.fit(results)
    return Results(results=results, degraded=degraded, truncated=truncated or None)


def _wants_memories(request: KnowledgeSearch) -> bool:
    selects_memories = bool(request.query or request.tags or request.memory_store_ids or request.identifier)
    if not (selects_memories or request.document_paths or request.document_ids or request.metadata):
        raise InvalidInputError("give at least one of query, tags, memory_store_ids and identifier")
    if not (request.include_memories or request.include_documents):
        raise InvalidInputError("include_memories and include_documents cannot both be false")
    return selects_memories and request.include_memories


def _ranking(hit: retrieval.Hit) -> dict[str, Any]:
    return {"score": hit.score, "signals": hit.ranks, "similarity_score": hit.similarity, "explain": hit.explanation}


def _result(memory: Row, stores: dict[int, Store], **ranking: Any) -> Result:
    store = stores[memory["store_key"]]
    return Result(memory_id=memory["id"], memory_store_id=store.id, memory_store_name=store.name, **memory, **ranking)
