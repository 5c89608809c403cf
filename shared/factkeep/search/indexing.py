"""Upkeep of the derived tables. Every function runs in the caller's transaction, under the store's lock."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from factkeep import embedding
from factkeep.database import Binary, Row, Transaction, load_queries
from factkeep.embedding import Vector
from factkeep.search import arrays, halfvec, postings, upkeep, words
from factkeep.search.upkeep import Growth

SQL = load_queries(__file__)

Entry = tuple[int, str, Sequence[Vector]]
"""A text's key, its content, and the active embedder's vectors for it."""


class Analysis(NamedTuple):
    counts: Counter[int]  # by fingerprint
    length: int
    speaker: int
    asks: bool


def analyse(content: str) -> Analysis:
    terms, name = words.fingerprints(content), words.speaker(content)
    speaker = words.fingerprint(name) if name else 0
    return Analysis(Counter(terms), len(terms), speaker, words.asks(content))


def add(
    tx: Transaction, store_key: int, entries: Sequence[Entry], analysed: Mapping[str, Analysis] | None = None
) -> None:
    """Make texts findable, passing over those that already are. A bulk load may `analyse` them ahead, by content."""
    if fresh := unindexed(tx, entries):
        upkeep.after_growth(tx, start_adding(tx, store_key, fresh, analysed)())


def unindexed(tx: Transaction, entries: Sequence[Entry]) -> Collection[Entry]:
    fresh = {entry[0]: entry for entry in entries}
    for row in tx.rows(SQL["indexed"], text_keys=arrays.of(fresh)):
        del fresh[row["text_key"]]
    return fresh.values()


def start_adding(
    tx: Transaction, store_key: int, fresh: Collection[Entry], analysed: Mapping[str, Analysis] | None = None
) -> Callable[[], Growth]:
    """As `add`, for distinct texts that are sure not to be indexed. The caller hands the result to `upkeep`."""
    analyses = {key: (analysed or {}).get(content) or analyse(content) for key, content, _ in fresh}
    space = _insert(tx, store_key, fresh, analyses)
    return lambda: Growth(store_key, len(fresh), **space())


def remove(tx: Transaction, store_key: int, text_keys: Collection[int]) -> None:
    """Forget texts that no valid memory holds any more, passing over those not indexed."""
    texts = tx.rows(SQL["remove_texts"], store_key=store_key, text_keys=arrays.of(text_keys))
    places = {(text["space_key"], term, text["added_at"]) for text in texts for term in postings.unpack(text["terms"])}
    if not places:
        return
    spaces, terms, added_ats = map(list, zip(*places, strict=True))
    rows = tx.rows(SQL["read_postings"], spaces=spaces, terms=terms, added_ats=added_ats)
    gone = {text["text_key"] for text in texts}
    tx.run(
        SQL["rewrite_postings"],
        spaces=[row["space_key"] for row in rows],
        terms=[row["term"] for row in rows],
        up_tos=[row["up_to"] for row in rows],
        entries=[postings.without(row["entries"], gone) for row in rows],
    )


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


def open_space(tx: Transaction, store_key: int) -> int:
    """The key of the store's space for the active embedder, made if need be."""
    return int(_insert(tx, store_key, [], {})()["space_key"])


def _insert(
    tx: Transaction, store_key: int, entries: Collection[Entry], analyses: Mapping[int, Analysis]
) -> Callable[[], Row]:
    """Gives the space, with these texts counted in."""
    embedder = embedding.current()
    vectors = halfvec.batch([vector for _, _, its in entries for vector in its], embedder.dimensions)
    return tx.one_later(
        SQL["add"],
        store_key=store_key,
        embedder=embedder.name,
        dimensions=embedder.dimensions,
        text_count=len(analyses),
        term_count=sum(each.length for each in analyses.values()),
        vector_count=len(vectors.halfvecs),
        vector_sum=vectors.total,
        vectors=arrays.of_binary(vectors.halfvecs, tx.type_oid("halfvec")),
        **_window_columns(entries),
        **_text_columns(analyses),
        **_posting_columns(analyses),
    )


def _window_columns(entries: Collection[Entry]) -> dict[str, str]:
    return {
        "window_keys": arrays.of(key for key, _, vectors in entries for _ in vectors),
        "window_parts": arrays.of(part for _, _, vectors in entries for part in range(len(vectors))),
        "window_counts": arrays.of(len(vectors) for _, _, vectors in entries for _ in vectors),
    }


def _text_columns(analyses: Mapping[int, Analysis]) -> dict[str, str | Binary]:
    texts = analyses.values()
    return {
        "text_keys": arrays.of(analyses),
        "term_counts": arrays.of(text.length for text in texts),
        "speakers": arrays.of(text.speaker for text in texts),
        "text_terms": arrays.of_binary([postings.pack(text.counts) for text in texts]),
        "asks": arrays.of(text.asks for text in texts),
    }


def _posting_columns(analyses: Mapping[int, Analysis]) -> dict[str, str | Binary | int]:
    lists: dict[int, list[bytes]] = defaultdict(list)
    for text_key, (counts, length, _, _) in analyses.items():
        once = postings.pack([postings.entry(text_key, 1, length)])
        for term, count in counts.items():
            lists[term].append(once if count == 1 else postings.pack([postings.entry(text_key, count, length)]))
    terms = sorted(lists)  # the order of their index
    return {
        "terms": arrays.of(terms),
        "entries": arrays.of_binary([b"".join(lists[term]) for term in terms]),
        "still_filling": postings.STILL_FILLING,
        "full_bytes": postings.FULL_ROW_BYTES,
    }
