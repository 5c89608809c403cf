"""What both write rules do with labelled pairs of facts, and the guarded decision's share of a write's time.

A pair file is JSON Lines with `first`, `second` and `label` (same, changed or distinct; distinct when absent).
Every text goes through the real handler, embedder and database.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from functools import partial
from pathlib import Path
from unittest import mock

from factkeep import guard
from factkeep.memories import rules
from tests.benchmarks import search_rig

OWN_PAIRS = sorted(Path(__file__).with_name("pairs").glob("*.jsonl"))
RIGHT = {"same": "skipped", "changed": "superseded", "distinct": "created"}
LOST = {("changed", "skipped"), ("distinct", "skipped"), ("distinct", "superseded")}
TIMED_WRITES = 300


def read_pairs(path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [(row["first"], row["second"], row.get("label", "distinct")) for row in rows]


def writer(handlers, rule):
    """Writes to a new store through the warm handler. HTTP would only flatter the decision's share."""
    return partial(handlers, "POST /api/v1/memories", memory_store_id=handlers.new_store(rule))


def outcomes(handlers, path, show_misses):
    pairs = read_pairs(path)
    yield f"\n{path.name}: {len(pairs)} pairs\n\n| Rule | Label | Skipped | Superseded | Created | Lost |"
    yield "|---|---|---|---|---|---|"
    misses = []
    for rule in ("cosine", "guarded"):
        write, counts = writer(handlers, rule), Counter()
        for number, (first, second, label) in enumerate(pairs):
            write(content=first, identifier=f"pair {number}")
            answer = write(content=second, identifier=f"pair {number}")
            counts[label, answer["action"]] += 1
            if rule == "guarded" and answer["action"] != RIGHT[label]:
                misses.append(f"{label}, but {answer['action']}: {first} | {second} | {answer['reason']}")
        for label in RIGHT:
            cells = [counts[label, action] for action in RIGHT.values()]
            lost = sum(counts[cell] for cell in LOST if cell[0] == label)
            if any(cells):
                yield f"| {rule} | {label} | {' | '.join(map(str, cells))} | {lost} |"
    if show_misses:
        yield from ["", *misses]


def conversation(handlers, path):
    """A LoCoMo conversation's observations and events, in one store. Nothing labels them: read what is listed."""
    write, texts = writer(handlers, "guarded"), {}
    notes = [
        note if isinstance(note, str) else note[0]
        for name, session in json.loads(path.read_text(encoding="utf-8")).items()
        if name.endswith("_observation") or name.startswith("events_")
        for notes in session.values()
        if isinstance(notes, list)
        for note in notes
        if note
    ]
    yield f"\n{path.name}: {len(notes)} sentences"
    for note in notes:
        answer = write(content=note)
        texts.setdefault(answer["id"], note)
        if answer["action"] != "created":
            yield f"{answer['action']}: {texts[answer.get('superseded_memory_id') or answer['id']]} | {note}"


def share(handlers, name, texts):
    """Both times come from the same writes, so load on the machine moves them together."""
    write, deciding, decide = writer(handlers, "guarded"), [], rules.decide

    def timed_decide(*arguments):
        start = time.perf_counter()
        decision = decide(*arguments)
        deciding.append(time.perf_counter() - start)
        return decision

    writing = []
    with mock.patch.object(rules, "decide", timed_decide):
        for text in dict.fromkeys(texts):
            start = time.perf_counter()
            write(content=text)
            writing.append(time.perf_counter() - start)
    decision, whole = (statistics.median(spans) * 1000 for spans in (deciding, writing))
    return f"| {name} | {decision:.3f} | {whole:.1f} | {decision / whole:.1%} |"


def times(handlers, paths):
    yield "\n| Texts, all in one store | Decision, median ms | Write, median ms | Share |\n|---|---|---|---|"
    for path in paths:
        yield share(handlers, path.name, [text for pair in read_pairs(path) for text in pair[:2]][:TIMED_WRITES])
    alike = [f"Order {10000 + n} was shipped to the depot on Monday" for n in range(TIMED_WRITES)]
    yield share(handlers, "Five look-alikes at every write", alike)
    opening = ("The boiler room log has one more entry. " * 2000)[: 64 * 1024 - 20]
    start = time.perf_counter()
    guard.compare(f"{opening} Key in the shed", f"{opening} Key in the barn", 1.0)
    yield f"\nTwo 64 KiB texts: {(time.perf_counter() - start) * 1000:.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", type=Path, default=OWN_PAIRS, help="pair files; by default our own")
    parser.add_argument("--misses", action="store_true", help="list the pairs that the guarded rule got wrong")
    parser.add_argument("--locomo", nargs="+", type=Path, default=[], help="list what these skip and supersede")
    arguments = parser.parse_args()
    with search_rig.running() as (handlers, _):
        report = [line for path in arguments.pairs for line in outcomes(handlers, path, arguments.misses)]
        report += [line for path in arguments.locomo for line in conversation(handlers, path)]
        report += times(handlers, arguments.pairs)
    print(*report, sep="\n")


if __name__ == "__main__":
    main()
