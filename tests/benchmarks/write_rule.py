"""What both write rules do with labelled pairs of facts, and the guarded decision's share of a write's time.

A pair file is JSON Lines with `first`, `second` and `label` (same, changed or distinct; distinct when absent).
Every text goes through the real handler, embedder and database.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from factkeep import guard
from factkeep.local import gateway, template
from factkeep.memories import rules
from tests.support import servers
from tests.support.api import Api

OWN_PAIRS = sorted(Path(__file__).with_name("pairs").glob("*.jsonl"))
RIGHT = {"same": "skipped", "changed": "superseded", "distinct": "created"}
LOST = {("changed", "skipped"), ("distinct", "skipped"), ("distinct", "superseded")}
TIMED_WRITES = 300


def read_pairs(path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [(row["first"], row["second"], row.get("label", "distinct")) for row in rows]


class Store:
    """A new store, written to through the warm handler. HTTP would only flatter the decision's share."""

    def __init__(self, api, rule):
        self.id = api.new_store(write_rule=rule)
        self.headers = {"authorization": f"Bearer {api.key}", "content-type": "application/json"}
        self.operation = next(each for each in template.operations() if str(each) == "POST /api/v1/memories")
        self.handler = template.load_handler(self.operation.handler_name)

    def write(self, content, identifier=""):
        body = json.dumps({"memory_store_id": self.id, "content": content, "identifier": identifier})
        answer = self.handler(gateway.event_for(self.operation, {}, "", self.headers, body.encode()), None)
        assert answer["statusCode"] in (200, 201), answer
        return json.loads(answer["body"])


def print_outcomes(api, path, show_misses):
    pairs = read_pairs(path)
    print(f"\n{path.name}: {len(pairs)} pairs\n\n| Rule | Label | Skipped | Superseded | Created | Lost |")
    print("|---|---|---|---|---|---|")
    misses = []
    for rule in ("cosine", "guarded"):
        store, counts = Store(api, rule), Counter()
        for number, (first, second, label) in enumerate(pairs):
            store.write(first, f"pair {number}")
            answer = store.write(second, f"pair {number}")
            counts[label, answer["action"]] += 1
            if rule == "guarded" and answer["action"] != RIGHT[label]:
                misses.append(f"{label}, but {answer['action']}: {first} | {second} | {answer['reason']}")
        for label in RIGHT:
            cells = [counts[label, action] for action in RIGHT.values()]
            lost = sum(counts[cell] for cell in LOST if cell[0] == label)
            if any(cells):
                print(f"| {rule} | {label} | {' | '.join(map(str, cells))} | {lost} |")
    if show_misses:
        print("", *misses, sep="\n")


def print_share(api, name, texts):
    """Both times come from the same writes, so load on the machine moves them together."""
    store, deciding, decide = Store(api, "guarded"), [], rules.decide

    def timed_decide(*arguments):
        start = time.perf_counter()
        decision = decide(*arguments)
        deciding.append(time.perf_counter() - start)
        return decision

    writing = []
    with mock.patch.object(rules, "decide", timed_decide):
        for text in dict.fromkeys(texts):
            start = time.perf_counter()
            store.write(text)
            writing.append(time.perf_counter() - start)
    decision, write = (sorted(times)[len(times) // 2] * 1000 for times in (deciding, writing))
    print(f"| {name} | {decision:.3f} | {write:.1f} | {decision / write:.1%} |")


def print_times(api, paths):
    print("\n| Texts, all in one store | Decision, median ms | Write, median ms | Share |\n|---|---|---|---|")
    for path in paths:
        print_share(api, path.name, [text for pair in read_pairs(path) for text in pair[:2]][:TIMED_WRITES])
    alike = [f"Order {10000 + n} was shipped to the depot on Monday" for n in range(TIMED_WRITES)]
    print_share(api, "Five look-alikes at every write", alike)
    opening = ("The boiler room log has one more entry. " * 2000)[: 64 * 1024 - 20]
    start = time.perf_counter()
    guard.compare(f"{opening} Key in the shed", f"{opening} Key in the barn", 1.0)
    print(f"\nTwo 64 KiB texts: {(time.perf_counter() - start) * 1000:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", type=Path, default=OWN_PAIRS, help="pair files; by default our own")
    parser.add_argument("--misses", action="store_true", help="list the pairs that the guarded rule got wrong")
    arguments = parser.parse_args()
    with servers.in_process() as server:
        api = Api(server.url, server.admin_key).new_project()
        for path in arguments.pairs:
            print_outcomes(api, path, arguments.misses)
        print_times(api, arguments.pairs)


if __name__ == "__main__":
    main()
