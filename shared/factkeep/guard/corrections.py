"""Does one text correct another? Only if both tell of one subject, and cannot both be true."""

from dataclasses import replace

from factkeep.guard import opposites, slots
from factkeep.guard.lexicon import grammar, relations
from factkeep.guard.predicate import Clause
from factkeep.guard.repeats import determiners_conflict, inverted
from factkeep.guard.statement import Statement
from factkeep.guard.tokens import Token, differing, keys, word
from factkeep.guard.verdict import Verdict

NEGATED = Verdict("changed", "One text negates the other.")
OPPOSITE = Verdict("changed", "The same subject is in the opposite state.")
REVERSED = Verdict("changed", "The preference is reversed.")
THRESHOLD = Verdict("changed", "The same rule has a new threshold.")
OTHER_SUBJECT = Verdict("distinct", "The subject differs, so both can be true.")
CONDITION = Verdict("distinct", "The texts hold under different conditions.")
PAST = Verdict("distinct", "The texts tell of past events, and both can have happened.")
UNCLEAR = Verdict("distinct", "The texts differ in more than one value, so both are kept.")
NOT_EXCLUSIVE = Verdict("distinct", "The wording allows both to be true.")

_MAIN_LINKS = grammar.COORDINATORS | {"", grammar.REPORTED}


def judge(stored: Statement, incoming: Statement) -> Verdict:
    """ "Changed" or "distinct", for two texts that are not repeats."""
    if not grammar.NON_EXCLUSIVE.isdisjoint(stored.words | incoming.words):
        return NOT_EXCLUSIVE
    if stored.language != incoming.language or determiners_conflict(stored, incoming):
        return UNCLEAR
    if stored.language != "en" and _differ_by_not(stored, incoming):
        return NEGATED
    if len(stored.clauses) != len(incoming.clauses):
        return UNCLEAR
    pairs = [
        (old, new) for old, new in zip(stored.clauses, incoming.clauses, strict=True) if _whole(old) != _whole(new)
    ]
    if len(pairs) != 1 or pairs[0][0].link != pairs[0][1].link:
        return UNCLEAR
    old, new = pairs[0]
    if any(_sets_scene(clause) for clause in stored.clauses if clause is not old):
        return UNCLEAR
    if _moves_threshold(old, new) and not any(c.tense == "past" and c.rest for c in stored.clauses):
        return THRESHOLD
    if old.link not in _MAIN_LINKS:
        return CONDITION
    return _judge_clause(old, new, updated=not grammar.UPDATE_MARKERS.isdisjoint(incoming.words))


def _frame(clause: Clause) -> tuple[str, str, str, list[str]]:
    return clause.tense, clause.modal, clause.negator, clause.adverbs


def _whole(clause: Clause) -> tuple[object, ...]:
    return clause.link, keys(clause.subject), clause.verb, keys(clause.rest), _frame(clause)


def _sets_scene(clause: Clause) -> bool:
    """ "Ana bought a coat. It is red" may be said of two coats."""
    if clause.link not in _MAIN_LINKS or not clause.rest:
        return False
    return clause.tense == "past" or (clause.verb != "be" and clause.rest[0].article == "a")


def _differ_by_not(stored: Statement, incoming: Statement) -> bool:
    """Negation in a language whose verbs we cannot find: one plain clause, and one "not"."""
    if len(stored.clauses) > 1 or any(token.after_comma or token.article == "a" for token in stored.tokens[:1]):
        return False
    old, new = ([t.text for t in s.tokens if t.text not in grammar.FILLERS] for s in (stored, incoming))
    if any(token.after_comma for token in stored.tokens) or old.count("not") + new.count("not") != 1:
        return False
    return [text for text in old if text != "not"] == [text for text in new if text != "not"]


def _moves_threshold(old: Clause, new: Clause) -> bool:
    """ "Orders over $50 ship free": a limit is no label, even in a subject or a condition."""
    if (old.verb, _frame(old)) != (new.verb, _frame(new)):
        return False
    before, after = ([*clause.subject, word(clause.verb), *clause.rest] for clause in (old, new))
    at, end = differing(keys(before), keys(after))
    if not (at and len(before) == len(after) == at + end + 1 and before[at - 1].key in grammar.THRESHOLDS):
        return False
    return before[at].kind in ("number", "quantity") and slots.commensurable(before[at], after[at])


def _judge_clause(old: Clause, new: Clause, updated: bool) -> Verdict:
    if not old.verb or not new.verb:
        return UNCLEAR
    if keys(old.subject) != keys(new.subject):
        return _judge_holder(old, new, updated)
    if old.subject and old.subject[0].article == "a" and old.verb != "cost":
        return NOT_EXCLUSIVE
    if bool(old.negator) != bool(new.negator):
        return NEGATED if opposites.negates(old, new) else UNCLEAR
    if restated := _as_state(old, new):
        old, new, updated = *restated, True
    if old.negator or _frame(old) != _frame(new):
        return UNCLEAR
    return _judge_predicate(old, new, updated)


def _judge_predicate(old: Clause, new: Clause, updated: bool) -> Verdict:
    if opposites.opposed(old, new):
        return OPPOSITE
    if old.verb != new.verb:
        return UNCLEAR
    if old.tense != "present" and old.action != "bear":
        return PAST
    if opposites.reverses_preference(old, new):
        return REVERSED
    return slots.judge(old, new, updated)


def _judge_holder(old: Clause, new: Clause, updated: bool) -> Verdict:
    """ "Ana is the team lead", then "Ben is now the team lead": the subject is the value."""
    turned_old, turned_new = inverted(old), inverted(new)
    if turned_old and turned_new and keys(old.rest) == keys(new.rest):
        sole = updated or any(token.key in relations.UNIQUE_MODIFIERS for token in old.rest)
        if sole and not relations.ROLES.isdisjoint(keys(old.rest)):
            return _judge_clause(turned_old, turned_new, updated)
    return OTHER_SUBJECT


def _as_state(old: Clause, new: Clause) -> tuple[Clause, Clause] | None:
    """Read "the exam was moved to Friday" as the stored "the exam is on ..." with a new value."""
    target = _target(new)
    if target is None:
        return None
    if earlier := _target(old):
        old = _state(old, earlier)
    rest = old.complement
    lead = old.rest[: len(old.rest) - len(rest) + bool(rest and rest[0].text in grammar.PREPOSITIONS)]
    if target[0].kind in ("word", "code") and old.action not in relations.CHANGED_BY.get(new.action, ()):
        return None
    return old, replace(old, rest=lead + target)


def _state(change: Clause, target: list[Token]) -> Clause:
    verb = "live" if change.action == "move" and target[0].kind == "word" and not change.passive else "be"
    return Clause(change.link, change.subject, verb, [word("in" if verb == "live" else "on"), *target])


def _target(clause: Clause) -> list[Token] | None:
    """What a verb of change leads to: the "Friday" of "was moved from Monday to Friday"."""
    if clause.action not in relations.CHANGING or clause.negator or clause.modal:
        return None
    rest = [token for token in clause.complement if token.text not in grammar.PARTICLES]
    to = next((at for at, token in enumerate(rest) if token.text in ("to", "until", "for")), len(rest))
    happened = clause.tense == "past" or clause.action == "reassign"
    return (rest[to + 1 :] or None) if happened and (to == 0 or (rest and rest[0].text == "from")) else None
