"""Judge an incoming text against stored ones: the cheap checks first, then the grammar."""

from collections.abc import Sequence
from functools import lru_cache

from factkeep.guard import corrections
from factkeep.guard.repeats import repeats
from factkeep.guard.statement import Statement
from factkeep.guard.verdict import Verdict

# Below this cosine two texts are not worth parsing.
MIN_SIMILARITY = 0.4
# A longer text is a document, not one fact: only an equal text repeats it, and none corrects it.
MAX_CHARACTERS = 600

EQUAL = Verdict("same", "The text is already stored.")
UNRELATED = Verdict("distinct", "No stored memory states this fact.")
LONG = Verdict("distinct", "The texts are long and not equal, so both are kept.")
MANY_VALUED = Verdict("distinct", "Several values are already stored for this property, so this one joins them.")

# One write compares one incoming text many times.
_parse_incoming = lru_cache(maxsize=1)(Statement.of)


def compare(stored: str, incoming: str, similarity: float | None) -> Verdict:
    """Judge one pair. `similarity` is their cosine, or None when either text has no vector."""
    if stored == incoming:
        return EQUAL
    if similarity is not None and similarity < MIN_SIMILARITY:
        return UNRELATED
    if stored.split() == incoming.split():
        return EQUAL
    if max(len(stored), len(incoming)) > MAX_CHARACTERS:
        return LONG
    old, new = Statement.of(stored), _parse_incoming(incoming)
    if not old.tokens or not new.tokens:
        return UNRELATED
    if reason := repeats(old, new):
        return Verdict("same", reason)
    return corrections.judge(old, new)


def choose(incoming: str, candidates: Sequence[tuple[str, float | None]]) -> tuple[int | None, Verdict]:
    """The candidate that the incoming text repeats or corrects, if any. Candidates come nearest first."""
    verdicts: list[Verdict] = []
    for index, (stored, similarity) in enumerate(candidates):
        verdict = compare(stored, incoming, similarity)
        if verdict.relation == "same":
            return index, verdict
        verdicts.append(verdict)
    changed = [index for index, verdict in enumerate(verdicts) if verdict.relation == "changed"]
    if not changed:
        return None, verdicts[0] if verdicts else UNRELATED
    # A direct contradiction stands whatever else is stored. Several old values show that the property holds several.
    contradicted = [index for index in changed if verdicts[index] in (corrections.NEGATED, corrections.REVERSED)]
    if contradicted or len(changed) == 1:
        index = (contradicted or changed)[0]
        return index, verdicts[index]
    return None, MANY_VALUED
