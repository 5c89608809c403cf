"""How writes, hits and the ledger look, for the commands and the demo alike."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text

from factkeep.cli import output

if TYPE_CHECKING:
    from factkeep.client import Assertion, Client, Hit, Hits, Preview, Written

Item = TypeVar("Item")


def first(items: Iterable[Item], limit: int) -> tuple[list[Item], bool]:
    """Up to `limit` items, or all for 0, and whether there are more."""
    taken = list(itertools.islice(items, limit + 1 if limit else None))
    return (taken[:limit], len(taken) > limit) if limit else (taken, False)


def note_more(limit: int, more: bool) -> None:
    if more:
        output.note(output.dim(f"These are the newest {limit:,}. --limit 0 shows all."))


def written(client: "Client", write: "Written", indent: int = 0) -> None:
    about = {
        "kept": output.excerpt(write.content) if write.action == "skipped" else None,
        "replaces": _quoted(client, write.superseded_memory_id),
    }
    _decision(write, [output.state(write.action), write.id], about, indent)


def previewed(client: "Client", preview: "Preview") -> None:
    about = {"kept" if preview.action == "skipped" else "replaces": _quoted(client, preview.matched_memory_id)}
    _decision(preview, [output.state(preview.action), output.dim("(a dry run: nothing was stored)")], about, 0)


def _decision(
    decision: "Written | Preview", head: list[output.Cell], about: dict[str, Text | None], indent: int
) -> None:
    output.say(output.styled(" " * indent) + output.styled(head[0]), *head[1:])
    output.fields({"why": decision.reason, **about}, indent + 2)
    if decision.warning:
        output.warn(decision.warning)


def _quoted(client: "Client", memory_id: str | None) -> Text | None:
    from factkeep.client import ClientError

    if memory_id is None:
        return None
    try:
        return output.excerpt(client.get(memory_id).content) + output.dim(f" ({memory_id})")
    except ClientError:
        return output.styled(memory_id)  # the write stands, even for a key that may not read


def hits(found: "Hits", indent: int = 0) -> None:
    rows = [[f"{hit.score:.2f}", output.dim(hit.id), output.label(hit.identifier), _hit(hit)] for hit in found]
    output.table(["score", "id", "about", "memory"], rows, empty="Nothing was found.", indent=indent)


def _hit(hit: "Hit") -> output.Cell:
    if hit.explain is None:
        return output.excerpt(hit.content)
    parts = " + ".join(f"{name} {part:.2f}" for name, part in hit.explain.parts.items() if round(part, 2))
    terms = ", ".join(hit.explain.matched_terms)
    return output.stacked(output.excerpt(hit.content), output.dim(parts + (f"; matched {terms}" if terms else "")))


def ledger(assertions: Sequence["Assertion"], indent: int = 0) -> None:
    rows = [
        [
            output.dim(output.when(each.created_at)),
            output.state(each.outcome),
            output.stacked(
                output.excerpt(each.content), output.dim(each.reason), each.memory_id and output.dim(each.memory_id)
            ),
        ]
        for each in assertions
    ]
    output.table(["when", "outcome", "claim"], rows, empty="Nothing has been written.", indent=indent)
