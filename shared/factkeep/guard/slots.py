"""Two clauses differ in one place of their predicate: does that place hold one value at a time?"""

from dataclasses import dataclass

from factkeep.guard import opposites
from factkeep.guard.lexicon import grammar, relations
from factkeep.guard.predicate import Clause
from factkeep.guard.tokens import MOMENTS, Token, differing, keys, word
from factkeep.guard.verdict import Verdict

AMOUNT = Verdict("changed", "The same subject has a new amount.")
MOMENT = Verdict("changed", "The same event has a new time or date.")
VALUE = Verdict("changed", "A property that holds one value has a new one.")
SEVERAL = Verdict("distinct", "The values differ, but the subject can have both.")
DETAIL = Verdict("distinct", "One text has a detail that the other lacks.")

_AMOUNTS = frozenset({"number", "quantity", "frequency"})
_BREAKS = grammar.PREPOSITIONS | grammar.COORDINATORS
# The same daily act this far apart may be a second one: a pill at 8:00 and at 20:00.
_OTHER_OCCASION_HOURS = 4


@dataclass
class Slot:
    """The predicate, after any participle, around the place where two clauses differ."""

    clause: Clause
    before: list[Token]
    old: list[Token]
    new: list[Token]
    after: list[Token]
    updated: bool  # The new text says "now", or has a verb of change.

    @property
    def previous(self) -> Token:
        return self.before[-1] if self.before else word("")

    @property
    def following(self) -> Token:
        return self.after[0] if self.after else word("")

    @property
    def start(self) -> int:
        """Where in `before` the noun phrase begins."""
        return next((at + 1 for at in range(len(self.before) - 1, -1, -1) if self.before[at].text in _BREAKS), 0)

    @property
    def phrases(self) -> tuple[list[Token], list[Token]]:
        """The old and the new value, each as a whole noun phrase."""
        end = next((at for at, t in enumerate(self.after) if t.text in _BREAKS or t.kind in MOMENTS), len(self.after))
        left, right = self.before[self.start :], self.after[:end]
        return left + self.old + right, left + self.new + right

    @property
    def relation(self) -> str:
        """The verb with the words up to the noun phrase: "live_in"."""
        return f"{self.clause.action}_{'_'.join(token.text for token in self.before[: self.start])}"

    @property
    def head(self) -> str:
        """The subject's main noun."""
        subject = self.clause.subject
        end = next((at for at, token in enumerate(subject) if token.text in grammar.PREPOSITIONS), len(subject))
        nouns = [token for token in subject[:end] if token.kind == "word" and len(token.text) > 1]
        return nouns[-1].key if nouns else ""


def judge(old: Clause, new: Clause, updated: bool) -> Verdict:
    if old.action != new.action or old.passive != new.passive:
        return SEVERAL
    before, after = old.complement, new.complement
    start, end = differing(keys(before), keys(after))
    stop = len(before) - end
    slot = Slot(old, before[:start], before[start:stop], after[start : len(after) - end], before[stop:], updated)
    if not slot.old or not slot.new:
        return DETAIL
    if any(token.fronted for token in slot.old + slot.new):
        return SEVERAL
    changes = [(one, other) for one, other in zip(slot.old, slot.new, strict=False) if one.key != other.key]
    if len(slot.old) == len(slot.new) and all(commensurable(one, other) for one, other in changes):
        if _is_moment(slot):
            return MOMENT if _moment_moves(slot, changes) else SEVERAL
        if _amount_changes(slot, changes):
            return AMOUNT
    return VALUE if _value_changes(slot) else SEVERAL


def commensurable(one: Token, other: Token) -> bool:
    """Two values of one kind, which cannot be the same value given more or less exactly."""
    if {one.kind, other.kind} == {"number", "clock"}:
        number, clock = (one, other) if one.kind == "number" else (other, one)
        return number.key.isdecimal() and f"{int(number.key) % 12}:00" != f"{int(clock.key[:2]) % 12}{clock.key[2:]}"
    if one.kind != other.kind or one.kind in ("word", "code", "participle") or one.unit != other.unit:
        return False
    if one.kind == "date":
        parts = list(zip(one.key.split("-"), other.key.split("-"), strict=False))
        return any(a and b and a != b for a, b in parts) and one.key.count("-") == other.key.count("-")
    # A purse can hold 50 dollars and 20 euros.
    return one.unit != "money" or any(a == b for a, b in zip(one.key.split(), other.key.split(), strict=True))


def _is_moment(slot: Slot) -> bool:
    token = slot.old[0]
    if token.kind in MOMENTS or slot.new[0].kind in MOMENTS:
        return True
    stands_alone = not slot.after or slot.following.text in grammar.PREPOSITIONS or slot.following.kind != "word"
    if token.kind == "ordinal":
        return stands_alone and slot.previous.text in ("on", "by", "until", "to", "")
    is_hour = token.kind == "number" and token.key.isdecimal() and int(token.key) <= 24
    return (
        is_hour
        and slot.previous.text in ("at", "until")
        and (stands_alone or slot.following.text in grammar.TIME_DETERMINERS)
    )


