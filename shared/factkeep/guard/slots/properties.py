"""A new word or name replaces the old one only in a relation known to hold one value at a time."""

from factkeep.guard import opposites
from factkeep.guard.lexicon import grammar, nouns, relations
from factkeep.guard.slots.slot import BREAKS, Slot
from factkeep.guard.tokens import Token, keys


def changes(slot: Slot) -> bool:
    # "Can park in bay 4" offers one choice, and "offices are located in Rome" tells of some offices.
    if slot.clause.modal in ("can", "would") or slot.has_scattered_subject:
        return False
    if _spot_changes(slot):
        return True
    if any(token.text in BREAKS for token in slot.old + slot.new):
        return False
    if slot.relation in ("be_", "set_to") and _attribute_changes(slot):
        return True
    if slot.clause.verb == "prefer" and len(slot.old) == len(slot.new) == 1:
        return opposites.are_alternatives(slot.old[0].text, slot.new[0].text)
    return _version_changes(slot) or _position_changes(slot) or (_names_differ(slot) and _has_one_object(slot))


def _is_name(phrase: list[Token]) -> bool:
    words = [token for token in phrase if token.kind not in ("number", "ordinal")]
    marked = [token.capital or token.kind == "code" for token in words if token.text not in nouns.NAME_PARTS]
    return bool(marked) and all(marked)


def _names_differ(slot: Slot) -> bool:
    """Two names of one rank: Lyon can replace Paris, and France cannot."""
    old, new = slot.phrases
    if not (_is_name(old) and _is_name(new)):
        old, new = slot.old, slot.new  # "The Hamburg depot".
    if not (_is_name(old) and _is_name(new)) or set(keys(old)) < set(keys(new)) or set(keys(new)) < set(keys(old)):
        return False
    ranks = [side[-1].text in nouns.REGIONS and len(side) < 3 and not side[-1].after_comma for side in (old, new)]
    return ranks[0] == ranks[1]


def _has_one_object(slot: Slot) -> bool:
    clause, relation = slot.clause, slot.relation
    if relation in ("name_", "call_") and clause.has_owner:
        return False  # A second name for "Ana's cat" is likelier a second cat.
    if relation in relations.ONE_OBJECT:
        return clause.passive or relation not in relations.ONLY_PASSIVE
    if relation == f"{clause.action}_by":
        return clause.passive and clause.action in relations.ONE_AGENT
    if relation in relations.ONE_OBJECT_OF_THING:
        return not slot.clause.is_about_person
    if relation in ("be_in", "be_at", "be_on") and slot.clause.head in nouns.LOCATED:
        return True
    if relation in ("attend_", "study_at") and all(side[-1].text in nouns.SCHOOLS for side in slot.phrases):
        return True
    if relation == "be_with":
        return slot.clause.head in nouns.HELD_WITH
    has_purpose = relation == "use_" and slot.following.text in ("for", "as")
    return slot.updated and (has_purpose or relation in relations.ONE_OBJECT_NOW)


def _attribute_changes(slot: Slot) -> bool:
    """In "Ana's dentist is ..." and "the default branch is ...", the subject names a place for one value."""
    (old, new), head = slot.phrases, slot.clause.head
    if "a" in (old[0].article, new[0].article):
        return head in nouns.BRANDED and _names_differ(slot)
    if head in nouns.ROLES:
        relatives = all(side[-1].key in nouns.PERSONS for side in (old, new))
        return relatives or (_names_differ(slot) and not _gives_origin(old) and not _gives_origin(new))
    if len(old) == len(new) == 1 and all(side[0].kind == "code" and side[0].key[0].isdigit() for side in (old, new)):
        return True
    modifiers = nouns.UNIQUE_MODIFIERS.intersection(keys(slot.clause.subject))
    if head not in nouns.ATTRIBUTES and not modifiers:
        return False
    if (_is_name(old) and _is_name(new)) or ((_is_name(old) or _is_name(new)) and head not in nouns.WORD_VALUED):
        return _names_differ(slot)
    if len(slot.old) == len(slot.new) == 1 and opposites.are_exclusive_states(slot.old[0].text, slot.new[0].text):
        return True
    takes_a_word = head in nouns.WORD_VALUED or not modifiers.isdisjoint(("favorite", "default"))
    return takes_a_word and (head == "status" or not any(map(_describes, old + new)))


def _describes(token: Token) -> bool:
    text = token.text
    return text in nouns.QUALITIES or text in grammar.DETERMINERS or text.endswith(nouns.ADJECTIVE_ENDINGS)


def _gives_origin(phrase: list[Token]) -> bool:
    """Nobody is named in "the dentist is Italian"."""
    return len(phrase) == 1 and phrase[0].text.endswith(nouns.NATIONALITY_ENDINGS)


def _version_changes(slot: Slot) -> bool:
    """As in "follows revision 4" and "uses the 7th edition"."""
    if slot.relation not in relations.ONE_VERSION or any(token.article == "a" for token in slot.phrases[0]):
        return False
    kinds = {token.kind for token in slot.old + slot.new}
    if kinds == {"ordinal"}:
        return slot.following.text in nouns.VERSIONS
    return kinds <= {"number", "code"} and slot.previous.text in nouns.VERSIONS


def _position_changes(slot: Slot) -> bool:
    """As in "is in room 4", "runs Python 3.11" and "is on the Pro plan"."""
    (old, new), action, previous = slot.phrases, slot.clause.action, slot.previous
    if action not in relations.OCCUPYING or old[0].article == "a" or max(len(slot.old), len(slot.new)) > 2:
        return False
    numbered = all(token.kind in ("number", "code") or len(token.text) == 1 for token in slot.old + slot.new)
    if numbered and previous.text in nouns.POSITIONS:
        # In "is broken in room 4" and "there is a leak in room 4", the room is part of the subject.
        if action == "be" and slot.start > 1:
            return False
        return action not in ("use", "need")
    if numbered and previous.text and (previous.capital or slot.old[0].key.count(".") in (1, 2)):
        return action in relations.VERSIONING or slot.relation == "be_on"
    is_placed = slot.relation in ("be_on", "be_in", "live_on", "park_on")
    return is_placed and old[-1].text == new[-1].text and old[-1].text in nouns.RANKS


def _spot_changes(slot: Slot) -> bool:
    """As in "the key is under the mat", then "in the drawer"."""
    sides = [slot.before + middle + slot.after for middle in (slot.old, slot.new)]
    if not all(side[0].text in grammar.PLACE_PREPOSITIONS and side[-1].key in nouns.SPOTS for side in sides):
        return False
    if any(token.text in BREAKS for side in sides for token in side[1:]) or keys(sides[0][1:]) == keys(sides[1][1:]):
        return False
    is_thing = slot.clause.head in nouns.LOCATED or slot.clause.passive
    return is_thing and slot.clause.action in relations.PLACING
