"""Which memories a search may return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from factkeep.access import visibility
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.database import Query, load_queries
from factkeep.search import arrays
from factkeep.stores.models import Store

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
            "store_keys": arrays.of(self.store_keys),
            "identifier": self.identifier,
            "tags": Jsonb(self.tags) if self.tags else None,
            "tagged_store_keys": arrays.of(self.tagged_store_keys),
        }


def of_caller(caller: Caller, stores: Sequence[Store], identifier: str | None, tags: Mapping[str, str] | None) -> Scope:
    """What the caller may find in stores that it may search."""
    alike: list[tuple[sql.Composable, list[int]]] = []
    for store in stores:
        predicate = visibility.memories(caller, Action.SEARCH, store.resource)
        if not alike or alike[-1][0] != predicate:
            alike.append((predicate, []))
        alike[-1][1].append(store.key)
    cases = (SQL["in_stores"].format(keys=sql.Literal(keys), visible=predicate) for predicate, keys in alike)
    visible = alike[0][0] if len(alike) == 1 else sql.SQL(" OR ").join([sql.SQL("FALSE"), *cases])
    tagged = [store.key for store in stores if tags and tags.items() <= (store.tags or {}).items()]
    return Scope([store.key for store in stores], visible, identifier, tags or {}, tagged)
