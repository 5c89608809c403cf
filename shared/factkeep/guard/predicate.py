"""Parse one clause into its subject, its verb with tense and polarity, and the rest."""

from dataclasses import dataclass, field, replace
from typing import Literal

from factkeep.guard import verbs
from factkeep.guard.lexicon import grammar, nouns, synonyms
from factkeep.guard.lexicon import verbs as verb_lists
from factkeep.guard.tokens import Token, word
from factkeep.guard.verbs import Form

_LONGEST_VERB_PHRASE = 4
_THINGS = nouns.LOCATED | nouns.ATTRIBUTES | nouns.MEASURES
_INITIALISMS = frozenset(noun for noun in nouns.ROLES | nouns.ATTRIBUTES if len(noun) < 4)  # GP, CEO, PIN
_BETWEEN_ACTIVITIES = frozenset({"and", "or", "to", "over", "than", "of"})


@dataclass(slots=True)
class Clause:
    link: str  # The word that joins it to the clause before.
    subject: list[Token]  # Everything, when no verb was found.
    verb: str = ""  # Base form, as the first of its synonyms. A passive has "be", and its participle opens `rest`.
    rest: list[Token] = field(default_factory=list)
    tense: Literal["present", "past", "perfect"] = "present"
    modal: str = ""
    negator: str = ""
    adverbs: list[str] = field(default_factory=list)
    gerund: str = ""  # The "-ing" word of a progressive, which may also name a state.
    said: list[str] = field(default_factory=list)  # The words from the verb on, as written.

    @property
    def passive(self) -> bool:
        return bool(self.rest) and self.rest[0].kind == "participle"

    @property
    def action(self) -> str:
        """The verb that carries the meaning, active or passive."""
        return self.rest[0].unit if self.passive else self.verb

    @property
    def complement(self) -> list[Token]:
        return self.rest[1:] if self.passive else self.rest

    @property
    def head(self) -> str:
        """The subject's main noun."""
        subject = self.subject
        end = next((at for at, token in enumerate(subject) if token.text in grammar.PREPOSITIONS), len(subject))
        named = [token for token in subject[:end] if token.kind == "word" and len(token.text) > 1]
        # In "container Alpha" the name only labels the noun.
        plain = [token for token in named if not token.capital or token.key in _INITIALISMS]
        common = [token for token in named[:1] + plain if token.text != "'s"]
        return common[-1].key if common else ""

    @property
    def is_about_person(self) -> bool:
        is_name = all(token.capital and token.kind == "word" and not token.article for token in self.subject)
        return self.head in nouns.PERSONS or (is_name and self.head not in _THINGS)

    @property
    def has_owner(self) -> bool:
        """As in "Ana's cat" and "her cat"."""
        return any(not grammar.POSSESSIVES.isdisjoint((token.key, token.article)) for token in self.subject)

    @property
    def is_command(self) -> bool:
        return bool(self.said) and not self.subject and not self.link and self.said[0] in verbs.BASES


def parse_clause(link: str, tokens: list[Token], verb_at: int | None) -> Clause:
    if verb_at is None:
        return Clause(link, tokens)
    start = verb_at
    while start and tokens[start - 1].text in grammar.VERB_MODIFIERS:
        start -= 1
    clause = Clause(link, tokens[:start], said=[token.text for token in tokens[verb_at:]])
    chain, end = _verb_chain(tokens, verb_at)
    clause.rest = tokens[end:] if chain[-1].text in grammar.AUXILIARIES else _particle_first(tokens[end:])
    for token in tokens[start:end]:
        if token.text in grammar.NEGATORS:
            clause.negator += token.text
        elif token.text in grammar.ADVERBS and token.text not in ("still", "already"):
            clause.adverbs.append(synonyms.OTHERS.get(token.text, token.text))
    _read_chain(clause, chain, plural=verbs.has_plural_subject(tokens, verb_at))
    _absorb_negation(clause)
    _normalise_infinitives(clause)
    _normalise_condition(clause)
    return clause


