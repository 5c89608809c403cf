"""Reading a text drops its case and most punctuation. Sometimes those are the fact, and forbid calling it a repeat."""

import re

from factkeep.guard.lexicon import grammar

_SIGN = re.compile(
    r"""
    [:;]-?[()DP](?!\w)                                   # a smiley
    | (?<=\d)['"’”](?!s)                                 # feet and inches
    | (?<![\w!])!(?=\w)                                  # "not", in code
    | (?<![\w-])(?<!\d\ )[-−](?=\ ?[$€£]?\d)             # a minus
    | (?<=\b[A-Z])[-−](?![\w ])                          # a grade or a blood group
    | \([$€£]?[\d.,]+\)(?!\ ?\d)                         # a loss, in accounts
    | \([^()]*\ [-+*/]\ [^()]*\)                         # a term of a formula
    | (?i:(?<=\bno)|(?<=\bnot)|(?<=n't))[,.](?=\ [^\W\d])  # "No, dogs are allowed"
    """,
    re.VERBOSE,
)
_SECRET = re.compile(rf"\b(?:{'|'.join(sorted(grammar.SECRETS))})\b.*?(?: is |[:=] ?)(\S+)", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_SYMBOL = 3


def differs(stored: str, incoming: str) -> bool:
    return _exact_parts(stored) != _exact_parts(incoming) or _case_differs(stored, incoming)


def _exact_parts(text: str) -> list[str]:
    signs = [sign.translate(str.maketrans("−’”", "-'\"")) for sign in _SIGN.findall(text)]
    return signs + [secret.rstrip(".,") for secret in _SECRET.findall(text)]


def _case_differs(stored: str, incoming: str) -> bool:
    """A text all in one case says nothing by it. Otherwise "mV" is not "MV", nor "CO" "Co", nor "userId" "userID"."""
    if any(text.islower() or text.isupper() for text in (stored, incoming)):
        return False
    old, new = set(_LETTERS.findall(stored)), set(_LETTERS.findall(incoming))
    respelled = {letters.lower(): letters for letters in old - new}
    return any(_are_two_symbols(respelled[other.lower()], other) for other in new - old if other.lower() in respelled)


def _are_two_symbols(one: str, other: str) -> bool:
    # Dropping the capitals, or one at the start, is only a way of typing: "GB" and "gb", "The" and "the".
    if one.islower() or other.islower():
        return False
    return len(one) <= _LONGEST_SYMBOL or not any(side.istitle() or side.isupper() for side in (one, other))
