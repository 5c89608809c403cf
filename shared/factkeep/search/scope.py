"""Which memories a search may return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from factkeep.database import Query, load_queries

SQL = load_queries(__file__)


@dataclass(frozen=True)
class Scope:
    store_keys: Sequence[int]
    visible: sql.Composable  # the caller's policy, as a predicate on `m`
    identifier: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    tagged_store_keys: Sequence[int] = ()  # stores that carry `tags` themselves, which selects all their memories

    def apply(self, query: sql.SQL, **parts: sql.Composable) -> Query:
        """Fill the query's `{in_scope}` with the test of a memory `m`. It takes `parameters`."""
        return query.format(in_scope=SQL["in_scope"].format(visible=self.visible), **parts)

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            "identifier": self.identifier,
            "tags": Jsonb(self.tags) if self.tags else None,
            "tagged_store_keys": list(self.tagged_store_keys),
        }