def _moment_moves(slot: Slot, changes: list[tuple[Token, Token]]) -> bool:
    clause, token = slot.clause, slot.old[0]
    is_hour = all(one.kind in ("clock", "number") for one, _ in changes)
    is_span = any(t.text in ("to", "until", "and") for t in slot.old)
    if len(changes) > 1 and not (slot.updated or is_span or token.kind == "date"):
        return False
    if any(t.article == "a" for t in slot.before) and slot.previous.text != "until":
        return False
    if slot.previous.text in ("until", "by", "before", "through", "since") or slot.updated:
        return True
    if not relations.AVAILABILITY.isdisjoint([clause.modal, clause.verb, *(t.text for t in clause.rest[:1])]) and not (
        is_hour and (is_span or clause.verb == "open" or slot.previous.text == "to")
    ):
        return False
    return _hour_moves(slot) if is_hour else _day_moves(slot)


def _hour_moves(slot: Slot) -> bool:
    if (
        slot.previous.text not in ("at", "for", "from", "to", "around", "about", "between", "after", "")
        and slot.previous.kind not in MOMENTS
    ):
        return False
    has_object = bool(slot.before) and slot.before[0].text not in grammar.PREPOSITIONS | grammar.PARTICLES
    if not has_object or slot.clause.verb == "be":
        return True
    old, new = (int(side[0].key.partition(":")[0].partition(".")[0] or 0) for side in (slot.old, slot.new))
    return abs(old - new) < _OTHER_OCCASION_HOURS


def _day_moves(slot: Slot) -> bool:
    """ "The exam is on Monday" names the day; "the shop shuts at 6 on Monday" only says when the rest holds."""
    clause = slot.clause
    others = [t for t in clause.complement if t not in slot.old and t.text not in grammar.PREPOSITIONS]
    if any(token.kind in ("number", "quantity") for token in others):
        return False
    between = [t for t in slot.before if t.kind not in MOMENTS and t.text not in relations.DATE_LEADS]
    if clause.verb == "be" and not clause.passive:
        is_person = slot.head in relations.PERSONS
        names_a_price = slot.head in relations.ATTRIBUTES and any(token.kind == "clock" for token in others)
        return not between and not is_person and not names_a_price
    if slot.old[0].kind == "weekday" and (clause.action == "close" or any(token.kind == "clock" for token in others)):
        return clause.action in ("schedule", "book", "happen", "plan")
    is_journey = clause.action in relations.TRAVELLING and bool(
        clause.gerund or clause.modal or slot.old[0].kind == "date"
    )
    if between and not (is_journey or clause.action in ("start", "end")):
        return False
    return clause.action in relations.SCHEDULING or clause.action == "bear"


def _amount_changes(slot: Slot, changes: list[tuple[Token, Token]]) -> bool:
    token, clause = slot.old[0], slot.clause
    is_range = len(slot.old) == 3 and slot.old[1].text in ("to", "and", "by", "x", "over")
    if token.kind not in _AMOUNTS or (len(changes) > 1 and not is_range) or _is_label(slot):
        return False
    phrase = slot.phrases[0]
    if any(t.article == "a" for t in [*slot.before, token]):
        # "Has a budget of $500" has one budget; "has a $50 voucher" may have two vouchers.
        owner = phrase if phrase[0].article == "a" else slot.before
        is_rate = token.kind == "frequency" or token.unit == "repeats" or slot.previous.text in ("every", "for")
        return not relations.MEASURES.isdisjoint(keys(owner)) or (is_rate and phrase[0].article != "a")
    names_a_thing = slot.following.kind == "word" and slot.following.text not in _BREAKS | {""}
    if token.kind != "number":
        return not (
            clause.action in relations.LISTING
            and slot.previous.text != "up_to"
            and (names_a_thing or clause.action in relations.OFFERING)
        )
    if names_a_thing:
        return not slot.following.capital
    return clause.action in relations.MEASURING or slot.previous.text in ("up_to", "of", "every", "at_least")


def _is_label(slot: Slot) -> bool:
    """ "Bus 14" and "Python 3.11" name things; "gives Ana 2 pills" counts them."""
    previous = slot.previous
    if previous.text in relations.LABELS and slot.old[0].kind == "number":
        return True
    if slot.old[0].kind != "number" or previous.kind != "word" or previous.text in _BREAKS | relations.BEFORE_AMOUNTS:
        return False
    return not slot.following.text.endswith("s") or slot.following.text in _BREAKS


def _value_changes(slot: Slot) -> bool:
    old, new = slot.phrases
    if any(token.text in _BREAKS for token in slot.old + slot.new):
        return _spot_changes(slot)
    if slot.relation in ("be_", "set_to") and _property_changes(slot, old, new):
        return True
    if slot.clause.verb == "prefer" and len(slot.old) == len(slot.new) == 1:
        return opposites.are_alternatives(slot.old[0].text, slot.new[0].text)
    if _position_changes(slot, old, new) or _spot_changes(slot):
        return True
    return _named_alike(old, new) and _has_one_object(slot)


