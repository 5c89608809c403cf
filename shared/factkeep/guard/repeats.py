"""Is one text a repeat of another?

Only rewrites that keep who did what to whom are accepted. The same words in another order are not enough.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from factkeep.guard import reordering, verdict
from factkeep.guard.lexicon import grammar
from factkeep.guard.lexicon import verbs as verb_lists
from factkeep.guard.predicate import Clause
from factkeep.guard.statement import Statement
from factkeep.guard.tokens import MOMENTS, Token, keys, value, word
from factkeep.guard.verdict import Verdict

# Thai, Chinese and Japanese have no spaces between words, so they are compared sign by sign.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_SIGN = re.compile(r"[0-9]+(?:[.,:][0-9]+)*|[a-z]+|.")
_MARKS = frozenset({".", ";", ":"})


def repeats(stored: Statement, incoming: Statement) -> Verdict | None:
    """Why `incoming` adds nothing to `stored`, or None."""
    if determiners_conflict(stored, incoming):
        return None
    spelled = _spelled(stored)
    if spelled and spelled == _spelled(incoming):
        return verdict.RESPELLED
    phases = [grammar.PHASES & side.words for side in (stored, incoming)]
    if stored.language != "en" or (all(phases) and phases[0] != phases[1]):
        return None
    old, new = _flatten(stored.clauses), _flatten(incoming.clauses)
    if old and keys(old) == keys(new):
        return verdict.REWORDED
    if _content(old) != _content(new):
        return None
    ordered = not grammar.ORDERING.isdisjoint(stored.words) or any(map(_has_ordered_list, stored.clauses))
    for one in _forms(stored.clauses):
        for other in _forms(incoming.clauses):
            if one and reordering.equivalent(one, other, ordered):
                return verdict.REORDERED
    return None


def determiners_conflict(stored: Statement, incoming: Statement) -> bool:
    """Whether the articles tell two things apart: "his car" and "her car", "el paciente" and "la paciente"."""
    shorter, longer = sorted((stored.blurred, incoming.blurred), key=len)
    remaining = iter(longer)
    if not all(text in remaining for text in shorter):
        return True
    old, new = _owners(stored), _owners(incoming)
    return any(old[text] != new[text] for text in old.keys() & new.keys())


def _owners(statement: Statement) -> dict[str, list[str]]:
    owners: dict[str, list[str]] = {}
    for previous, token in pairwise([word(""), *statement.tokens]):
        # "Is an owner" is not "is the owner".
        if token.article and (token.article != "the" or previous.text in ("is", "was")):
            owners.setdefault(token.text, []).append(token.article)
    return owners


def _has_ordered_list(clause: Clause) -> bool:
    """Two lists pair up ("Ana and Ben are a nurse and a vet"), and a list of bare numbers may be a sequence."""
    if "and" not in keys(clause.rest):
        return False
    return "and" in keys(clause.subject) or all(token.kind == "number" or token.key == "and" for token in clause.rest)


def _spelled(statement: Statement) -> list[str]:
    parts: list[str] = []
    for token in statement.tokens:
        if _UNSPACED.search(token.text):
            parts += _SIGN.findall(token.text)
        elif token.kind in ("word", "code") and token.text[0].isalpha() and token.text[-1] != "-":
            parts += token.text.split("-")
        else:
            parts.append(token.text)
    return [part for part in parts if part not in _MARKS]


def _flatten(clauses: list[Clause]) -> list[Token]:
    tokens: list[Token] = []
    for clause in clauses:
        if clause.link not in ("", "that", grammar.REPORTED):
            tokens.append(word("and" if clause.link in _MARKS else clause.link))
        tokens += clause.subject
        if clause.verb:
            frame = [clause.tense, clause.modal, clause.negator, *sorted(clause.adverbs), clause.verb]
            tokens.append(value("verb", " ".join(frame)))
        tokens += clause.complement if _only_places(clause) else clause.rest
    return [token for token, following in pairwise([*tokens, word("")]) if _counts(token, following)]


def _only_places(clause: Clause) -> bool:
    """A key that "is kept in" the shed is in it. Someone who "is based in" Cairo may be elsewhere."""
    if not clause.passive or clause.action not in verb_lists.EMPTY_PASSIVES or clause.is_about_person:
        return False
    return bool(clause.complement) and clause.complement[0].key in grammar.PLACE_PREPOSITIONS


def _counts(token: Token, following: Token) -> bool:
    """False for words that can be left out: "(on) Monday", "lasts (for) an hour"."""
    if token.key in ("on", "at", "in"):
        return following.kind not in MOMENTS
    if token.key == "1 times":
        return following.kind != "frequency"
    return token.key not in ("'s", ":", "both") and not (token.key == "for" and following.unit == "duration")


def _content(tokens: list[Token]) -> list[str]:
    """What every accepted reordering keeps."""
    return sorted(
        token.key
        for token in tokens
        if token.kind not in ("verb", "participle") and token.key not in grammar.PREPOSITIONS
    )


def _forms(clauses: list[Clause]) -> Iterator[list[Token]]:
    """The statement as written, and with its first clause made active or turned around its "is"."""
    yield _flatten(clauses)
    first = replace(clauses[0], subject=_name_first(clauses[0].subject), rest=_name_first(clauses[0].rest))
    for turned in (_active(first), inverted(first), first if first != clauses[0] else None):
        if turned:
            yield _flatten([turned, *clauses[1:]])


def _name_first(phrase: list[Token]) -> list[Token]:
    """Read "her aunt, Clara" as "Clara, her aunt"."""
    commas = [at for at, token in enumerate(phrase) if at and token.after_comma]
    if len(commas) != 1 or not phrase[0].article or any(token.text in grammar.PREPOSITIONS for token in phrase):
        return phrase
    role, name = phrase[: commas[0]], phrase[commas[0] :]
    return name + role if all(token.capital and not token.article for token in name) else phrase


def _active(clause: Clause) -> Clause | None:
    rest = clause.complement
    by = next(
        (at for at, token in enumerate(rest) if token.text == ("in" if clause.action == "include" else "by")), None
    )
    if not clause.passive or by is None:
        return None
    end = next((at for at in range(by + 2, len(rest)) if reordering.opens_phrase(rest, at)), len(rest))
    agent, others = rest[by + 1 : end], rest[:by] + rest[end:]
    # "Is being painted by Ana" is "Ana is painting".
    adverbs = [adverb for adverb in clause.adverbs if (adverb, clause.tense) != ("being", "present")]
    return replace(clause, subject=agent, verb=clause.action, rest=clause.subject + others, adverbs=adverbs)


def inverted(clause: Clause) -> Clause | None:
    """Read "Ana is the owner" as "the owner is Ana". "Cats are pets" cannot be turned: it has no definite side."""
    if clause.verb != "be" or clause.passive or not clause.rest or not clause.subject:
        return None
    sides = (clause.subject, clause.rest)
    if any(side[0].article == "a" or side[0].text in grammar.PREPOSITIONS for side in sides):
        return None
    if not any(side[0].article or not grammar.DETERMINERS.isdisjoint(keys(side)) for side in sides):
        return None
    return replace(clause, subject=clause.rest, rest=clause.subject)