def _particle_first(rest: list[Token]) -> list[Token]:
    """Read "picks the kids up" as "picks up the kids"."""
    for at, token in enumerate(rest[:_LONGEST_VERB_PHRASE]):
        if token.text in grammar.PREPOSITIONS - grammar.PARTICLES:
            break
        ends_object = at + 1 == len(rest) or rest[at + 1].text in grammar.PREPOSITIONS or rest[at + 1].kind != "word"
        if token.text in grammar.PARTICLES and ends_object:
            return [token, *rest[:at], *rest[at + 1 :]]
    return rest


def _verb_chain(tokens: list[Token], at: int) -> tuple[list[Token], int]:
    """The finite verb and the verbs that it governs ("has not been paid"), and where they end."""
    chain = [tokens[at]]
    while True:
        at += 1
        governor = verbs.FORMS.get(chain[-1].text, Form("", "base")).base
        if chain[-1].text not in grammar.MODALS and governor not in ("be", "have", "do", "get"):
            return chain, at
        while at < len(tokens) and tokens[at].text in grammar.VERB_MODIFIERS and not tokens[at].article:
            at += 1
        if at == len(tokens) or not _governs(governor, tokens[at], after_not=tokens[at - 1].text == "not"):
            return chain, at
        chain.append(tokens[at])


def _governs(governor: str, token: Token, after_not: bool) -> bool:
    form = verbs.form_of(token)
    if governor in ("", "do"):
        return token.text.isalpha() and not token.article and not token.capital and (after_not or not governor)
    if form is None:
        return False
    is_participle = form.shape == "past" or (form.shape == "base" and form.base in verbs.BARE_PARTICIPLES)
    return is_participle or (governor == "be" and form.shape == "gerund")


def _read_chain(clause: Clause, chain: list[Token], plural: bool) -> None:
    if chain[0].text in grammar.MODALS and len(chain) > 1:
        clause.modal, chain, plural = chain[0].text, chain[1:], True
    forms = [verbs.FORMS.get(token.text) or _unlisted_form(token.text) for token in chain]
    first, last = forms[0], forms[-1]
    # "They quit" and "they read" may be past, and that reading retires less. "Tickets cost" and "put it here" are not.
    is_present = plural and (first.base == "cost" or bool(clause.modal) or not clause.subject)
    if first.shape == "past" or (first.shape == "base" and first.base in verbs.UNCHANGING and not is_present):
        clause.tense = "past"
    elif first.base == "have" and len(chain) > 1:
        # "Has paid" is "paid", but "has lived here for years" still holds.
        lasting = last.base in verb_lists.LASTING or last.shape == "gerund"
        clause.tense = "perfect" if lasting or any(token.text == "since" for token in clause.rest) else "past"
    if len(chain) > 1 and last.shape == "gerund":
        clause.gerund = chain[-1].text
        # Someone who "was reading" a contract has not "read" it.
        clause.adverbs += ["being"] if clause.tense == "past" else []
    elif len(chain) > 1 and forms[-2].base in ("be", "get"):
        clause.adverbs += ["being"] if forms[-2].shape == "gerund" else []
        clause.rest = [chain[-1], *clause.rest]
        clause.verb, clause.rest = _synonym("be", clause.rest)
        if clause.rest[:1] == chain[-1:]:
            action, rest = _synonym(last.base, clause.rest[1:])
            clause.rest = [Token(f"{action}-ed", chain[-1].text, "participle", action), *rest]
        return
    clause.verb, clause.rest = _synonym(last.base, clause.rest)


def _unlisted_form(text: str) -> Form:
    return Form(text, "past") if text.endswith("ed") else Form(text.removesuffix("s"), "present")


def _synonym(base: str, rest: list[Token]) -> tuple[str, list[Token]]:
    """Read a verb, with the words that belong to it ("ask for"), as the first of its synonyms."""
    phrase, best, used = base, synonyms.VERBS.get(base, base), 0
    for count, token in enumerate(rest[: _LONGEST_VERB_PHRASE - 1], 1):
        phrase += "_" + token.text
        if phrase in synonyms.VERBS:
            best, used = synonyms.VERBS[phrase], count
    verb, *tail = best.split("_")
    return verb, [*map(word, tail), *rest[used:]]


