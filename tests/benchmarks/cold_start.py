"""The cold start of the built handlers, as a ratio to that of the libraries which any such function needs.

    make stack-build && python -m tests.benchmarks.cold_start [--rounds 7] [FUNCTION ...]

The baseline imports Powertools' logger, pydantic, psycopg and boto3, and makes one client. A function imports its
handler, makes the client that fetches its secret and, if it has the model, loads that and embeds a word. Each runs in
a new process that sees only the built folders. The two take turns, and the figure is the ratio of their least
processor times, since other work on the machine only ever adds to them. It fails if a function passes its limit.

For three routes it then gives the processor time of a whole first call under AWS's runtime client, from the start of
the process to the answer: the secret, the TLS login and the queries included.
"""

import argparse
import statistics
import subprocess
import sys

import psutil

from tests.stack.deployment import deployed
from tests.stack.lambdas import RUNTIME_PYTHON, environment_of
from tests.stack.templates import BUILD, Stack
from tests.support.api import Api

LIMIT, LIMIT_WITH_MODEL = 1.3, 2.0

BASELINE = """
from aws_lambda_powertools import Logger
from pydantic import BaseModel
import psycopg, boto3
boto3.client("secretsmanager")
"""
CLIENT = "from factkeep import vault; vault._client()"
MODEL = "from factkeep import embedding; embedding.current().embed('warm')"


def seconds(function, *statements):
    program = ["import time", "started = time.process_time()", *statements, "print(time.process_time() - started)"]
    return float(
        subprocess.check_output([RUNTIME_PYTHON, "-P", "-c", "\n".join(program)], env=environment_of(function))
    )


def measure(function, has_model, rounds):
    """The least seconds of the baseline and of the function."""
    start = [f"import {function.handler.rpartition('.')[0]}", CLIENT, *[MODEL] * has_model]
    pairs = [(seconds(function, BASELINE), seconds(function, *start)) for _ in range(rounds)]
    return map(min, zip(*pairs, strict=True))


def first_calls(rounds):
    """The least seconds that a new process uses up to its first answer."""
    with deployed() as deployment:
        api = Api(deployment.url, deployment.admin_key).new_project()
        calls = {
            "GET /api/v1/memories": lambda _: api.memories(),
            "POST /v1/add": lambda number: api.add(f"Locker {number} is free"),
            "POST /v1/search": lambda _: api.search("free lockers"),
        }
        for route, call in calls.items():
            times = []
            for number in range(rounds):
                deployment.lambdas.stop()
                call(number)
                used = psutil.Process(deployment.lambdas.started[0].process.pid).cpu_times()
                times.append(used.user + used.system)
            yield route, min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", help="their names in template.yaml; by default, every route's")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    stack = Stack()
    functions = stack.functions()
    ratios = {False: [], True: []}
    for name in options.functions or stack.routes().values():
        has_model = BUILD / "EmbedderLayer" in functions[name].folders
        baseline, ours = measure(functions[name], has_model, options.rounds)
        ratios[has_model].append(ratio := ours / baseline)
        print(
            f"{name:22} {ratio:.2f}  {ours * 1000:4.0f} ms / {baseline * 1000:.0f} ms{'  with the model' * has_model}"
        )
    failed = False
    for has_model, limit in ((False, LIMIT), (True, LIMIT_WITH_MODEL)):
        if found := ratios[has_model]:
            kind = "with the model" if has_model else "without the model"
            print(f"{len(found)} {kind}: median {statistics.median(found):.2f}, worst {max(found):.2f}, limit {limit}")
            failed |= max(found) > limit
    for route, used in first_calls(options.rounds):
        print(f"first call of {route}: {used * 1000:.0f} ms")
    sys.exit(failed)


if __name__ == "__main__":
    main()
