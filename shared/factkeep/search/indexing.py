"""Upkeep of the derived tables. Every function runs in the caller's transaction, under the store's lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from factkeep import embedding
from factkeep.database import Row, Transaction, load_queries
from factkeep.embedding import Vector
from factkeep.search import arrays, halfvec, postings, upkeep, words

SQL = load_queries(__file__)

Entry = tuple[int, str, Sequence[Vector]]
"""A text's key, its content, and the active embedder's vectors for it."""


class Analysis(NamedTuple):
    counts: Counter[int]  # by fingerprint
    length: int
    speaker: int
    asks: bool


def analyse(content: str) -> Analysis:
    terms, name = words.terms(content), words.speaker(content)
    speaker = words.fingerprint(name) if name else 0
    return Analysis(Counter(map(words.fingerprint, terms)), len(terms), speaker, words.asks(content))


def add(
    tx: Transaction, store_key: int, entries: Sequence[Entry], analysed: Mapping[str, Analysis] | None = None
) -> None:
    """Make texts findable, passing over those that already are. A bulk load may `analyse` them ahead, by content."""
    fresh = {entry[0]: entry for entry in entries}
    for row in tx.rows(SQL["indexed"], text_keys=arrays.of(fresh)):
        del fresh[row["text_key"]]
    if not fresh:
        return
    space = open_space(tx, store_key, len(fresh))
    texts_before, built = space["texts_ever"] - len(fresh), space["index_state"] == "built"
    _add_vectors(tx, space["key"], fresh.values(), queued=built)
    analyses = {key: (analysed or {}).get(content) or analyse(content) for key, content, _ in fresh.values()}
    _add_words(tx, space["key"], texts_before, analyses)
    if built and texts_before // upkeep.QUEUE_TEXTS < space["texts_ever"] // upkeep.QUEUE_TEXTS:
        upkeep.extend_unless_loading(tx, store_key, space["key"], space["texts_ever"])
    if space["index_state"] == "none" and space["vector_count"] + len(fresh) >= upkeep.VECTORS_WORTH_AN_INDEX:
        upkeep.index_unless_loading(tx, store_key, space["key"])


def remove(tx: Transaction, store_key: int, text_keys: Collection[int]) -> None:
    """Forget texts that no valid memory holds any more, passing over those not indexed."""
    gone: dict[tuple[int, int, int], set[int]] = defaultdict(set)
    for text in tx.rows(SQL["remove_texts"], store_key=store_key, text_keys=arrays.of(text_keys)):
        for term in postings.unpack(text["terms"]):
            gone[text["space_key"], term, text["block"]].add(text["text_key"])
    if not gone:
        return
    spaces, terms, blocks = map(list, zip(*gone, strict=True))
    rows = tx.rows(SQL["read_postings"], spaces=spaces, terms=terms, blocks=blocks)
    kept = [postings.without(row["entries"], keys) for row, keys in zip(rows, gone.values(), strict=True)]
    tx.run(SQL["rewrite_postings"], spaces=spaces, terms=terms, blocks=blocks, entries=kept)


def vectors_of(tx: Transaction, text_keys: Collection[int]) -> dict[int, list[Vector]]:
    """The active embedder's vectors of those texts that have some."""
    embedder = embedding.current()
    found: dict[int, list[Vector]] = {}
    parameters = {"text_keys": arrays.of(text_keys), "embedder": embedder.name, "dimensions": embedder.dimensions}
    for row in tx.connection.execute(SQL["vectors_of"], parameters, binary=True).fetchall():
        found.setdefault(row["text_key"], []).append(halfvec.from_vector_send(row["embedding"]))
    return found


def drop_store(tx: Transaction, store_key: int) -> None:
    """Erase all that was derived from a store. The store's own row cannot be deleted before this."""
    for space in tx.rows(SQL["drop_spaces"], store_key=store_key):
        tx.run(SQL["empty_space"], space_key=space["key"])
        if space["index_state"] == "built":
            upkeep.drop_index(tx, store_key, space["key"])


def open_space(tx: Transaction, store_key: int, new_texts: int) -> Row:
    """The store's space for the active embedder, made if need be, with `new_texts` counted in."""
    embedder = embedding.current()
    return tx.one(
        SQL["open_space"], store_key=store_key, embedder=embedder.name, dimensions=embedder.dimensions, count=new_texts
    )


def _add_vectors(tx: Transaction, space_key: int, entries: Collection[Entry], *, queued: bool) -> None:
    with tx.connection.cursor().copy(SQL["copy_vectors"]) as copy:
        copy.set_types(["int8", "int8", "int2", "int2", "bool", "bytea"])
        for text_key, _, vectors in entries:
            for part, vector in enumerate(vectors):
                copy.write_row((text_key, space_key, part, len(vectors), queued, halfvec.to_binary(vector)))


def _add_words(tx: Transaction, space_key: int, texts_before: int, analyses: Mapping[int, Analysis]) -> None:
    """Write the texts' rows and postings, and bring the space's sums up to date."""
    lists: dict[tuple[int, int], list[int]] = defaultdict(list)
    rows = []
    for position, (text_key, (counts, length, speaker, asking)) in enumerate(analyses.items(), texts_before):
        block = position // postings.BLOCK_TEXTS
        once = postings.entry(text_key, 1, length)
        for term, count in counts.items():
            lists[term, block].append(once if count == 1 else postings.entry(text_key, count, length))
        rows.append((text_key, block, length, speaker, postings.pack(list(counts)), asking))
    text_keys, text_blocks, term_counts, speakers, text_terms, asks = zip(*rows, strict=True)
    tx.run(
        SQL["add_words"],
        space_key=space_key,
        text_keys=arrays.of(text_keys),
        text_blocks=arrays.of(text_blocks),
        term_counts=arrays.of(term_counts),
        speakers=arrays.of(speakers),
        text_terms=list(text_terms),
        asks=arrays.of(asks),
        terms=arrays.of(term for term, _ in lists),
        blocks=arrays.of(block for _, block in lists),
        entries=[postings.pack(entries) for entries in lists.values()],
    )
