"""The moves that English allows without a change of meaning. Two texts may differ by one of them."""

from collections.abc import Iterator

from factkeep.guard.lexicon import grammar
from factkeep.guard.tokens import MOMENTS, Token, keys

# They join two nouns as a compound does: "the key to the shed", "the shed key".
_NOUN_LINKS = frozenset({"of", "for", "on", "in", "at", "to"})
_BREAKS = grammar.PREPOSITIONS | grammar.COORDINATORS | grammar.SUBORDINATORS | grammar.RELATIVES
_CLAUSE_ENDS = grammar.COORDINATORS | grammar.SUBORDINATORS
_LONGEST_NOUN = 4
_LONGEST_CONJUNCT = 12

Moves = Iterator[list[Token]]


def equivalent(one: list[Token], other: list[Token], ordered: bool) -> bool:
    """`ordered` says that the order of a list is part of the fact."""
    if keys(one) == keys(other):
        return True
    if len(one) != len(other):
        longer, shorter = (one, other) if len(one) > len(other) else (other, one)
        return _reaches(_compounds(longer), shorter) or _reaches(_datives(longer), shorter)
    if sorted(keys(one)) != sorted(keys(other)):
        return False
    if _reaches(_frequency_moves(one), other) or _reaches(_frequency_moves(other), one):
        return True
    return not ordered and (_same_phrases(one, other) or _same_list(one, other) or _reaches(_swaps(one), other))


def _reaches(moves: Moves, target: list[Token]) -> bool:
    wanted = keys(target)
    return any(keys(moved) == wanted for moved in moves)


def _is_break(token: Token) -> bool:
    return token.kind in ("verb", "participle") or token.key in _BREAKS


def _noun_start(tokens: list[Token], end: int) -> int:
    return next((at + 1 for at in range(end - 1, -1, -1) if _is_break(tokens[at])), 0)


def _noun_end(tokens: list[Token], start: int) -> int:
    ends = (
        at for at in range(start, len(tokens)) if _is_break(tokens[at]) or (at > start and opens_phrase(tokens, at))
    )
    return next(ends, len(tokens))


def opens_phrase(tokens: list[Token], at: int) -> bool:
    """Whether an adverbial starts here: a preposition, or a time that needs none."""
    token = tokens[at]
    if tokens[at - 1].key in grammar.PREPOSITIONS or tokens[at - 1].key in grammar.TIME_DETERMINERS or token.article:
        return False
    if token.kind in MOMENTS or token.kind == "frequency" or token.key.removesuffix("s") in grammar.DAYS:
        return True
    return token.key in grammar.TIME_DETERMINERS or (token.key in grammar.PREPOSITIONS and token.key != "of")


def _compounds(tokens: list[Token]) -> Moves:
    """Read "the owner of the shop" as "the shop's owner"."""
    for at, token in enumerate(tokens):
        if token.key in _NOUN_LINKS:
            start, end = _noun_start(tokens, at), _noun_end(tokens, at + 1)
            # "A gift for Ben" and "a photo of Ben" are not "Ben's".
            if tokens[start].article == "a" and any(name.capital for name in tokens[at + 1 : end][-1:]):
                continue
            # The compound may follow an owner: "Ana's flight to Rome", "Ana's Rome flight".
            for cut in range(max(start, at - _LONGEST_NOUN), at):
                yield tokens[:cut] + tokens[at + 1 : end] + tokens[cut:at] + tokens[end:]


def _datives(tokens: list[Token]) -> Moves:
    """Read "owes $50 to Ana" as "owes Ana $50", however long the object."""
    verb = next((at for at, token in enumerate(tokens) if token.kind == "verb"), len(tokens))
    for at in range(verb + 2, len(tokens)):
        if tokens[at].key == "to":
            end = _noun_end(tokens, at + 1)
            yield tokens[: verb + 1] + tokens[at + 1 : end] + tokens[verb + 1 : at] + tokens[end:]


