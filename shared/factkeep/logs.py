"""Structured logs and metrics. Neither may ever hold memory text or a credential."""

import traceback
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

logger = Logger(service="factkeep")


def failure(event: str, error: BaseException, **fields: Any) -> None:
    """Log an error by its kinds and places. Its message stays out, because a library's may quote the input."""
    causes = []
    cause: BaseException | None = error
    while cause is not None:
        frames = [
            f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(cause.__traceback__)
        ]
        causes.append({"type": type(cause).__qualname__, "sqlstate": getattr(cause, "sqlstate", None), "at": frames})
        cause = cause.__cause__
    logger.error(event, causes=causes, **fields)


def count(name: str) -> None:
    """Add one to a CloudWatch metric."""
    metrics = EphemeralMetrics(namespace="Factkeep")
    metrics.add_metric(name, MetricUnit.Count, 1)
    metrics.flush_metrics()
