"""The memories that a write is compared with."""

from collections.abc import Sequence

from psycopg import sql

from factkeep import embedding
from factkeep.database import Transaction
from factkeep.embedding import Vector
from factkeep.search import indexing, upkeep, words
from factkeep.search.candidates import Finder
from factkeep.search.scope import Scope

# Long texts come up by one window and may then fall behind as a whole.
_SPARE_CANDIDATES = 4
# A near-duplicate lies right beside its twin, which a narrower walk than search's finds.
_GRAPH_BREADTH = 40
_MOST_TERMS = 64  # taken evenly from a longer text


def nearest(
    tx: Transaction, store_key: int, identifier: str, vectors: Sequence[Vector], visible: sql.Composable, count: int
) -> list[tuple[int, float]]:
    """Keys and similarities of the most alike valid memories with this identifier, best first."""
    if not vectors:
        return []
    finder = Finder(tx, Scope([store_key], visible, identifier), count + _SPARE_CANDIDATES, _GRAPH_BREADTH)
    if warning := upkeep.attend(tx, finder.spaces):
        # Writing now could store a repeat of a memory that cannot be compared yet.
        raise upkeep.ReembeddingError(warning)
    # Many texts may share an opening or a signature, but few share both.
    ends = dict.fromkeys([vectors[0], vectors[-1]])
    found = {each.memory_key: each for end in ends for each in finder.nearest(end)}.values()
    long = {each.text_key for each in found if each.parts > 1 or len(vectors) > 1}
    stored = indexing.vectors_of(tx, long) if long else {}
    whole = {text_key: embedding.similarity(vectors, theirs) or 0.0 for text_key, theirs in stored.items()}
    alike = [(each.memory_key, _rounded(whole.get(each.text_key, each.similarity))) for each in found]
    return sorted(alike, key=lambda pair: (-pair[1], -pair[0]))[:count]


def by_keywords(
    tx: Transaction, store_key: int, identifier: str, content: str, visible: sql.Composable, count: int
) -> list[int]:
    """For a text without a vector: the keys of the valid memories with this identifier that share most of its words."""
    from factkeep.search import keywords  # it loads numpy

    terms = list(words.query_terms(content).items())
    sample = dict(terms[:: 1 + len(terms) // _MOST_TERMS])
    finder = Finder(tx, Scope([store_key], visible, identifier), count, _GRAPH_BREADTH)
    matches = keywords.read(tx, finder.spaces, sample)
    return [each.memory_key for each in matches.holders(finder)]


def _rounded(similarity: float) -> float:
    """Vectors are stored as float16: further digits are noise, and would put a text's twin at 0.99998."""
    return min(round(similarity, 4), 1.0)