def _frequency_moves(tokens: list[Token]) -> Moves:
    """Read "the monthly rent is $900" as "the rent is $900 a month"."""
    for at, token in enumerate(tokens):
        if token.kind == "verb":
            return
        if token.kind == "frequency":
            yield [*tokens[:at], *tokens[at + 1 :], token]


def _same_phrases(one: list[Token], other: list[Token]) -> bool:
    """Read "on Monday at the clinic" as "at the clinic on Monday"."""
    (head, phrases), (other_head, other_phrases) = _phrases(one), _phrases(other)
    roles = [phrase[0].key if phrase[0].kind == "word" else phrase[0].kind for phrase in phrases]
    # Two phrases of one kind, or a list, pair up with their neighbours: "from Rome on Monday to Oslo on Friday".
    if len(set(roles)) < len(roles) or (len(roles) > 2 and {"from", "to"} <= set(roles) and not _is_route(roles)):
        return False
    if any(token.key in grammar.COORDINATORS for phrase in phrases for token in phrase):
        return False
    return keys(head) == keys(other_head) and sorted(map(keys, phrases)) == sorted(map(keys, other_phrases))


def _is_route(roles: list[str]) -> bool:
    return abs(roles.index("from") - roles.index("to")) == 1


def _phrases(tokens: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    """A single clause's core and its adverbials."""
    verbs = [at for at, token in enumerate(tokens) if token.kind == "verb"]
    if len(verbs) != 1:
        return tokens, []
    starts = [at for at in range(verbs[0] + 1, len(tokens)) if opens_phrase(tokens, at)]
    bounds = [*starts, len(tokens)]
    return tokens[: bounds[0]], [tokens[start:end] for start, end in zip(starts, bounds[1:], strict=True)]


def _same_list(one: list[Token], other: list[Token]) -> bool:
    """Read "milk, eggs and bread" in any order."""
    return _list_items(one) is not None and _list_items(one) == _list_items(other)


def _list_items(tokens: list[Token]) -> tuple[list[str], list[list[str]], list[str]] | None:
    last = max((at for at, token in enumerate(tokens) if token.key in ("and", "or")), default=0)
    start, end = _noun_start(tokens, last), _noun_end(tokens, last + 1)
    verbs = [at for at, token in enumerate(tokens) if token.kind == "verb"]
    # Between two verbs, "and" joins clauses: "Ana manages Ben and Cy manages Dee".
    if start == last or (verbs and verbs[0] < last < verbs[-1]):
        return None
    items: list[list[str]] = [[]]
    for token in tokens[start:last]:
        if token.after_comma and items[-1]:
            items.append([])
        items[-1].append(token.key)
    return keys(tokens[:start]), sorted([*items, keys(tokens[last + 1 : end])]), keys(tokens[end:])


def _swaps(tokens: list[Token]) -> Moves:
    """Two parallel parts trade places around their "and": "tea at home and coffee at work"."""
    for at, token in enumerate(tokens[:-1]):
        # Instructions are followed in their order.
        if token.key not in ("and", "or", "but") or tokens[0].kind == tokens[at + 1].kind == "verb":
            continue
        end = next((n for n in range(at + 1, len(tokens)) if tokens[n].key in _CLAUSE_ENDS), len(tokens))
        right = tokens[at + 1 : end]
        for start in range(max(0, at - _LONGEST_CONJUNCT), at):
            whole = (
                start == 0 or _is_break(tokens[start - 1]) or _is_break(tokens[start]) or opens_phrase(tokens, start)
            )
            if whole and _parallel(tokens[start:at], right):
                yield tokens[:start] + right + [token] + tokens[start:at] + tokens[end:]


def _parallel(left: list[Token], right: list[Token]) -> bool:
    """Both are clauses, or both predicates, or both phrases. Past events are told in their order."""
    shapes = [[at > 0 for at, token in enumerate(side) if token.kind == "verb"] for side in (left, right)]
    if shapes[0] or shapes[1]:
        return shapes[0] == shapes[1] and not any(t.kind == "verb" and t.key.startswith("past") for t in left)
    return sum(map(_is_break, left)) == sum(map(_is_break, right))
