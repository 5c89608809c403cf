"""The two cosine thresholds, and how a request's, a store's and the default values combine."""

from typing import NamedTuple, Protocol

from factkeep.errors import InvalidInputError


class Thresholds(NamedTuple):
    duplicate: float = 0.95
    supersede: float = 0.90


class Overrides(Protocol):
    @property
    def duplicate_threshold(self) -> float | None: ...

    @property
    def supersede_threshold(self) -> float | None: ...


def effective(*layers: Overrides) -> Thresholds:
    """Each value comes from the last layer that sets it. The pair that results must be in order."""
    duplicate, supersede = Thresholds()
    for layer in layers:
        duplicate = duplicate if layer.duplicate_threshold is None else layer.duplicate_threshold
        supersede = supersede if layer.supersede_threshold is None else layer.supersede_threshold
    if supersede >= duplicate:
        raise InvalidInputError(
            f"the effective supersede_threshold ({supersede}) must be below the effective"
            f" duplicate_threshold ({duplicate})"
        )
    return Thresholds(duplicate, supersede)
