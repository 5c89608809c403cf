"""Comparing a mirror's answers with the database's."""

import itertools
import random
from unittest import mock

import pytest

from factkeep import embedding
from factkeep.search import sources
from tests.benchmarks.search_corpus import fill
from tests.support import tables
from tests.support.api import ok
from tests.support.embedders import ScriptedEmbedder

WORDS = ["tea", "bee", "fox", "hen", "oak", "elm", "ash", "ivy"]


class Windowed(ScriptedEmbedder):
    """A bar starts another window, and a text with a tilde cannot be read."""

    def embed(self, text):
        return [] if "~" in text else [ScriptedEmbedder.embed(self, part)[0] for part in text.split("|")]


def in_database(call, *given, **named):
    with mock.patch.object(sources, "_may_mirror", return_value=False):
        return call(*given, **named)


def text_number(number):
    return f"{WORDS[number % len(WORDS)]} {number}"


def stock(api, count, store_id=None, **labels):
    texts = [text_number(number) for number in range(count)]
    embed = embedding.current().embed
    fill(store_id or api.store_id, [{"text": text, "vector": embed(text)[0], **labels} for text in texts])


def ranked(api, query, **fields):
    """Each hit with its score apart, since the two sources may round it differently."""
    hits = ok(api.post("/api/v1/knowledge/search", json={"query": query, "explain": True, **fields}))["results"]
    return [(hit | {"score": 0}, pytest.approx(hit["score"], rel=1e-4)) for hit in hits]


def assert_alike(api, query, **fields):
    mirrored, stored = ranked(api, query, **fields), in_database(ranked, api, query, **fields)
    assert [(hit, score.expected) for hit, score in mirrored] == stored


class Changes:
    """Every way in which a memory can change, at random."""

    def __init__(self, api, seed):
        self.api, self.chance, self.numbers = api, random.Random(seed), itertools.count()

    def text(self):
        choose = self.chance.choice
        opening, ending = choose(["", "Ana: "]), choose(["", "", "?", " ~", f"|ivy {next(self.numbers)}|oak"])
        return f"{opening}{choose(WORDS)} {choose(WORDS)} {next(self.numbers)}{ending}"

    def labels(self):
        choose = self.chance.choice
        tags = choose([{}, {"team": "é"}, {"team": "é", "floor": "2"}, {"team": "b"}])
        return {"source": choose(["", "chat"]), "importance": self.chance.random(), "tags": tags}

    def make_one(self):
        api, valid = self.api, self.api.memories()
        if len(valid) < 30:
            return api.add(self.text(), self.chance.choice(["ana", ""]), **self.labels())
        memory = self.chance.choice(valid)
        path = f"/api/v1/memories/{memory['id']}"
        changes = [
            lambda: api.add(memory["content"], memory["identifier"], **self.labels()),
            lambda: api.add(memory["content"], "ben", **self.labels()),
            lambda: api.add(self.text(), "ana", resolve=True, ttl_seconds=1000),
            lambda: api.write(self.text(), supersedes=memory["id"]),
            lambda: ok(api.put(path, json={"content": self.text()})),
            lambda: ok(api.put(path, json={"tags": self.labels()["tags"]})),
            lambda: ok(api.post(f"{path}/retract")),
            lambda: ok(api.delete(path)),
            lambda: tables.expire(memory["id"]),
        ]
        return self.chance.choice(changes)()
