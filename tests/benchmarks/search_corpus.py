"""Any number of distinct chat-like memories, recombined from LoCoMo's sentences, with their vectors kept on disk."""

import hashlib
import random
import re
from pathlib import Path

from factkeep import database, embedding, ids
from factkeep.projects import quota
from factkeep.search import indexing
from factkeep.stores import lookup

CACHE = Path.home() / ".cache" / "factkeep" / "benchmarks"

_TEXTS = """
    INSERT INTO texts (store_key, hash, content)
    SELECT %(store_key)s, sha256(convert_to(content, 'UTF8')), content FROM unnest(%(texts)b::text[]) AS content
    RETURNING key, content
"""
_MEMORIES = "COPY memories (id, store_key, text_key, identifier, source, tags) FROM STDIN"


def texts(conversations, count):
    """A speaker and two random sentences each. A longer list begins with the shorter one."""
    turns = [turn.text.split(": ", 1) for conversation in conversations for turn in conversation.turns]
    speakers = sorted({speaker for speaker, _ in turns})
    sentences = sorted({each for _, said in turns for each in re.split(r"(?<=[.!?]) ", said) if 20 < len(each) < 160})
    chance = random.Random(7)
    made = {}
    while len(made) < count:
        made[f"{chance.choice(speakers)}: {' '.join(chance.sample(sentences, 2))}"] = None
    return list(made)


def vectors(texts):
    """One vector per text. Embedding 100,000 takes minutes, so it is done once."""
    embedder = embedding.current()
    path = CACHE / hashlib.sha256("\n".join([embedder.name, *texts]).encode()).hexdigest()[:16]
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            file.writelines(embedder.embed(text)[0] for text in texts)
        unfinished.rename(path)
    data, size = path.read_bytes(), 4 * embedder.dimensions
    return [data[start : start + size] for start in range(0, len(data), size)]


def fill(store_id, memories):
    """Load memories as a hydrate does, less the ledger. Each is a dict with `text` and `vector`,
    and any of `identifier`, `source` and `tags`.
    """
    with database.transaction() as tx:
        store = lookup.lock(tx, lookup.by_id(tx, store_id).key)
        texts = [memory["text"] for memory in memories]
        keys = {row["content"]: row["key"] for row in tx.rows(_TEXTS, store_key=store.key, texts=texts)}
        with tx.connection.cursor().copy(_MEMORIES) as copy:
            for memory in memories:
                labels = memory.get("identifier", ""), memory.get("source", ""), database.as_json(memory.get("tags"))
                copy.write_row((ids.new("mem"), store.key, keys[memory["text"]], *labels))
        indexing.add(tx, store.key, [(keys[each["text"]], each["text"], [each["vector"]]) for each in memories])
        quota.charge(tx, store.project_key, sum(len(text.encode()) for text in texts))
