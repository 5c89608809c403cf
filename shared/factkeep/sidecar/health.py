"""GET /v1/health."""

import time
from typing import Literal

from factkeep import database, embedding
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.memories import reading
from factkeep.models import Model, omitted_when_unset
from factkeep.stores import lookup

_STARTED_AT = time.monotonic()


class EmbedderInfo(Model):
    model: str
    dim: int


class Health(Model):
    """Without a credential there is only `status`."""

    status: Literal["ok"]
    memory_count: int | None = omitted_when_unset("The default store's valid memories, if the caller may list them")
    db_path: str | None = omitted_when_unset("Names the default store; there is no file")
    uptime_s: float | None = omitted_when_unset("Of the instance that answered")
    embedding: EmbedderInfo | None = omitted_when_unset()
    project_id: str | None = omitted_when_unset()
    memory_store_id: str | None = omitted_when_unset("The credential's default store")


def check(caller: Caller | None) -> Health:
    if caller is None:
        return Health(status="ok")  # and the database is left asleep
    with database.reading() as tx:
        store = lookup.named_or_default(tx, caller, None)
        count = reading.count(tx, caller, store) if caller.allows(Action.LIST_MEMORIES, store.resource) else None
    embedder = embedding.current()
    return Health(
        status="ok",
        memory_count=count,
        db_path=str(store.resource),
        uptime_s=round(time.monotonic() - _STARTED_AT, 1),
        embedding=EmbedderInfo(model=embedder.name, dim=embedder.dimensions),
        project_id=caller.project_id,
        memory_store_id=store.id,
    )
