"""Verb forms, and finding the verb of a clause without a tagger.

A verb found too late is harmless: what precedes it counts as the subject, and a new subject is a new fact.
"""

import re
from typing import Literal, NamedTuple

from factkeep.guard.lexicon import grammar, synonyms, verbs
from factkeep.guard.tokens import MOMENTS, Token


class Form(NamedTuple):
    base: str
    shape: Literal["base", "present", "past", "gerund"]  # A participle counts as past.


def _regular_forms(base: str) -> dict[str, Form]:
    stem = base[:-1] + "i" if base[-1] == "y" and base[-2] not in "aeiou" else base
    present = stem + "es" if stem.endswith(("s", "x", "z", "ch", "sh", "o", "i")) else base + "s"
    forms = {present: Form(base, "present"), stem.removesuffix("e") + "ed": Form(base, "past")}
    forms[(base if base.endswith("ee") else base.removesuffix("e")) + "ing"] = Form(base, "gerund")
    if base[-1] in "bglmnprt" and base[-2] in "aeiou":
        forms |= {base + base[-1] + "ed": Form(base, "past"), base + base[-1] + "ing": Form(base, "gerund")}
    return forms


def _all_forms() -> dict[str, Form]:
    bases = sorted(verbs.PLAIN | verbs.ALSO_NOUNS | {phrase.partition("_")[0] for phrase in synonyms.VERBS})
    forms: dict[str, Form] = {}
    for base in bases:
        forms |= _regular_forms(base)
    for base, *pasts in verbs.IRREGULAR:
        forms |= dict.fromkeys(pasts, Form(base, "past"))
    forms |= {base: Form(base, "base") for base in bases}
    forms |= dict.fromkeys(("am", "is", "are"), Form("be", "present"))
    forms |= dict.fromkeys(("was", "were", "been"), Form("be", "past"))
    del forms["bed"], forms["bes"], forms["bing"], forms["haves"]
    return forms | {"has": Form("have", "present"), "being": Form("be", "gerund")}


FORMS = _all_forms()
BASES = frozenset(form.base for form in FORMS.values())
# "Cost", "put", "set": the past looks like the base form. In "run" and "come" only the participle does.
UNCHANGING = frozenset(base for base, past, *_ in verbs.IRREGULAR if base == past)
BARE_PARTICIPLES = frozenset(base for base, *pasts in verbs.IRREGULAR if base in pasts)
_UNLISTED = re.compile(r"[a-z]{2,}[a-df-z]ed|[a-z]{2,}[a-hj-rtv-z]s")
_BEFORE_NOUNS = grammar.DETERMINERS | grammar.PREPOSITIONS | grammar.COORDINATORS


def form_of(token: Token) -> Form | None:
    """The token read as a verb, listed or plainly a participle."""
    if token.article or token.capital or token.kind != "word":
        return None
    if token.text in FORMS:
        return FORMS[token.text]
    return Form(token.text, "past") if token.text.endswith("ed") and _UNLISTED.fullmatch(token.text) else None


def has_plural_subject(tokens: list[Token], at: int) -> bool:
    subject = [token.text for token in tokens[:at] if token.text not in grammar.VERB_MODIFIERS]
    head = next((subject[n - 1] for n, text in enumerate(subject) if n and text in grammar.PREPOSITIONS), None)
    head = head or (subject[-1] if subject else "they")
    return (
        head in grammar.PLURAL_SUBJECTS or "and" in subject or (head.endswith("s") and not head.endswith(("ss", "us")))
    )


def find_verb(tokens: list[Token], linked: bool) -> int | None:
    """Where the finite verb is. A `linked` clause may borrow its subject from the one before."""
    start = next((at for at, token in enumerate(tokens) if token.text not in grammar.VERB_MODIFIERS), 0)
    if _is_command(tokens, start, sure=True) or (not linked and _lacks_subject(tokens, start, sure=True)):
        return start
    doubtful: list[int] = []
    for at in range(start if linked else start + 1, len(tokens)):
        token = tokens[at]
        if token.text not in FORMS and token.text not in grammar.MODALS and not token.text.endswith("ed"):
            continue
        if _is_finite(tokens, at):
            form = FORMS.get(token.text)
            if token.text in grammar.AUXILIARIES or (form and form.base in verbs.PLAIN and form.shape != "past"):
                return at
            doubtful.append(at)
    if doubtful:
        return _likeliest(tokens, doubtful)
    if _is_command(tokens, start, sure=False) or _lacks_subject(tokens, start, sure=False):
        return start
    return _find_unlisted(tokens)


def _lacks_subject(tokens: list[Token], at: int, sure: bool) -> bool:
    """A note that leaves out whom it is about: "prefers tea", "is vegan". Unless `sure`, also "works at Acme"."""
    if at + 1 >= len(tokens) or tokens[at].article:
        return False
    text, following = tokens[at].text, tokens[at + 1].text
    if text in grammar.MODALS:
        return following == "not" or following in BASES  # Will and May are people too.
    form = FORMS.get(text)
    if text in grammar.AUXILIARIES or form is None or following in grammar.AUXILIARIES:
        return text in grammar.AUXILIARIES
    if sure:
        return form.shape == "present" and form.base in verbs.PLAIN
    # "Calls at 8:00" may be a noun.
    return form.shape in ("present", "past") and not any(token.kind in MOMENTS for token in tokens[at + 2 : at + 3])


def _is_command(tokens: list[Token], at: int, sure: bool) -> bool:
    if at + 1 >= len(tokens) or tokens[at].article or tokens[at + 1].text in grammar.AUXILIARIES:
        return False
    text, following = tokens[at].text, tokens[at + 1]
    if text in verbs.PLAIN:
        return text != "cost"
    return text in verbs.ALSO_NOUNS and (bool(following.article) or at > 0 or (not sure and following.kind != "number"))


def _is_finite(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    # "Is" is never a noun, even in "the day off is" and "dinner at Luca's is".
    blockers = grammar.COORDINATORS if token.text in ("is", "are", "was", "were") else _BEFORE_NOUNS
    if token.article or token.capital or (at and tokens[at - 1].text in blockers):
        return False
    if token.text in grammar.AUXILIARIES:
        return True
    form = form_of(token)
    if form is None or form.shape == "gerund" or (at == 0 and len(tokens) == 1):
        return False
    return form.shape != "base" or (at > 0 and (form.base in UNCHANGING or has_plural_subject(tokens, at)))


def _likeliest(tokens: list[Token], candidates: list[int]) -> int:
    """In "guest passes cost $5" the verb is the second candidate; in "Ana booked flights", the first."""
    first = candidates[0]
    is_plural_noun = first + 1 in candidates and tokens[first].text.endswith("s") and first + 2 < len(tokens)
    return first + 1 if is_plural_noun and not tokens[first - 1].capital else first


def _find_unlisted(tokens: list[Token]) -> int | None:
    """A word in -s between a subject and an article, a value or a preposition."""
    for at in range(1, len(tokens) - 1):
        token, following = tokens[at], tokens[at + 1]
        opens_object = following.article or following.kind != "word" or following.text in grammar.PREPOSITIONS
        stands_alone = not (token.article or token.capital or tokens[at - 1].text in _BEFORE_NOUNS)
        if opens_object and stands_alone and tokens[at - 1].kind == "word" and _UNLISTED.fullmatch(token.text):
            return at
    return None
