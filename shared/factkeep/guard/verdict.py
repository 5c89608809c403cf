"""What the guarded rule concludes about two texts."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["same", "changed", "distinct"]


@dataclass(frozen=True)
class Verdict:
    """`reason` names the kind of difference and never quotes a text: the ledger keeps it after an erasure."""

    relation: Relation
    reason: str
