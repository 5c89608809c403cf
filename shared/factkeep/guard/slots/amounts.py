"""A new number replaces the old one where it measures or counts, not where it names."""

from factkeep.guard.lexicon import grammar, nouns, relations
from factkeep.guard.slots.slot import BREAKS, Slot
from factkeep.guard.tokens import Token, keys

_OBJECTS = frozenset({"me", "you", "him", "her", "us", "them"})


def changes(slot: Slot) -> bool:
    token = slot.old[0]
    is_range = len(slot.old) == 3 and slot.old[1].text in ("to", "and", "by", "x", "over")
    if token.kind not in ("number", "quantity", "frequency") or (len(slot.pairs) > 1 and not is_range):
        return False
    if any(earlier.article == "a" for earlier in [*slot.before, token]) and not _measures_the_indefinite(slot):
        return False
    return _counts(slot) if token.kind == "number" else _measures(slot)


def _measures_the_indefinite(slot: Slot) -> bool:
    """There is one budget in "has a budget of $500"; "has a $50 voucher" leaves room for another voucher."""
    phrase, token = slot.phrases[0], slot.old[0]
    if phrase[0].article == "a" and slot.nouns_after:
        return not nouns.MEASURES.isdisjoint(keys(phrase))
    is_rate = token.kind == "frequency" or token.unit == "repeats" or slot.previous.text == "every"
    return is_rate or not nouns.MEASURES.isdisjoint(keys(slot.before))


def _measures(slot: Slot) -> bool:
    """Not in "needs 10 mm sockets" or "comes in 500 ml": those give a kind, or one offer of several."""
    following, action = slot.nouns_after, slot.clause.action
    if slot.previous.text == "up_to" or not nouns.MEASURES.isdisjoint(keys(following)):
        return True
    if following and slot.old[0].kind == "quantity" and slot.clause.verb != "be":
        return action not in relations.LISTING and not any(map(_is_plural, following))
    return action not in relations.OFFERING


def _is_plural(noun: Token) -> bool:
    return (noun.text.endswith("s") and not noun.text.endswith("ss")) or noun.text in grammar.PLURAL_SUBJECTS


def _counts(slot: Slot) -> bool:
    """Counts pills in "gives Ana 2 pills"; names in "takes bus 14", "the 14 bus" and "at 14 Alder Row"."""
    previous, following = slot.previous, slot.nouns_after
    if previous.text in nouns.LABELS or slot.old[0].unit == "label" or slot.old[0].article == "the":
        return False
    follows_noun = previous.kind == "word" and previous.key not in BREAKS | nouns.BEFORE_AMOUNTS
    if following:
        is_recipient = previous.capital or any(token.article for token in slot.before) or previous.text in _OBJECTS
        if following[0].capital or following[0].text in nouns.CLASSIFIERS or (follows_noun and not is_recipient):
            return False
        is_unlisted_unit = not slot.before and slot.clause.action in relations.MEASURING | {"be"}
        return is_unlisted_unit or slot.old[0].key == "1" or any(map(_is_plural, following))
    if follows_noun:
        return False
    if slot.clause.verb == "be" and not slot.clause.passive:
        return (
            _is_a_birthday_on(slot) if slot.clause.is_about_person else previous.text not in ("in", "on", "for", "with")
        )
    return slot.clause.action in relations.MEASURING or previous.text in ("up_to", "of", "every", "at_least")


def _is_a_birthday_on(slot: Slot) -> bool:
    """A bare number is a person's age. "Her son is 5" and "her son is 9" are likelier two sons."""
    old, new = slot.old[0].key, slot.new[0].key
    return old.isdecimal() and new.isdecimal() and abs(int(old) - int(new)) <= 2
