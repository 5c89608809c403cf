"""S3 invokes this for each new file in `inbox/`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from factkeep import deadline
from factkeep.files import areas, events
from factkeep.swap import inbox


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    with deadline.within(context.get_remaining_time_in_millis() / 1000):
        for arrival in events.arrivals(event, areas.INBOX):
            inbox.receive(arrival)