def _absorb_negation(clause: Clause) -> None:
    """Read "has no car", "no dogs are" and "stopped smoking" as negated verbs."""
    if clause.negator:
        clause.rest = [token for token in clause.rest if token.text != "any"]
        return
    form = verbs.form_of(clause.rest[0]) if clause.rest else None
    if clause.verb == "dislike":
        clause.negator, clause.verb = "not", "like"
    elif len(clause.rest) > 1 and clause.rest[0].text == "no":
        clause.negator, clause.rest = "not", clause.rest[1:]
    elif len(clause.subject) > 1 and clause.subject[0].text == "no" and not clause.subject[1].text.startswith("1"):
        clause.negator, clause.subject = "not", clause.subject[1:]
    elif _has_ceased(clause) and form and form.shape == "gerund":
        clause.negator, clause.tense = "no_longer", "present"
        clause.verb, clause.rest = _synonym(form.base, clause.rest[1:])
    elif (clause.verb, clause.tense) == ("use", "past") and len(clause.rest) > 1 and clause.rest[0].text == "to":
        clause.negator, clause.tense = "no_longer", "present"
        clause.verb, clause.rest = _synonym(clause.rest[1].text, clause.rest[2:])


def _has_ceased(clause: Clause) -> bool:
    return clause.verb in verb_lists.CEASING and not clause.modal and (clause.tense == "past" or clause.verb == "quit")


def _normalise_infinitives(clause: Clause) -> None:
    """Read "likes to swim" as "likes swimming", and "prefers to use X" as "prefers X"."""
    rest = clause.rest
    if clause.verb not in verb_lists.GERUND_TAKING or not rest:
        return
    if len(rest) > 1 and rest[0].text in ("to", "on") and verbs.form_of(rest[1]):
        del rest[0]
    elif not rest[0].text.endswith("ing"):
        rest = []
    for at, token in enumerate(rest):
        form = verbs.form_of(token)
        if form and form.shape in ("base", "gerund") and (at == 0 or rest[at - 1].text in _BETWEEN_ACTIVITIES):
            rest[at] = replace(token, key=f"{synonyms.VERBS.get(form.base, form.base)}-ing", kind="activity")
    if len(rest) > 1 and rest[0].key.removesuffix("-ing") in verb_lists.LIGHT.get(clause.verb, ()):
        del rest[0]
    if clause.verb in ("prefer", "want"):
        _drop_to_be(clause.rest)
    if clause.verb == "prefer":
        _normalise_comparison(clause)


def _drop_to_be(rest: list[Token]) -> None:
    """Read "wants letters to be sent" as "wants letters sent"."""
    for at in range(1, len(rest) - 2):
        if (rest[at].text, rest[at + 1].text) == ("to", "be"):
            del rest[at : at + 2]
            return


def _normalise_comparison(clause: Clause) -> None:
    """Read "prefers tea to coffee" and "tea instead of coffee" as "tea over coffee"."""
    texts = [token.text for token in clause.rest]
    if "instead" in texts:
        at = texts.index("instead")
        clause.rest[at : at + 2] = [word("over")]
    elif texts.count("to") == 1 and texts[0] != "to" and "over" not in texts:
        clause.rest[texts.index("to")] = word("over")


def _normalise_condition(clause: Clause) -> None:
    """Read "has a cat allergy" and "is allergic to cats" alike."""
    if clause.verb == "have" and len(clause.rest) == 2 and clause.rest[1].text in synonyms.CONDITIONS:
        cause, condition = clause.rest
        clause.verb = "be"
        clause.rest = [word(synonyms.CONDITIONS[condition.text]), word("to"), replace(cause, article="")]
    if len(clause.rest) == 3 and clause.rest[0].text in synonyms.CONDITIONS.values():
        cause = clause.rest[2]
        cause.key = cause.key if cause.kind != "word" else cause.key.removesuffix("s")
