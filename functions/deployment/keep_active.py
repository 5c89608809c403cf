"""Calls every route once, on a timer. Lambda deactivates a VPC function after 14 idle days, and fails its next call.

The calls carry no credential, so they are refused before they can change anything or wake the database.
"""

import json
import re
import urllib.error
import urllib.request
from typing import Any


def handler(event: dict[str, Any], context: object) -> dict[str, int]:
    """The status that each route answered with."""
    with urllib.request.urlopen(f"{event['url']}/openapi.json", timeout=30) as answer:
        paths = json.load(answer)["paths"]
    return {
        f"{method.upper()} {path}": _call(method.upper(), event["url"] + re.sub(r"\{\w+\}", "none", path))
        for path, operations in paths.items()
        for method in operations
    }


def _call(method: str, url: str) -> int:
    try:
        with urllib.request.urlopen(urllib.request.Request(url, method=method), timeout=35) as answer:
            return int(answer.status)
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code
