from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.sidecar import read


@route(Action.GET_MEMORY, read.StoreChoice, {200: "application/octet-stream"})
def handler(call: Call[read.StoreChoice]) -> Reply:
    """Get a valid memory's text as UTF-8 bytes."""
    fact = read.detail(call.caller, call.path["memory_id"], call.request.memory_store_id)
    headers = {"X-HotMem-Source-Format": fact.source_format, "X-HotMem-Provenance": "unverified"}
    return Reply(fact.fact_text.encode(), headers=headers, media_type="application/octet-stream")
