"""One search, for both APIs: gather candidates by vector and by keyword, score them exactly, return the best."""

import functools
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from factkeep import database, embedding, logs
from factkeep.database import Row, Transaction
from factkeep.embedding import Vector
from factkeep.errors import EmbedderUnavailableError
from factkeep.search import pool, ranking, sources, upkeep, words
from factkeep.search.candidates import Candidate
from factkeep.search.keywords import Keywords
from factkeep.search.mirror.following import Mirror
from factkeep.search.mirror.source import OutrunError
from factkeep.search.models import Explanation, Search
from factkeep.search.ranking import Floats
from factkeep.search.scope import Scope

WEIGHTS = ranking.Weights()
# From each of the two lists, the better half with their neighbours. Three times as many find no more.
_LEAST_CANDIDATES = 20
_EMBEDDING_SECONDS = 10


class Query:
    """A query's text. It is embedded in the background while its words are looked up."""

    def __init__(self, request: Search) -> None:
        self._windows = request.embedded()
        self.terms = words.query_terms(request.query or "")
        self._outcome: tuple[Vector | None, str | None] | None = None

    def vector(self) -> tuple[Vector | None, str | None]:
        """None if the model cannot read the text or has failed, and in that case a sentence that says so."""
        self._outcome = self._outcome or self._awaited()  # a search that begins again must not wait again
        return self._outcome

    def _awaited(self) -> tuple[Vector | None, str | None]:
        try:
            windows = self._windows.result(_EMBEDDING_SECONDS)
        except (EmbedderUnavailableError, TimeoutError) as error:
            logs.failure("search.degraded", error)
            logs.count("SearchesDegraded")
            return None, "The embedder is unavailable, so these results come from keywords alone."
        if len(windows) > 1:
            return embedding.pack(np.sum([np.frombuffer(each, "<f4") for each in windows], axis=0).tolist()), None
        return next(iter(windows), None), None


@dataclass(frozen=True)
class Options:
    count: int
    min_similarity: float | None = None
    rrf_k: int | None = None  # score by the two lists' ranks alone
    half_life_days: float | None = None
    fill: bool = False  # when too few memories match at all, add the most important of the others
    explain: bool = False

    @property
    def candidates(self) -> int:
        """How many each of the two lists gives."""
        return self.count if self.rrf_k else max(self.count, _LEAST_CANDIDATES)


@dataclass(frozen=True)
class Hit:
    memory: Row
    score: float
    ranks: dict[str, int]  # its place in the "vector" and "lexical" lists, where it has one
    similarity: float | None
    explanation: Explanation | None


class Found(NamedTuple):
    hits: list[Hit]
    degraded: str | None


def search(scope: Scope, query: Query, options: Options) -> Found:
    if mirror := sources.ready_mirror(scope):
        with suppress(OutrunError):
            return database.glance(lambda tx: _at_a_glance(tx, mirror, scope, query, options))
    with database.reading() as tx:
        return in_transaction(tx, scope, query, options)


def in_transaction(tx: Transaction, scope: Scope, query: Query, options: Options) -> Found:
    """`tx` must see one moment throughout, as `database.reading` does."""
    with sources.in_transaction(tx, scope, query.terms, options.candidates) as ground:
        return _ranked(tx, ground, query, options)


def _at_a_glance(tx: Transaction, mirror: Mirror, scope: Scope, query: Query, options: Options) -> Found:
    with sources.at_a_glance(tx, mirror, scope, query.terms, options.candidates) as ground:
        return _ranked(tx, ground, query, options)


