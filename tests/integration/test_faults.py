"""The short form of tests/benchmarks/faults.py: each kind of fault once."""

import json
import subprocess
import sys

from tests.support.servers import CHECKOUT, users_environment


def test_no_acknowledged_write_is_lost_or_doubled_while_everything_fails_in_turn():
    command = [sys.executable, "-m", "tests.benchmarks.faults", "--calls", "500", "--faults", "4"]
    run = subprocess.run(command, cwd=CHECKOUT, env=users_environment(), capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    report = json.loads(run.stdout)
    assert len(report["faults"]) == 4
    assert report["calls"].keys() == {"2xx", "503", "dropped"}
    assert report["acknowledged_facts"] > 100
