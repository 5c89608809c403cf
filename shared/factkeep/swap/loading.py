"""Loading entries into a store, a batch at a time: embed outside the transaction, then write under the store's lock."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import Field

from factkeep import database, embedding
from factkeep.access import visibility
from factkeep.access.caller import Caller
from factkeep.database import Transaction
from factkeep.embedding import Vector
from factkeep.models import Model
from factkeep.projects import quota
from factkeep.search import indexing
from factkeep.stores import lookup
from factkeep.stores.models import Store
from factkeep.swap import duplicates, history, reading, rows, updates
from factkeep.swap.models import Counters
from factkeep.swap.records import Assertion, Entry, Record

# Stands for a key's id in the ledger, for a file that was put straight into the bucket's inbox.
INBOX_PRINCIPAL = "inbox"


class LoadState(Model):
    """What one batch of a file hands on to the next."""

    counters: Counters = Field(default_factory=Counters)
    first_key: int | None = None


@dataclass
class Prepared:
    records: list[Record]
    loose_assertions: list[Assertion]
    reused: dict[str, list[Vector]]
    rebuilt: dict[str, list[Vector]]
    analysed: dict[str, indexing.Analysis]


class Load:
    """Its state is good only while every transaction that it was given commits."""

    def __init__(
        self, caller: Caller, store: Store, state: LoadState | None = None, reason: str = "hydrated from a file"
    ) -> None:
        self.state = state or LoadState()
        self.counters = self.state.counters
        self._caller = caller
        self._store = store
        self._visible = visibility.matchable(caller, store.resource)
        self._principal = ("system" if caller.key_id == INBOX_PRINCIPAL else "api_key", caller.key_id)
        self._reason = reason

    def prepare(self, entries: Sequence[Entry]) -> Prepared:
        records = [entry.record for entry in entries if entry.record]
        analysed = {record.text: indexing.analyse(record.text) for record in records if record.invalidated_at is None}
        batch = Prepared(records, [each for entry in entries for each in entry.loose_assertions], {}, {}, analysed)
        embedder = embedding.current()
        for record in records:
            if vectors := reading.reusable_vectors(record, embedder):
                batch.reused[record.text] = vectors
        if _unembedded(batch, records):
            with database.reading() as tx:
                new = self.sort_out(tx, records).new
            _embed(batch, new)
        return batch

    def sort_out(self, tx: Transaction, records: Sequence[Record]) -> duplicates.Sorted:
        return duplicates.sort_out(tx, self._store.key, self._visible, records, self.state.first_key)

    def commit(self, tx: Transaction, batch: Prepared) -> None:
        """Ends by charging the quota, so only a job's checkpoint should follow it in the transaction."""
        store_key = lookup.lock(tx, self._store.key).key
        verdict = self.sort_out(tx, batch.records)
        new = _in_writing_order(verdict.new)
        _embed(batch, new)  # Nothing, unless a twin was deleted since `prepare`.
        updates.merge_annotations(tx, self._caller, self._store, verdict.held, self.counters)
        retired = updates.carry_over_retirements(tx, self._caller, self._store, verdict.held)
        if retired:
            self.counters.retired = (self.counters.retired or 0) + len(retired)

        text_keys, added_bytes = rows.store_texts(tx, store_key, (record.text for record in new))
        stored = list(zip(rows.store_memories(tx, store_key, new, text_keys), new, strict=True))
        if stored and self.state.first_key is None:
            self.state.first_key = stored[0][0]
        without_ledger = [(key, text_keys[record.text]) for key, record in stored if not record.assertions]
        rows.record_created(tx, store_key, without_ledger, self._reason, self._principal)
        successors = ((key, record.superseded_by) for key, record in stored + retired if record.superseded_by)
        history.await_successors(tx, store_key, successors)
        added_bytes += self._restore_ledger(tx, stored + retired, batch.loose_assertions)

        vectors = batch.rebuilt | batch.reused
        findable = (record.text for record in new if record.invalidated_at is None)
        indexing.add(tx, store_key, [(text_keys[text], text, vectors[text]) for text in findable], batch.analysed)
        self._count(batch, verdict)
        quota.charge(tx, self._store.project_key, added_bytes)

    def _restore_ledger(self, tx: Transaction, stored: list[tuple[int, Record]], loose: list[Assertion]) -> int:
        """The bytes of text that it adds."""
        placed: list[tuple[Assertion, int | None]] = [
            (each, key) for key, record in stored for each in record.assertions
        ]
        owners = duplicates.named(tx, self._store.key, {each.memory_id for each in loose if each.memory_id})
        for assertion in loose:
            if assertion.memory_id is None:
                assertion.content = None  # With no memory to delete, nothing could ever erase it.
                placed.append((assertion, None))
            elif self.state.first_key is not None and (owners.get(assertion.memory_id) or 0) >= self.state.first_key:
                # A file may not add to the history of a memory that was here before it.
                placed.append((assertion, owners[assertion.memory_id]))
        if not placed:
            return 0
        placed = history.not_yet_restored(tx, self._store.key, placed)
        keys, added_bytes = rows.store_texts(tx, self._store.key, (each.content for each, _ in placed if each.content))
        with_texts = [(each, memory_key, keys.get(each.content or "")) for each, memory_key in placed]
        history.restore_ledger(tx, self._store.key, with_texts)
        return added_bytes

    def _count(self, batch: Prepared, verdict: duplicates.Sorted) -> None:
        findable = [record.text for record in verdict.new if record.invalidated_at is None]
        reused = sum(text in batch.reused for text in findable)
        self.counters.loaded += len(verdict.new)
        self.counters.skipped_dupes += len(verdict.held)
        self.counters.embedding_reused += reused
        self.counters.embedding_rebuilt += len(findable) - reused
        self.counters.embedding_missing += len(verdict.new) - len(findable)


def _unembedded(batch: Prepared, records: Iterable[Record]) -> list[str]:
    wanted = dict.fromkeys(record.text for record in records if record.invalidated_at is None)
    return [text for text in wanted if text not in batch.reused and text not in batch.rebuilt]


def _embed(batch: Prepared, records: Iterable[Record]) -> None:
    if wanted := _unembedded(batch, records):
        batch.rebuilt.update(zip(wanted, embedding.embed_all(wanted), strict=True))


def _in_writing_order(records: list[Record]) -> list[Record]:
    """Search reads a memory with its neighbours. Our files keep their order, but HotMem's are sorted by random ids."""
    return records if any(record.own_id for record in records) else sorted(records, key=lambda each: each.created_at)