def _is_name(phrase: list[Token]) -> bool:
    named = [token.capital or token.kind == "code" or token.text in relations.NAME_PARTS for token in phrase]
    return any(named) and all(
        is_named or token.kind in ("number", "ordinal") for is_named, token in zip(named, phrase, strict=True)
    )


def _named_alike(old: list[Token], new: list[Token]) -> bool:
    """Two names of one rank: Lyon can replace Paris, France cannot."""
    if not (_is_name(old) and _is_name(new)) or set(keys(old)) < set(keys(new)) or set(keys(new)) < set(keys(old)):
        return False
    ranks = [(side[-1].text in relations.REGIONS and len(side) < 3 and not side[-1].after_comma) for side in (old, new)]
    return ranks[0] == ranks[1]


def _has_one_object(slot: Slot) -> bool:
    clause, relation = slot.clause, slot.relation
    if relation in relations.ONE_OBJECT:
        return clause.passive or relation not in relations.ONLY_PASSIVE
    if relation.endswith("_by"):
        return clause.passive and clause.action in relations.ONE_AGENT
    if relation in relations.ONE_OBJECT_OF_THING:
        return not _is_person(slot)
    if relation in ("be_in", "be_at", "be_on"):
        return slot.head in relations.LOCATED
    if relation == "be_with":
        return slot.head in relations.HELD_WITH
    return slot.updated and (
        relation in relations.ONE_OBJECT_NOW or (relation == "use_" and slot.following.text in ("for", "as"))
    )


def _is_person(slot: Slot) -> bool:
    subject = slot.clause.subject
    return slot.head in relations.PERSONS or all(
        token.capital and token.kind == "word" and not token.article for token in subject
    )


def _property_changes(slot: Slot, old: list[Token], new: list[Token]) -> bool:
    """ "X's dentist is ...", "the default branch is ...": the subject names a place for one value."""
    subject = keys(slot.clause.subject)
    if old[0].article == "a" or new[0].article == "a":
        return slot.head in ("job", "car") and (slot.head == "job" or _named_alike(old, new))
    if slot.head in relations.ATTRIBUTES or not relations.UNIQUE_MODIFIERS.isdisjoint(subject):
        if _is_name(old) or _is_name(new):
            return _named_alike(old, new) and not (slot.head in relations.ROLES and _describes_origin(old, new))
        if len(slot.old) == len(slot.new) == 1 and opposites.are_exclusive_states(slot.old[0].text, slot.new[0].text):
            return True
        takes_a_word = slot.head in relations.WORD_VALUED or not {"favorite", "default"}.isdisjoint(subject)
        return takes_a_word and (slot.head == "status" or not any(map(_describes, old + new)))
    return slot.head in relations.ROLES and _named_alike(old, new) and not _describes_origin(old, new)


def _describes(token: Token) -> bool:
    return (
        token.text in relations.QUALITIES
        or token.text in grammar.DETERMINERS
        or token.text.endswith(relations.ADJECTIVE_ENDINGS)
    )


def _describes_origin(old: list[Token], new: list[Token]) -> bool:
    """ "The dentist is Italian" names nobody."""
    return any(len(side) == 1 and side[0].text.endswith(relations.NATIONALITY_ENDINGS) for side in (old, new))


def _position_changes(slot: Slot, old: list[Token], new: list[Token]) -> bool:
    """ "Is in room 4", "is on the Pro plan", "runs Python 3.11"."""
    clause = slot.clause
    if clause.action not in relations.RUNS_ON or old[0].article == "a" or len(slot.old) > 2 or len(slot.new) > 2:
        return False
    numbered = all(
        token.kind in ("number", "code", "quantity") or len(token.text) == 1 for token in slot.old + slot.new
    )
    if numbered and slot.previous.text in relations.POSITIONS:
        return clause.action not in ("use", "need") or slot.previous.text == "version"
    if numbered and (slot.previous.capital or "." in slot.old[0].key or slot.old[0].key[0] == "v"):
        is_version = slot.old[0].key.count(".") < 3 and (slot.previous.kind == "word" and slot.previous.text != "")
        return is_version and (clause.action in relations.VERSIONING or slot.relation == "be_on")
    is_placed = slot.start == 1 and slot.before[0].text in ("on", "in") and clause.action in ("be", "live", "park")
    return is_placed and old[-1].text == new[-1].text and old[-1].text in relations.RANKS


def _spot_changes(slot: Slot) -> bool:
    """ "The key is under the mat", then "in the drawer"."""
    sides = [slot.before + middle + slot.after for middle in (slot.old, slot.new)]
    if not all(side[0].text in grammar.PLACE_PREPOSITIONS and side[-1].key in relations.SPOTS for side in sides):
        return False
    if any(token.text in _BREAKS for side in sides for token in side[1:]) or set(keys(slot.old[1:])) & set(
        keys(slot.new[1:])
    ):
        return False
    return slot.head in relations.LOCATED and slot.clause.action in ("be", "keep", "park", "hold", "locate", "hide")
