"""Hydrate and snapshot through `factkeep serve`, against HotMem in the same run: time, and the server's peak memory.

python -m tests.benchmarks.swap_speed [--records 100000] [--ten-times]

Each side loads vectors that bear its own embedder's name. They are random, which costs a load the same as real ones.
Linux only.
"""

import argparse
import base64
import itertools
import json
import random
import re
import string
import subprocess
import sys
import time
from pathlib import Path

import numpy

from factkeep import embedding
from tests.support import servers
from tests.support.api import Api, ok

MOST_TIME_OF_HOTMEMS = 1.5
MOST_PEAK_MB = 400
MOST_GROWTH = 1.2

HOTMEM = """
import sys, time
from hotmem import snapshot
from hotmem.db import MemoryDB
database = MemoryDB(sys.argv[1] + "/hotmem.sqlite")
started = time.perf_counter()
result = snapshot.hydrate(database, sys.argv[1] + "/hotmem.jsonl")
assert result.embedding_reused == result.loaded == int(sys.argv[2]), result
hydrated = time.perf_counter()
snapshot.snapshot(database, sys.argv[1] + "/hotmem-out.jsonl")
print(hydrated - started, time.perf_counter() - hydrated)
"""


def records(count):
    """Sentences of 8 to 24 made-up words, whose frequencies fall off as those of real words do."""
    chance = random.Random(5)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        yield {
            "id": f"{chance.getrandbits(128):032x}",
            "identifier": f"user-{number % 100}",
            "fact_text": " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 24))),
            "source": f"session-{number // 50}",
            "metadata_json": json.dumps({"turn": number}),
            "created_at": "2026-01-01T00:00:00Z",
        }


def write_file(path, count, model, dimensions):
    """It returns the last record's text."""
    chance = numpy.random.default_rng(5)
    with path.open("w") as file:
        for record in records(count):
            vector = chance.standard_normal(dimensions)
            encoded = base64.b64encode((vector / numpy.linalg.norm(vector)).astype("<f4").tobytes()).decode()
            print(
                json.dumps(record | {"embedding_model": model, "embedding_dim": len(vector), "embedding_b64": encoded}),
                file=file,
            )
    return record["fact_text"]


def time_hotmem(folder, count):
    write_file(folder / "hotmem.jsonl", count, "hotmem-hash-v1", 64)
    command = [sys.executable, "-c", HOTMEM, folder, str(count)]
    return map(float, subprocess.run(command, check=True, capture_output=True).stdout.split()[-2:])


def run_on_fresh_server(folder, route, path, query=None):
    """The result, the seconds until it was there (and found by the query), and the server's peak megabytes."""
    with servers.ServeProcess(folder / "data", "--files", folder / "files", FACTKEEP_VECTOR_INDEX="off") as server:
        api = Api(server.url, server.admin_key)
        started = time.perf_counter()
        job_id = ok(api.post(route, json={"path": path, "background": True}), 202)["job_id"]
        while (job := ok(api.get(f"/api/v1/jobs/{job_id}")))["state"] != "succeeded":
            assert not job["error"], job
            time.sleep(0.5)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]
        if query:
            assert query in [hit["content"] for hit in api.search(query, top_k=20)]
        seconds = time.perf_counter() - started
    return job["result"], seconds, int(peak) / 1024


def measure_factkeep(count):
    """Seconds and peak megabytes, of the hydrate and of the snapshot."""
    embedder = embedding.current()
    with servers.reachable_folder() as folder:
        (folder / "files").mkdir()
        last_text = write_file(folder / "files/in.jsonl", count, embedder.name, embedder.dimensions)
        loaded, *hydrate = run_on_fresh_server(folder, "/v1/hydrate", "in.jsonl", last_text)
        written, *snapshot = run_on_fresh_server(folder, "/v1/snapshot", "in.jsonl")
    assert loaded["embedding_reused"] == written["exported"] == count
    for name, (seconds, peak) in (("hydrate", hydrate), ("snapshot", snapshot)):
        print(f"Factkeep {name:8} {count:>9,} records {seconds:6.1f} s {peak:5.0f} MB", flush=True)
    return hydrate, snapshot


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--ten-times", action="store_true", help="also measure memory at ten times the records")
    options = parser.parse_args()

    with servers.reachable_folder() as folder:
        theirs = dict(zip(("hydrate", "snapshot"), time_hotmem(folder, options.records), strict=True))
    for name, seconds in theirs.items():
        print(f"HotMem   {name:8} {options.records:>9,} records {seconds:6.1f} s", flush=True)
    ours = measure_factkeep(options.records)
    figures = [
        ("hydrate time against HotMem's", ours[0][0] / theirs["hydrate"], MOST_TIME_OF_HOTMEMS),
        ("peak MB", max(peak for _, peak in ours), MOST_PEAK_MB),
    ]
    if options.ten_times:
        larger = measure_factkeep(10 * options.records)
        growth = max(after / before for (_, before), (_, after) in zip(ours, larger, strict=True))
        figures.append(("peak memory at ten times the records", growth, MOST_GROWTH))
    for name, figure, most in figures:
        print(f"{name}: {figure:.2f} (at most {most})")
    return 0 if all(figure <= most for _, figure, most in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
