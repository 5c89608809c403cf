"""The unit that the rules compare: a word or a whole value."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "word", "verb", "participle", "activity", "code",
    "number", "ordinal", "quantity", "frequency", "clock", "date", "weekday",
]  # fmt: skip
MOMENTS = frozenset({"clock", "date", "weekday"})


@dataclass(slots=True)
class Token:
    key: str  # Equal for every spelling of one word or value.
    text: str  # As written, in lower case.
    kind: Kind = "word"
    unit: str = ""  # A quantity's dimension, a participle's verb, or "label" for "#7".
    capital: bool = False
    article: str = ""  # The article before it.
    after_comma: bool = False
    fronted: bool = False  # In a phrase that opened the sentence and sets its scene.


def value(kind: Kind, key: str, unit: str = "") -> Token:
    return Token(key, key, kind, unit)


def word(text: str) -> Token:
    return Token(text, text)


def keys(tokens: Iterable[Token]) -> list[str]:
    return [token.key for token in tokens]


def differing(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many items two lists share at their start, and then at their end."""
    most = min(len(old), len(new))
    start = next((at for at in range(most) if old[at] != new[at]), most)
    end = next((at for at in range(most - start) if old[-1 - at] != new[-1 - at]), most - start)
    return start, end
