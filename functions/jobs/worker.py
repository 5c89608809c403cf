"""The worker, which S3 invokes for each new file in `jobs/`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from factkeep import deadline
from factkeep.files import areas, events
from factkeep.jobs.worker import deliver


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    with deadline.within(context.get_remaining_time_in_millis() / 1000):
        for arrival in events.arrivals(event, areas.JOBS):
            deliver(arrival.path)
