"""Writing a fact: embed it, then under the store's lock decide, write and append exactly one assertion."""

from factkeep import database, tags
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.database import Transaction
from factkeep.errors import NotFoundError
from factkeep.memories import ledger, planning, records, texts
from factkeep.memories.derived import Derived
from factkeep.memories.models import Claim, DryRun, Memory, Written
from factkeep.memories.planning import Plan
from factkeep.models import checked_metadata
from factkeep.projects import quota
from factkeep.search import indexing, upkeep
from factkeep.stores import lookup, thresholds
from factkeep.stores.models import Store

_ECHOED_FIELDS = ("content", "tags", "metadata", "source", "source_type", "source_id")


def write(caller: Caller, claim: Claim, *, resolve: bool = True, restate: bool = False) -> Written | DryRun:
    """`resolve` runs the store's write rule. `restate` lets an exact repeat renew the memory's other fields."""
    derived = Derived(claim.content)
    store = _admitted(caller, claim, derived, resolve=resolve)
    if claim.dry_run:
        with database.reading() as tx:
            plan = planning.plan(tx, caller, store, claim, derived.vectors, resolve=resolve)
        match = plan.retired or plan.holder
        return DryRun(**dict(plan.explanation), dry_run=True, matched_memory_id=match.id if match else None)

    with database.transaction() as tx:
        store = _locked(tx, caller, store, claim)
        text = texts.store(tx, store.key, claim.content)
        plan = planning.plan(tx, caller, store, claim, derived.vectors, resolve=resolve, is_new_text=text.is_new)
        if plan.holder is None:
            memory, growth = _create(tx, caller, store, claim, plan, text, derived)
        else:
            memory, growth = _keep(tx, caller, store, claim, plan, plan.holder, text, restate=restate), None
    if growth:
        upkeep.after_write(growth)
    if not caller.allows(Action.GET_MEMORY, *memory.resources(store)):
        # With low thresholds any guess matches, so a key that only writes could otherwise read the whole store.
        memory = memory.model_copy(update={name: getattr(claim, name) for name in _ECHOED_FIELDS})
    return Written(**dict(memory), **dict(plan.explanation))


def _admitted(caller: Caller, claim: Claim, derived: Derived, *, resolve: bool) -> Store:
    """Refuse what can be refused, and only then turn to the embedder, which an exact repeat does not need."""
    store, holds_text = lookup.permitted_by(claim.errand(), caller, Action.CREATE_MEMORY)
    twin = None
    if claim.supersedes is not None or holds_text:
        with database.reading() as tx:
            if claim.supersedes is not None:
                planning.declared_target(tx, caller, store, claim.supersedes)
            else:
                twin = planning.exact_repeat(tx, caller, store, claim.identifier or "", claim.content)
    thresholds.effective(store, claim)
    if twin is None:
        derived.prepare()
        if resolve and claim.supersedes is None:
            planning.prepare(store)
    return store


def _locked(tx: Transaction, caller: Caller, store: Store, claim: Claim) -> Store:
    try:
        return lookup.lock(tx, store.key)
    except NotFoundError:
        # Deleted meanwhile. If it was the project's default store, another has taken its place.
        return lookup.lock(tx, lookup.permitted(tx, caller, Action.CREATE_MEMORY, claim.memory_store_id).key)


def _create(
    tx: Transaction, caller: Caller, store: Store, claim: Claim, plan: Plan, text: texts.Stored, derived: Derived
) -> tuple[Memory, upkeep.Growth | None]:
    fields = _replacement(caller, store, claim, plan.retired) if plan.retired else claim
    entries, analysed = [(text.key, claim.content, derived.vectors())], {claim.content: derived.analysis()}
    fresh = entries if text.is_new else indexing.unindexed(tx, entries)
    with tx.connection.pipeline():  # the database works on one statement while the next is being sent
        growth = indexing.start_adding(tx, store.key, fresh, analysed) if fresh else None  # the longest goes first
        memory = records.insert(tx, store, text.key, fields)
        if plan.retired:
            records.retire(tx, plan.retired, memory.stored().key)
        _record(tx, caller, claim, plan, memory, text)
        quota.charge(tx, store.project_key, text.added_bytes)
    return memory.stored(), growth() if growth else None


def _keep(
    tx: Transaction,
    caller: Caller,
    store: Store,
    claim: Claim,
    plan: Plan,
    holder: Memory,
    text: texts.Stored,
    *,
    restate: bool,
) -> Memory:
    _absorb(tx, caller, store, claim, plan, holder, restate=restate)
    memory = records.by_key(tx, holder.key)
    if plan.retired:
        records.retire(tx, plan.retired, memory.key)
    _record(tx, caller, claim, plan, memory, text)
    if plan.explanation.action != "skipped":
        quota.charge(tx, store.project_key, text.added_bytes)
    elif not quota.try_charge(tx, store.project_key, text.added_bytes):
        texts.erase(tx, [text.key])  # a skip is never refused: the ledger goes without its wording instead
    return memory


def _record(
    tx: Transaction, caller: Caller, claim: Claim, plan: Plan, memory: Memory | records.Sent, text: texts.Stored
) -> None:
    ledger.append(
        tx,
        caller,
        memory,
        plan.explanation.action,
        plan.explanation.reason,
        claimed_text_key=text.key,
        superseded=plan.retired,
        similarity=plan.explanation.similarity,
        declared=claim.supersedes is not None,
    )


def _absorb(
    tx: Transaction, caller: Caller, store: Store, claim: Claim, plan: Plan, holder: Memory, *, restate: bool
) -> None:
    # Tags decide who sees a memory, so only a caller who may update it can change them.
    may_update = caller.allows(Action.UPDATE_MEMORY, *holder.resources(store))
    frozen = caller.denies(Action.UPDATE_MEMORY, *holder.resources(store))
    if restate and holder.content == claim.content and not frozen:
        bag = _merged_tags(holder, claim) if may_update else holder.tags
        records.restate(tx, holder.key, claim.model_copy(update={"tags": bag}))
        return
    if plan.retired and may_update and (claim.tags or claim.metadata):
        bags = _inheriting(claim, holder).model_dump(include={"tags", "metadata"})
        records.save(tx, holder.model_copy(update=bags | {"version": holder.version + 1}))
    if holder.expires_at is not None:
        # Otherwise a lasting fact would vanish with the short-lived one that absorbed it.
        records.keep_at_least(tx, holder.key, claim.ttl_seconds)


def _replacement(caller: Caller, store: Store, claim: Claim, retired: Memory) -> Claim:
    heir = _inheriting(claim, retired)
    could_read, can_read = (
        caller.allows(Action.GET_MEMORY, *retired.model_copy(update={"tags": bag}).resources(store))
        for bag in (retired.tags, heir.tags)
    )
    # The claim's own tags must not open to the caller what the retired memory kept from it.
    revealed = can_read and not could_read
    return heir.model_copy(update={"tags": claim.tags, "metadata": claim.metadata}) if revealed else heir


def _inheriting(claim: Claim, earlier: Memory) -> Claim:
    """The claim, with what it leaves unsaid taken from the memory that it follows."""
    return claim.model_copy(
        update={
            "identifier": earlier.identifier if claim.identifier is None else claim.identifier,
            "importance": earlier.importance if claim.importance is None else claim.importance,
            "tags": _merged_tags(earlier, claim),
            "metadata": checked_metadata((earlier.metadata or {}) | (claim.metadata or {})) or None,
        }
    )


def _merged_tags(earlier: Memory, claim: Claim) -> dict[str, str] | None:
    return tags.checked((earlier.tags or {}) | (claim.tags or {})) or None
