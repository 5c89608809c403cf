"""Two clauses differ in one place of their predicate: does that place hold one value at a time?"""

from factkeep.guard import verdict
from factkeep.guard.predicate import Clause
from factkeep.guard.slots import amounts, properties, times
from factkeep.guard.slots.slot import Slot
from factkeep.guard.verdict import Verdict


def judge(old: Clause, new: Clause, updated: bool) -> Verdict:
    if old.action != new.action or old.passive != new.passive:
        return verdict.SEVERAL_VALUES
    slot = Slot.between(old, new, updated)
    if not slot.old or not slot.new:
        return verdict.EXTRA_DETAIL
    if slot.prices_a_case or any(token.fronted for token in slot.old + slot.new):
        return verdict.OTHER_CONDITION
    if slot.holds_like_values():
        if times.is_time(slot):
            return verdict.NEW_TIME if times.moves(slot) else verdict.SEVERAL_VALUES
        if amounts.changes(slot):
            return verdict.NEW_AMOUNT
    return verdict.NEW_VALUE if properties.changes(slot) else verdict.SEVERAL_VALUES
