import sys

import pytest

from tests.benchmarks import handoff_memory as benchmark
from tests.unit.handoff.samples import ClaudeLog


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_a_100_mb_log_prepares_in_under_400_mb_and_its_brief_has_the_end(tmp_path):
    log = tmp_path / "log.jsonl"
    benchmark.write_log(ClaudeLog(), benchmark.SHAPES["typical"], log, 100_000_000)

    peak_mb, _, has_goal_and_end = benchmark.measure(log, "archive")
    log.unlink()

    assert peak_mb < 400
    assert has_goal_and_end
