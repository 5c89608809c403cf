"""Does one text correct another? Only if both tell of one subject, and cannot both be true."""

from dataclasses import replace

from factkeep.guard import opposites, slots, verdict
from factkeep.guard.lexicon import grammar, nouns, relations
from factkeep.guard.predicate import Clause
from factkeep.guard.repeats import determiners_conflict, inverted
from factkeep.guard.slots.slot import commensurable
from factkeep.guard.statement import Statement
from factkeep.guard.tokens import MOMENTS, Token, differing, keys, word
from factkeep.guard.verdict import Verdict

_MAIN_LINKS = grammar.COORDINATORS | {"", grammar.REPORTED}


def judge(stored: Statement, incoming: Statement) -> Verdict:
    """Changed or distinct, for two texts that are not repeats."""
    if not grammar.NON_EXCLUSIVE.isdisjoint(stored.words | incoming.words):
        return verdict.NOT_EXCLUSIVE
    if determiners_conflict(stored, incoming):
        return verdict.UNCLEAR
    is_parsed = stored.language == incoming.language == "en" and stored.clauses[0].verb
    if not is_parsed and _differ_by_not(stored, incoming):
        return verdict.NEGATED
    if len(stored.clauses) != len(incoming.clauses):
        return verdict.UNCLEAR
    pairs = [
        (old, new) for old, new in zip(stored.clauses, incoming.clauses, strict=True) if _whole(old) != _whole(new)
    ]
    if len(pairs) != 1 or pairs[0][0].link != pairs[0][1].link:
        return verdict.UNCLEAR
    old, new = pairs[0]
    if any(_sets_scene(clause) for clause in stored.clauses if clause is not old):
        return verdict.UNCLEAR
    if _moves_threshold(old, new) and not any(c.tense == "past" and c.rest for c in stored.clauses):
        return verdict.NEW_THRESHOLD
    if old.link not in _MAIN_LINKS:
        return verdict.OTHER_CONDITION
    return _judge_clause(old, new, updated=not grammar.UPDATE_MARKERS.isdisjoint(incoming.words))


def _frame(clause: Clause) -> tuple[str, str, str, list[str]]:
    return clause.tense, clause.modal, clause.negator, clause.adverbs


def _whole(clause: Clause) -> tuple[object, ...]:
    return clause.link, keys(clause.subject), clause.verb, keys(clause.rest), _frame(clause)


def _sets_scene(clause: Clause) -> bool:
    """Two coats may be meant by "Ana bought a coat. It is red" and "... It is blue"."""
    if clause.link not in _MAIN_LINKS or not clause.rest:
        return False
    return clause.tense == "past" or (clause.verb != "be" and clause.rest[0].article == "a")


def _differ_by_not(stored: Statement, incoming: Statement) -> bool:
    """Negation where no verb is found, as in a note ("not vegan") or another language: one clause, and one "not"."""
    if len(stored.clauses) > 1 or stored.tokens[0].article == "a" or any(token.after_comma for token in stored.tokens):
        return False
    # A negated French object takes "de" for its article.
    ignored = grammar.FILLERS | {"of"} if "fr" in (stored.language, incoming.language) else grammar.FILLERS
    old, new = ([token.text for token in side.tokens if token.text not in ignored] for side in (stored, incoming))
    without = [[text for text in side if text not in ("not", "no_longer")] for side in (old, new)]
    return without[0] == without[1] and len(old) + len(new) == 2 * len(without[0]) + 1


def _moves_threshold(old: Clause, new: Clause) -> bool:
    """A limit is no label, even in a subject or a condition: "orders over $50 ship free"."""
    if (old.verb, _frame(old)) != (new.verb, _frame(new)):
        return False
    before, after = ([*clause.subject, word(clause.verb), *clause.rest] for clause in (old, new))
    at, end = differing(keys(before), keys(after))
    if not (at and len(before) == len(after) == at + end + 1 and before[at - 1].key in grammar.THRESHOLDS):
        return False
    return before[at].kind in ("number", "quantity") and commensurable(before[at], after[at])


