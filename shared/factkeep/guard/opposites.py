"""Predicates that contradict each other: by negation, by an opposite word, or by a reversed preference."""

from factkeep.guard.lexicon import contrasts, grammar
from factkeep.guard.predicate import Clause
from factkeep.guard.tokens import Token, differing, keys, word


def _memberships(groups: list[list[str]]) -> dict[str, set[int]]:
    index: dict[str, set[int]] = {}
    for number, group in enumerate(groups):
        for member in group:
            index.setdefault(member, set()).add(number)
    return index


_LONGEST_PREFERENCE = 24
_STATES = _memberships(contrasts.STATES)
_VERBS = _memberships(contrasts.OPPOSITE_VERBS)
_ALTERNATIVES = _memberships(contrasts.ALTERNATIVES)


def _share_group(index: dict[str, set[int]], one: str, other: str) -> bool:
    return one != other and one in index and not index[one].isdisjoint(index.get(other, ()))


def negates(old: Clause, new: Clause) -> bool:
    """Whether two clauses of opposite polarity say the same otherwise."""
    if (old.verb, old.modal, keys(old.rest)) != (new.verb, new.modal, keys(new.rest)):
        return False
    # "Is not paid" ends with "has been paid", but "did not smoke" does not contradict "smokes".
    if old.tense != new.tense and not (old.passive and old.tense == "present"):
        return old.passive and new.tense == "present"
    is_same_manner = set(old.adverbs) - {"always"} == set(new.adverbs) - {"always"}
    return is_same_manner and not (_may_recur(old) and _may_recur(new))


def _may_recur(clause: Clause) -> bool:
    """One can have "slept well" and "not slept well". A date, or an object such as "the refund", names one occasion."""
    if clause.tense != "past" or clause.said[0] in ("has", "have") or clause.passive:
        return False
    has_object = clause.verb != "attend" and any(token.article == "the" for token in clause.rest[:1])
    return not has_object and not any(
        token.kind in ("date", "number", "code") for token in clause.subject + clause.rest
    )


def opposed(old: Clause, new: Clause) -> bool:
    return _opposite_states(old, new) or _opposite_verbs(old, new)


def _opposite_verbs(old: Clause, new: Clause) -> bool:
    if old.action == new.action == "opt" and keys(old.rest[2:]) == keys(new.rest[2:]):
        return {token.text for token in old.rest[:1] + new.rest[:1]} in ({"in", "out"}, {"into", "out"})
    # Someone can fail a test and then pass it.
    if (old.tense != "present" and not old.passive) or old.passive != new.passive:
        return False
    return keys(old.complement) == keys(new.complement) and _share_group(_VERBS, old.action, new.action)


def _state(clause: Clause) -> list[Token]:
    """What follows "is", or nothing."""
    if clause.gerund:
        return [word(clause.gerund), *clause.rest]
    return clause.rest if clause.verb in ("be", "stay") else []


def _opposite_states(old: Clause, new: Clause) -> bool:
    before, after = _state(old), _state(new)
    if not before or not after or (old.tense != "present" and not (old.passive and new.passive)):
        return False
    if old.tense == "present" and len(before) == len(after) == 1 and old.head == "status":
        return before[0].key != after[0].key
    if before[0].key == after[0].key and old.action in contrasts.SWITCHING:
        before, after = before[1:], after[1:]
    if before and after and before[0].key == after[0].key == "to":
        before, after = before[1:], after[1:]
    if not before or not after or keys(before[1:]) != keys(after[1:]):
        return False
    one, other = before[0].text.replace("-", ""), after[0].text.replace("-", "")
    # Before a noun the word only describes it: "is a public repository" is judged, "is in Paris" is not.
    ends = len(before) == 1 or before[1].text in grammar.PREPOSITIONS or before[1].kind != "word"
    if not ends and not (before[1].text in grammar.TIME_DETERMINERS | grammar.DAYS or old.gerund):
        return False
    if old.tense != "present":
        return _is_negated_by_prefix(one, other) or _share_group(_VERBS, old.action, new.action)
    return _share_group(_STATES, one, other) or _is_negated_by_prefix(one, other)


def _is_negated_by_prefix(one: str, other: str) -> bool:
    plain, negated = sorted((one, other), key=len)
    is_prefixed = negated.endswith(plain) and negated.removesuffix(plain) in contrasts.NEGATING_PREFIXES
    return is_prefixed and len(plain) > 2 and negated not in contrasts.FALSE_NEGATIONS


def are_exclusive_states(one: str, other: str) -> bool:
    return _share_group(_STATES, one, other)


def are_alternatives(one: str, other: str) -> bool:
    return _share_group(_ALTERNATIVES, one, other)


def reverses_preference(old: Clause, new: Clause) -> bool:
    """As in "tea over coffee", then "coffee over tea"."""
    liking = old.verb in ("like", "love") and ("over" in keys(old.rest) or "better" in keys(old.rest))
    if not (old.verb == "prefer" or "rather" in old.adverbs or liking or "instead" in keys(old.rest)):
        return False
    if old.verb != new.verb and "rather" not in old.adverbs:
        return False
    before, after = _compared(old), _compared(new)
    start, end = differing(before, after)
    if sorted(before) != sorted(after) or len(before) > _LONGEST_PREFERENCE:
        return False
    for link in (at for at, key in enumerate(before) if key in contrasts.PREFERENCE_LINKS):
        for first in range(min(start + 1, link)):
            for last in range(max(len(before) - end, link + 2), len(before) + 1):
                if (
                    before[:first] + before[link + 1 : last] + [before[link]] + before[first:link] + before[last:]
                    == after
                ):
                    return True
    return False


def _compared(clause: Clause) -> list[str]:
    """The words to find the compared things in. "Would rather walk than drive" compares its verbs too."""
    if "rather" in clause.adverbs:
        return clause.said
    return [token.key for token in clause.rest if token.text not in contrasts.PREFERRING and token.text != "of"]
