"""A new time replaces the old one where it places one event, not where it says when something else holds."""

from factkeep.guard.lexicon import grammar, nouns, relations
from factkeep.guard.slots.slot import Slot
from factkeep.guard.tokens import MOMENTS

# One daily act this far from another may be a second one: a pill at 8:00 and at 20:00.
_OTHER_OCCASION_HOURS = 3
_DEADLINES = frozenset({"until", "by", "before", "through", "since"})
_PUNCTUALITY = frozenset({"early", "late"})
_BEFORE_HOURS = frozenset({"at", "on", "for", "from", "to", "around", "about", "between", "after", ""})


def is_time(slot: Slot) -> bool:
    """Also a bare "at 4" and "on the 18th"."""
    token = slot.old[0]
    if token.kind in MOMENTS or slot.new[0].kind in MOMENTS:
        return True
    if slot.nouns_after:
        return False
    if token.kind == "ordinal":
        return slot.previous.text in ("on", "by", "until", "to", "")
    is_hour = token.kind == "number" and token.key.isdecimal() and int(token.key) <= 24
    return is_hour and slot.previous.text in ("at", "until")


def moves(slot: Slot) -> bool:
    clause = slot.clause
    is_hour = all(one.kind in ("clock", "number") for one, _ in slot.pairs)
    is_span = any(token.text in ("to", "until", "and") for token in slot.old) or slot.previous.text == "to"
    if len(slot.pairs) > 1 and not (slot.updated or is_span or slot.old[0].kind == "date"):
        return False
    # "Has a lesson on Monday" leaves room for another lesson.
    if any(token.article == "a" for token in slot.before) and slot.previous.text not in _DEADLINES:
        return False
    if slot.previous.text in _DEADLINES or (slot.updated and clause.verb not in ("have", "work")):
        return True
    if clause.is_command:
        return False  # "Remind me at 3" does not cancel "remind me at 5".
    if not relations.AVAILABILITY.isdisjoint([clause.modal, clause.verb, *(token.text for token in clause.rest[:1])]):
        is_opening = clause.verb in ("open", "work") or clause.rest[0].text == "open"
        return is_hour and is_opening and (is_span or clause.verb == "open" or slot.previous.text == "from")
    return _hour_moves(slot) if is_hour else _day_moves(slot)


def _hour_moves(slot: Slot) -> bool:
    if slot.previous.text not in _BEFORE_HOURS and slot.previous.kind not in MOMENTS:
        return False
    subject = slot.clause.subject
    is_timetabled = len(subject) == 1 and subject[0].text in nouns.TIMETABLED and not subject[0].article
    if is_timetabled or slot.clause.action in relations.OFFERING:
        return False
    if slot.clause.action in relations.BOUNDING or (slot.clause.verb == "be" and not slot.clause.passive):
        return True
    hours = [side[0].key.partition(":")[0] for side in (slot.old, slot.new)]
    return all(hour.isdecimal() for hour in hours) and abs(int(hours[0]) - int(hours[1])) < _OTHER_OCCASION_HOURS


def _day_moves(slot: Slot) -> bool:
    """Names the day in "the exam is on Monday"; only a circumstance in "the shop shuts at 6 on Monday"."""
    clause, day = slot.clause, slot.old[0]
    if _dates_one_event(slot):
        return True
    others = [token for token in slot.before + slot.after if token.text not in grammar.PREPOSITIONS]
    has_hour = any(token.kind == "clock" for token in others)
    if any(token.kind in ("number", "quantity") for token in others):
        return False
    if clause.action in relations.BOOKING:
        return True
    if slot.previous.text in ("for", "of"):
        return slot.previous.text == "of" and len(slot.before) > 1 and slot.before[-2].text == "end"
    between = [token for token in slot.before if token.kind not in MOMENTS and token.text not in relations.DATE_LEADS]
    if clause.verb == "be" and not clause.passive:
        is_due = bool(slot.before) and slot.before[0].text == "due"
        is_timetable = has_hour and slot.clause.head in nouns.ATTRIBUTES
        is_calendar = slot.has_generic_subject and day.kind == "date"
        return not is_calendar and (is_due or not (between or is_timetable or clause.head in nouns.PERSONS))
    if day.kind == "weekday" and (
        has_hour or clause.action == "close" or _PUNCTUALITY & {token.text for token in others}
    ):
        return False
    return _is_single_event(slot, has_object=bool(between))


def _dates_one_event(slot: Slot) -> bool:
    """A flight that "leaves on Tuesday at 9:40 from gate 2" has one day, however much else is said of it."""
    clause = slot.clause
    is_placed = clause.action in relations.BOUNDING - {"close"} or (clause.verb == "be" and not clause.passive)
    is_one_day = slot.previous.text == "on" and not slot.old[0].key.endswith("s")
    is_plain = all(token.kind in MOMENTS or token.text in ("on", "at") for token in slot.before)
    is_known = clause.has_owner or clause.head not in ("flight", "delivery")  # "The flight" may be a daily one.
    return clause.head in nouns.ONE_OFF and is_known and is_placed and is_one_day and is_plain


def _is_single_event(slot: Slot, has_object: bool) -> bool:
    clause, day = slot.clause, slot.old[0]
    is_month, is_habit = day.key.endswith("-"), day.kind == "weekday" and day.key.endswith("s")
    if clause.action in relations.TRAVELLING and not is_habit:
        if slot.clause.is_about_person and clause.action in ("fly", "travel") and not _is_near(slot):
            return False
        return not has_object or (not is_month and (day.kind == "date" or bool(clause.gerund or clause.modal)))
    if clause.action in relations.ONCE_ONLY:
        return not has_object or not is_habit
    # "Is collected on Mondays" is a fixed round; "delivers on Mondays" is one of the days that it can.
    is_round = clause.passive or clause.action in ("meet", "come") or not is_habit
    return clause.action in relations.RECURRING and is_round and not (has_object or is_month)


def _is_near(slot: Slot) -> bool:
    """A journey months away from the stored one is likelier a second journey."""
    months = [side[0].key.split("-")[1:2] for side in (slot.old, slot.new)]
    return not all(month and month[0].isdecimal() for month in months) or abs(int(months[0][0]) - int(months[1][0])) < 2
