"""Paging, and keeping an answer within Lambda's size limit."""

import json
from collections.abc import Iterable
from typing import Annotated, Generic, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from factkeep import limits
from factkeep.models import Model, omitted_when_unset

Item = TypeVar("Item", bound=BaseModel)


def wire_size(text: str) -> int:
    """What a piece of a body weighs once the runtime has escaped it into the function's result."""
    return len(json.dumps(text))


def fit(items: Iterable[Item]) -> tuple[list[Item], bool]:
    """The leading items that fit one answer, and whether any were left off."""
    kept: list[Item] = []
    size = 0
    for item in items:
        size += wire_size(item.model_dump_json())
        if size > limits.ANSWER_BYTES:
            return kept, True
        kept.append(item)
    return kept, False


class PageQuery(Model):
    limit: Annotated[int, Field(ge=1), AfterValidator(lambda limit: min(limit, limits.PAGE_ITEMS))] = Field(
        default=50, description="More than 100 counts as 100"
    )
    offset: int = Field(default=0, ge=0, lt=2**53)


class Page(Model, Generic[Item]):
    data: list[Item]
    total: int
    limit: int
    offset: int
    truncated: bool | None = omitted_when_unset("Set when the page was cut short for size: go on after its last item")

    @classmethod
    def of(cls, items: Iterable[Item], total: int, query: PageQuery) -> Self:
        data, truncated = fit(items)
        return cls(data=data, total=total, limit=query.limit, offset=query.offset, truncated=truncated or None)