def _judge_clause(old: Clause, new: Clause, updated: bool) -> Verdict:
    if not old.verb or not new.verb:
        return verdict.UNCLEAR
    if keys(old.subject) != keys(new.subject):
        return _judge_holder(old, new, updated)
    if _is_vague(old) or _is_vague(new):
        return verdict.NOT_EXCLUSIVE
    if bool(old.negator) != bool(new.negator):
        return verdict.NEGATED if opposites.negates(old, new) else verdict.UNCLEAR
    if restated := _as_state(old, new):
        old, new, updated = *restated, True
    if (old.verb, old.tense, new.tense) == ("be", "present", "past") and new.passive:
        # "Has been approved" leaves the state "is approved".
        new = replace(new, tense="present") if opposites.opposed(old, new) else new
    if old.negator or _frame(old) != _frame(new):
        return verdict.UNCLEAR
    return _judge_predicate(old, new, updated)


def _is_vague(clause: Clause) -> bool:
    """Whether one subject can mean two things: "it", "Ana's friend", "a tyre", "two of the tyres"."""
    if not clause.subject:
        return False
    first, last = clause.subject[0], clause.subject[-1]
    if first is last and first.text in grammar.VAGUE_SUBJECTS:
        return not clause.link
    if first.text in ("most", "half") or (clause.has_owner and last.key in nouns.ACQUAINTANCES):
        return True
    is_counted = not first.article and first.kind == "number" and (first.key == "1" or last.text.endswith("s"))
    # "A ticket costs $5" tells of every ticket.
    return (first.article == "a" or is_counted) and clause.verb != "cost"


def _judge_predicate(old: Clause, new: Clause, updated: bool) -> Verdict:
    if opposites.opposed(old, new):
        return verdict.OPPOSITE
    if old.tense == "present" and opposites.reverses_preference(old, new):
        return verdict.REVERSED
    if old.verb != new.verb:
        return verdict.UNCLEAR
    is_past = old.tense != "present" or not grammar.PAST_ADVERBS.isdisjoint(keys(old.rest))
    if is_past and old.action not in relations.STANDING:
        return verdict.PAST_EVENTS
    if not grammar.ONE_OF_SEVERAL.isdisjoint(token.text for token in old.subject):
        return verdict.NOT_EXCLUSIVE
    return slots.judge(old, new, updated)


def _judge_holder(old: Clause, new: Clause, updated: bool) -> Verdict:
    """The subject is the value in "Ana is the team lead", then "Ben is now the team lead"."""
    turned_old, turned_new = inverted(old), inverted(new)
    if turned_old and turned_new and keys(old.rest) == keys(new.rest):
        sole = updated or any(token.key in nouns.UNIQUE_MODIFIERS for token in old.rest)
        if sole and not nouns.ROLES.isdisjoint(keys(old.rest)):
            return _judge_clause(turned_old, turned_new, updated)
    return verdict.OTHER_SUBJECT


def _as_state(old: Clause, new: Clause) -> tuple[Clause, Clause] | None:
    """Read "the exam was moved to Friday" as the stored "the exam is on ..." with a new value."""
    target = _target(new)
    if target is None:
        return None
    if earlier := _target(old):
        # A fever that rose to 39 and then to 40 did both. Only an appointment forgets where it was moved before.
        if earlier[0].kind not in MOMENTS:
            return None
        old = Clause(old.link, old.subject, "be", [word("at"), *earlier], said=old.said)
    rest = old.complement
    lead = old.rest[: len(old.rest) - len(rest) + bool(rest and rest[0].text in grammar.PREPOSITIONS)]
    if target[0].kind in ("word", "code") and old.action not in relations.CHANGED_BY.get(new.action, ()):
        return None
    return old, replace(old, rest=lead + target)


def _target(clause: Clause) -> list[Token] | None:
    """What a verb of change leads to: the "Friday" of "was moved from Monday to Friday"."""
    if clause.action not in relations.CHANGING or clause.negator or clause.modal:
        return None
    rest = [token for token in clause.complement if token.text not in grammar.PARTICLES]
    to = next((at for at, token in enumerate(rest) if token.text in ("to", "until", "for")), len(rest))
    happened = clause.tense == "past" or clause.action == "reassign"
    return (rest[to + 1 :] or None) if happened and (to == 0 or (rest and rest[0].text == "from")) else None