def _ranked(tx: Transaction, ground: sources.Ground, query: Query, options: Options) -> Found:
    known, matches, source = ground
    outdated = upkeep.attend(tx, known)
    background = pool.background([space for space in known if space.active])
    lexical = matches.holders(source)
    vector, failure = query.vector()
    floor = options.min_similarity
    near = [each for each in (source.nearest(vector) if vector else []) if floor is None or each.similarity >= floor]
    ranks = {"vector": _ranks(near), "lexical": _ranks(lexical)}
    seeds = {*ranks["vector"], *ranks["lexical"]}
    if options.fill and len(seeds) < options.count and floor is None and failure is None:
        seeds.update(each.memory_key for each in source.most_important())

    leaders = 0 if options.rrf_k else options.candidates // 2
    members = source.members(seeds, {each.memory_key for each in near[:leaders] + lexical[:leaders]}, vector)
    if members is None:
        return Found([], failure or outdated)
    scored = _Scored(members, matches, vector, background, ranks, options)
    best = scored.best(seeds)
    memories = source.memories(members.memory_keys[best].tolist())
    return Found([scored.hit(at, memory) for at, memory in zip(best, memories, strict=True)], failure or outdated)


def _ranks(candidates: list[Candidate]) -> dict[int, int]:
    return {candidate.memory_key: rank for rank, candidate in enumerate(candidates, 1)}


class _Scored:
    def __init__(
        self,
        members: pool.Members,
        matches: Keywords,
        vector: Vector | None,
        background: ranking.Background,
        ranks: dict[str, dict[int, int]],
        options: Options,
    ) -> None:
        self._keys = members.memory_keys
        self._words = matches.words
        self._ranks = ranks
        self._options = options
        self._term_weights = matches.weights(members.text_keys)
        self._cosines: Floats = np.full(len(self._keys), np.nan)
        point = np.frombuffer(vector, "<f4") if vector else None
        if point is not None:
            self._cosines = np.where(members.pool.readable, np.vecdot(members.pool.vectors, point), np.nan).clip(-1, 1)
        if options.rrf_k:
            self._parts = {"vector": self._fused("vector"), "keywords": self._fused("lexical")}
        else:
            fingerprints = np.array(matches.fingerprints, np.int64)
            question = ranking.Question(point, self._term_weights, matches.rarities, fingerprints)
            self._parts = ranking.parts(members.pool, question, background, WEIGHTS)
        if options.half_life_days:
            with np.errstate(over="ignore"):
                kept = np.exp2(-members.ages_in_days.clip(0) / options.half_life_days)
            self._parts = {name: part * kept for name, part in self._parts.items()}
        self._scores: Floats = functools.reduce(np.add, self._parts.values())

    def best(self, seeds: set[int]) -> list[int]:
        """Positions in the pool, best first. A neighbour needs a reason of its own to be among them."""
        eligible = np.array([key in seeds for key in self._keys.tolist()])
        if not self._options.rrf_k:
            floor = self._options.min_similarity
            eligible |= self._term_weights.any(axis=0) | (self._cosines >= (-1 if floor is None else floor))
        order = np.lexsort((self._keys, np.fmax(self._cosines, -1), self._scores))[::-1]
        best: list[int] = order[eligible[order]][: self._options.count].tolist()
        return best

    def hit(self, at: int, memory: Row) -> Hit:
        cosine = float(self._cosines[at])
        similarity = None if math.isnan(cosine) else round(cosine, 4)
        ranks = {name: ranks[memory["key"]] for name, ranks in self._ranks.items() if memory["key"] in ranks}
        explanation = self._explanation(at, similarity) if self._options.explain else None
        return Hit(memory, float(self._scores[at]), ranks, similarity, explanation)

    def _explanation(self, at: int, similarity: float | None) -> Explanation:
        weights = self._term_weights[:, at].tolist()
        return Explanation(
            similarity=similarity,
            bm25=round(sum(weights), 4),
            matched_terms=[word for word, weight in zip(self._words, weights, strict=True) if weight],
            parts={name: round(float(part[at]), 4) for name, part in self._parts.items()},
        )

    def _fused(self, name: str) -> Floats:
        ranks, k = self._ranks[name], self._options.rrf_k or 0
        return np.array([1 / (k + ranks[key]) if key in ranks else 0.0 for key in self._keys.tolist()])
