"""What the guarded rule concludes about two texts."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["same", "changed", "distinct"]


@dataclass(frozen=True)
class Verdict:
    """`reason` names the kind of difference and never quotes a text: the ledger keeps it after an erasure."""

    relation: Relation
    reason: str


EQUAL = Verdict("same", "The text is already stored.")
RESPELLED = Verdict("same", "The same fact: only spelling, punctuation or the way a value is written differs.")
REWORDED = Verdict("same", "The same fact in other words.")
REORDERED = Verdict("same", "The same fact with its parts in another order.")

NEGATED = Verdict("changed", "One text negates the other.")
OPPOSITE = Verdict("changed", "The same subject is in the opposite state.")
REVERSED = Verdict("changed", "The preference is reversed.")
NEW_AMOUNT = Verdict("changed", "The same subject has a new amount.")
NEW_TIME = Verdict("changed", "The same event has a new time or date.")
NEW_THRESHOLD = Verdict("changed", "The same rule has a new threshold.")
NEW_VALUE = Verdict("changed", "A property that holds one value has a new one.")

UNRELATED = Verdict("distinct", "No stored memory states this fact.")
OTHER_SUBJECT = Verdict("distinct", "The subject differs, so both can be true.")
OTHER_CONDITION = Verdict("distinct", "The texts hold under different conditions.")
PAST_EVENTS = Verdict("distinct", "The texts tell of the past, and both can have happened.")
SEVERAL_VALUES = Verdict("distinct", "The values differ, but both may hold.")
MANY_VALUED = Verdict("distinct", "Several values are already stored for this property, so this one joins them.")
EXTRA_DETAIL = Verdict("distinct", "One text has a detail that the other lacks.")
NOT_EXCLUSIVE = Verdict("distinct", "The wording allows both to be true.")
FINE_PRINT = Verdict("distinct", "A sign or a capital differs where it can change the meaning.")
TOO_LONG = Verdict("distinct", "The texts are long and not equal, so both are kept.")
UNCLEAR = Verdict("distinct", "The wording shows neither a repeat nor a correction, so both are kept.")
