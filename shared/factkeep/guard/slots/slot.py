"""The place where two predicates differ, with its surroundings."""

from dataclasses import dataclass

from factkeep.guard import verbs
from factkeep.guard.lexicon import grammar, nouns
from factkeep.guard.predicate import Clause
from factkeep.guard.tokens import MOMENTS, Token, differing, keys, word

BREAKS = grammar.PREPOSITIONS | grammar.COORDINATORS


@dataclass
class Slot:
    clause: Clause  # The stored one.
    before: list[Token]  # From the verb, or the participle, to the difference.
    old: list[Token]
    new: list[Token]
    after: list[Token]
    updated: bool  # The new text says "now", or has a verb of change.

    @classmethod
    def between(cls, old: Clause, new: Clause, updated: bool) -> "Slot":
        one, other = old.complement, new.complement
        start, end = differing(keys(one), keys(other))
        stop = len(one) - end
        return cls(old, one[:start], one[start:stop], other[start : len(other) - end], one[stop:], updated)

    @property
    def previous(self) -> Token:
        return self.before[-1] if self.before else word("")

    @property
    def following(self) -> Token:
        return self.after[0] if self.after else word("")

    @property
    def pairs(self) -> list[tuple[Token, Token]]:
        return [(one, other) for one, other in zip(self.old, self.new, strict=False) if one.key != other.key]

    @property
    def start(self) -> int:
        """Where in `before` the noun phrase begins."""
        return next((at + 1 for at in range(len(self.before) - 1, -1, -1) if self.before[at].text in BREAKS), 0)

    @property
    def nouns_after(self) -> list[Token]:
        """The rest of the noun phrase."""
        ends = (at for at, token in enumerate(self.after) if _ends_noun_phrase(token))
        return self.after[: next(ends, len(self.after))]

    @property
    def phrases(self) -> tuple[list[Token], list[Token]]:
        """The old and the new value, each as a whole noun phrase."""
        left, right = self.before[self.start :], self.nouns_after
        return left + self.old + right, left + self.new + right

    @property
    def relation(self) -> str:
        """The verb with the words up to the noun phrase: "live_in"."""
        return f"{self.clause.action}_{'_'.join(token.text for token in self.before[: self.start])}"

    @property
    def has_generic_subject(self) -> bool:
        """A bare plural, as in "smoke alarms are in room 5", has members in other places and on other days."""
        subject = self.clause.subject
        is_bare = bool(subject) and not subject[0].article and grammar.DETERMINERS.isdisjoint(keys(subject))
        # The verb tells "Offices" from "Anders".
        is_plural = self.clause.said[0] == "are" or self.clause.said[0] in verbs.BASES
        return is_bare and is_plural and self.clause.head.endswith("s")

    @property
    def has_scattered_subject(self) -> bool:
        """A group that need not be in one place or have one owner: "towels", "Ana's friends"."""
        head = self.clause.head
        return self.has_generic_subject or (head.endswith("s") and head[:-1] in nouns.ACQUAINTANCES)

    @property
    def prices_a_case(self) -> bool:
        """In "is $5 for 2 hours" and "is 5 mg at 8 am", the first value is the fact and the second its condition."""
        has_value = any(token.kind == "quantity" for token in self.before)
        return has_value and self.clause.verb in ("be", "cost") and self.previous.text in ("for", "at")

    def holds_like_values(self) -> bool:
        return len(self.old) == len(self.new) and all(commensurable(one, other) for one, other in self.pairs)


def _ends_noun_phrase(token: Token) -> bool:
    is_time = token.kind in MOMENTS or token.kind == "frequency" or token.text in grammar.TIME_DETERMINERS
    return is_time or token.text in BREAKS or token.text in grammar.DAYS


def commensurable(one: Token, other: Token) -> bool:
    """Two values of one kind, which are not the same value given more or less exactly."""
    if {one.kind, other.kind} == {"number", "clock"}:
        number, clock = (one, other) if one.kind == "number" else (other, one)
        return number.key.isdecimal() and f"{int(number.key) % 12}:00" != f"{int(clock.key[:2]) % 12}{clock.key[2:]}"
    if one.kind != other.kind or one.kind in ("word", "code", "participle", "activity") or one.unit != other.unit:
        return False
    if one.kind == "date":
        parts = zip(one.key.split("-"), other.key.split("-"), strict=False)
        return any(a and b and a != b for a, b in parts) and one.key.count("-") == other.key.count("-")
    if one.kind == "weekday":
        return one.key.removesuffix("s") != other.key.removesuffix("s")
    # A purse can hold 50 dollars and 20 euros.
    return one.unit != "money" or any(a == b for a, b in zip(one.key.split(), other.key.split(), strict=True))
