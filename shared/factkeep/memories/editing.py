"""Updating, retagging, retracting and deleting one memory."""

from factkeep import database, embedding, tags
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.errors import AlreadyInvalidatedError
from factkeep.memories import ledger, preconditions, records, texts
from factkeep.memories.models import Memory, MemoryChange
from factkeep.projects import quota
from factkeep.search import indexing


def update(caller: Caller, memory_id: str, change: MemoryChange, if_match: str | None) -> Memory:
    expected = preconditions.expected_version(if_match, change.expected_version)
    with database.reading() as tx:
        records.permitted(tx, caller, Action.UPDATE_MEMORY, memory_id)
    vectors = embedding.current().embed(change.content) if change.content else []

    with database.transaction() as tx:
        memory, store = records.locked(tx, caller, Action.UPDATE_MEMORY, memory_id)
        preconditions.require(memory, expected)
        changes = change.model_dump(include={"tags", "metadata"}, exclude_unset=True) | {"version": memory.version + 1}
        if change.content is None or change.content == memory.content:
            return records.save(tx, memory.model_copy(update=changes))

        text = texts.store(tx, store.key, change.content)
        saved = records.save(tx, memory.model_copy(update=changes | {"text_key": text.key}))
        if saved.is_valid:
            indexing.add(tx, store.key, [(text.key, change.content, vectors)])
        texts.unindex_if_unheld(tx, store.key, memory.text_key)
        quota.charge(tx, store.project_key, text.added_bytes - texts.drop_if_unused(tx, memory.text_key))
        return saved


def set_tags(caller: Caller, memory_id: str, bag: dict[str, str], *, merge: bool) -> dict[str, str]:
    with database.transaction() as tx:
        memory, _ = records.locked(tx, caller, Action.UPDATE_MEMORY, memory_id)
        bag = tags.checked((memory.tags or {}) | bag) if merge else bag
        if bag != (memory.tags or {}):
            records.save(tx, memory.model_copy(update={"tags": bag}))
    return bag


def retract(caller: Caller, memory_id: str, expected_version: int | None, if_match: str | None) -> Memory:
    expected = preconditions.expected_version(if_match, expected_version)
    with database.transaction() as tx:
        memory, _ = records.locked(tx, caller, Action.RETRACT_MEMORY, memory_id)
        preconditions.require(memory, expected)
        if not memory.is_valid:
            raise AlreadyInvalidatedError("the memory is already superseded, retracted or expired", memory_id=memory.id)
        records.retire(tx, memory, None)
        ledger.append(tx, caller, memory, "retracted", "The caller withdrew the fact.")
        return records.by_key(tx, memory.key)


def delete(caller: Caller, memory_id: str) -> None:
    """Erase the memory with every text that it held or absorbed, except a text that another memory holds."""
    with database.transaction() as tx:
        memory, store = records.locked(tx, caller, Action.DELETE_MEMORY, memory_id)
        text_keys = ledger.forget(tx, memory) | {memory.text_key}
        records.delete(tx, memory.key)
        texts.unindex_if_unheld(tx, store.key, memory.text_key)
        quota.record(tx, store.project_key, -texts.erase(tx, text_keys))
