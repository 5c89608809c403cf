"""Judge an incoming text against stored ones."""

from collections.abc import Sequence

from factkeep.guard.verdict import Verdict


def compare(stored: str, incoming: str, similarity: float | None) -> Verdict:
    """Judge one pair. `similarity` is their cosine, or None when either text has no vector."""
    if stored.split() == incoming.split():
        return Verdict("same", "The text is the same.")
    return Verdict("distinct", "The texts say different things.")


def choose(incoming: str, candidates: Sequence[tuple[str, float | None]]) -> tuple[int | None, Verdict]:
    """Pick the candidate (nearest first) that the incoming text repeats or corrects, if any."""
    for index, (stored, similarity) in enumerate(candidates):
        verdict = compare(stored, incoming, similarity)
        if verdict.relation == "same":
            return index, verdict
    return None, Verdict("distinct", "No stored memory states this fact.")
