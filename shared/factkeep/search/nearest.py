"""The memories that a write is compared with."""

from collections.abc import Callable, Sequence

from factkeep import embedding
from factkeep.database import Row, Transaction
from factkeep.embedding import Vector
from factkeep.search import indexing, keywords, sources, spaces, upkeep, words
from factkeep.search.scope import Scope

# Long texts come up by one window and may then fall behind as a whole.
_SPARE_CANDIDATES = 4
_MOST_TERMS = 64  # taken evenly from a longer text


def nearest(
    tx: Transaction, scope: Scope, content: str, vectors: Callable[[], Sequence[Vector]], count: int
) -> list[tuple[Row, float | None]]:
    """The most alike memories and their similarities, best first. The vectors are asked for as late as can be.

    For a text that has none, they are the memories that share most of its words.
    """
    with sources.for_write(tx, scope, count + _SPARE_CANDIDATES) as (known, source):
        found: Sequence[tuple[int, float | None]]
        if not (windows := vectors()):
            found = [(key, None) for key in _by_keywords(tx, scope, source, content)]
        elif warning := upkeep.attend(tx, known):
            # Writing now could store a repeat of a memory that cannot be compared yet.
            raise upkeep.ReembeddingError(warning)
        else:
            found = _by_vectors(tx, source, windows)
        similarities = dict(found[:count])
        memories = source.memories(list(similarities)) if found else []
    return list(zip(memories, similarities.values(), strict=True))


def _by_vectors(tx: Transaction, source: sources.Source, vectors: Sequence[Vector]) -> list[tuple[int, float]]:
    # Many texts may share an opening or a signature, but few share both.
    ends = dict.fromkeys([vectors[0], vectors[-1]])
    found = {each.memory_key: each for end in ends for each in source.nearest(end)}.values()
    long = {each.text_key for each in found if each.parts > 1 or len(vectors) > 1}
    stored = indexing.vectors_of(tx, long) if long else {}
    whole = {text_key: embedding.similarity(vectors, theirs) or 0.0 for text_key, theirs in stored.items()}
    alike = [(each.memory_key, _rounded(whole.get(each.text_key, each.similarity))) for each in found]
    return sorted(alike, key=lambda pair: (-pair[1], -pair[0]))


def _by_keywords(tx: Transaction, scope: Scope, source: sources.Source, content: str) -> list[int]:
    terms = list(words.query_terms(content).items())
    sample = dict(terms[:: 1 + len(terms) // _MOST_TERMS])
    matches = keywords.of(spaces.for_searching(tx, scope.store_keys, sources.WRITE_BREADTH, sample), sample)
    return [each.memory_key for each in matches.holders(source)]


def _rounded(similarity: float) -> float:
    """Vectors are stored as float16: further digits are noise, and would put a text's twin at 0.99998."""
    return min(round(similarity, 4), 1.0)
