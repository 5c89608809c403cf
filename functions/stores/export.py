from factkeep.access.actions import Action
from factkeep.api import Call, Reply, route
from factkeep.memories import export
from factkeep.memories.models import MemoryFilter


@route(Action.EXPORT_MEMORIES, MemoryFilter, {200: "application/x-ndjson", 303: None})
def handler(call: Call[MemoryFilter]) -> Reply:
    """Export a store, one memory a line, oldest first. A large export redirects to a file."""
    result = export.export(call.caller, call.path["memory_store_id"], call.request)
    if result.url:
        return Reply(status=303, headers={"Location": result.url})
    disposition = {"Content-Disposition": f'attachment; filename="{result.file_name}"'}
    return Reply(result.text, headers=disposition, media_type="application/x-ndjson")
