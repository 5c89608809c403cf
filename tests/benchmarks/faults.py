"""Sixteen clients call `factkeep serve` while it and Postgres are killed, and S3 and the embedder fail.

    python -m tests.benchmarks.faults [--calls 20000] [--faults 40] [--seed 1]

Afterwards every acknowledged write must be there once, the ledger and the quota must add up, and no call may have
failed but with 503 or a dropped connection. It prints its counts as JSON, and fails if it found a problem.
"""

import argparse
import itertools
import json
import logging
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import boto3
import psutil
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

from factkeep.local import postgres
from tests.benchmarks.fault_clients import Client, problems_in_tables
from tests.stack.services import moto_application, titan_answer
from tests.support.api import Api, ok
from tests.support.servers import ServeProcess, reachable_folder

CLIENTS = 16
SETTINGS = {"FACTKEEP_BUCKET": "factkeep", "FACTKEEP_EMBEDDER": "bedrock"}
OUTAGE_SECONDS = 1.5
STALL_SECONDS = 120


class FlakyAws:
    """moto's S3 and a stand-in for Bedrock, whose vectors are unrelated for any two texts. Either can be failing."""

    def __init__(self, seed):
        self.failing = set()
        self._random = random.Random(seed)
        self._moto = moto_application()
        self._titan = Request.application(lambda request: titan_answer(request.get_data()))
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.url = f"http://127.0.0.1:{server.port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def _answer(self, environ, start_response):
        service = "embedder" if environ["PATH_INFO"].startswith("/model/") else "s3"
        application = self._titan if service == "embedder" else self._moto
        if service in self.failing:
            if self._random.random() < 0.5:  # the work is done, and only its answer is lost
                Response.from_app(application, environ, buffered=True)
            application = Response(status=self._random.choice([500, 503]))
        return application(environ, start_response)


class Faults:
    def __init__(self, data, aws):
        self._data = data
        self._aws = aws
        self.server = ServeProcess(data, **SETTINGS)
        self.kinds = [self.kill_postgres, self.fail_s3, self.kill_server, self.fail_embedder]

    def kill_server(self):
        self.server.stop(signal.SIGKILL)
        self.server = ServeProcess(self._data, "--port", str(urlsplit(self.server.url).port), **SETTINGS)

    def kill_postgres(self):
        """`serve` starts it again."""
        lock_file = self._data / "postgres/postmaster.pid"
        postmaster = psutil.Process(int(lock_file.read_text().split()[0]))
        assert postmaster.ppid() == self.server.process.pid
        for process in [postmaster, *postmaster.children()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(OUTAGE_SECONDS)

    def fail_s3(self):
        self._fail("s3", OUTAGE_SECONDS * 2)

    def fail_embedder(self):
        self._fail("embedder", OUTAGE_SECONDS * 4)  # longer than its own retries

    def _fail(self, service, seconds):
        self._aws.failing.add(service)
        time.sleep(seconds)
        self._aws.failing.clear()


def run_clients(clients, faults, calls, fault_count):
    """Spread the faults evenly over `calls` successful calls, and count them by kind."""

    def wait_for_successes(more):
        def successes():
            return sum(client.successes for client in clients)

        goal, give_up_at = successes() + more, time.monotonic() + STALL_SECONDS
        while successes() < goal:
            assert time.monotonic() < give_up_at, "the service did not recover"
            time.sleep(0.02)

    stop, caused = threading.Event(), Counter()
    between_faults = -(-calls // (fault_count + 1))
    with ThreadPoolExecutor(len(clients)) as pool:
        running = [pool.submit(client.run, stop) for client in clients]
        try:
            for fault in itertools.islice(itertools.cycle(faults.kinds), fault_count):
                wait_for_successes(between_faults)
                fault()
                caused[fault.__name__] += 1
            wait_for_successes(between_faults)
        finally:
            stop.set()
            for client in running:
                client.result()
    return caused


def finish_jobs(api, job_ids):
    """Wait for the jobs that clients were promised. Resume those that gave up in an outage, and count them."""
    resumed, give_up_at = 0, time.monotonic() + STALL_SECONDS
    for job_id in job_ids:
        while (job := ok(api.get(f"/api/v1/jobs/{job_id}")))["state"] != "succeeded":
            assert time.monotonic() < give_up_at, f"a job did not finish: {job}"
            if job["state"] == "failed":
                ok(api.post(f"/api/v1/jobs/{job_id}/resume"))
                resumed += 1
            time.sleep(0.2)
    return resumed


def run(calls, fault_count, seed):
    aws = FlakyAws(seed)
    os.environ.update(
        AWS_ENDPOINT_URL=aws.url,
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        POWERTOOLS_LOG_LEVEL="CRITICAL",
    )
    boto3.client("s3").create_bucket(Bucket=SETTINGS["FACTKEEP_BUCKET"])
    with reachable_folder() as folder:
        faults = Faults(folder / "data", aws)
        try:
            api = Api(faults.server.url, faults.server.admin_key).new_project(storage_bytes_limit=10**9)
            stores = [api.store_id, api.new_store(write_rule="cosine")]
            clients = [Client(api, stores, number, seed) for number in range(CLIENTS)]
            caused = run_clients(clients, faults, calls, fault_count)
            resumed = finish_jobs(api, [job_id for client in clients for job_id in client.job_ids])
        finally:
            faults.server.stop()
        with postgres.running(folder / "data") as url:
            os.environ["FACTKEEP_DATABASE_URL"] = url
            problems = problems_in_tables(clients, api.project_id)
    return {
        "calls": sum((client.outcomes for client in clients), Counter()),
        "faults": caused,
        "acknowledged_facts": sum(fact.least > 0 for client in clients for fact in client.facts.values()),
        "jobs_resumed": resumed,
        "problems": [problem for client in clients for problem in client.problems] + problems,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000, help="the least number of calls that must succeed")
    parser.add_argument("--faults", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    report = run(options.calls, options.faults, options.seed)
    print(json.dumps(report, indent=2))
    sys.exit(bool(report["problems"]))


if __name__ == "__main__":
    main()
