"""Which of several fuzzy numbers is the greatest."""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from conceptspace._checks import choose, floats, fraction
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._cuts import integral_of_magnitude, level_reached
from conceptspace.fuzzy.metrics import max_hausdorff
from conceptspace.fuzzy.number import FuzzyNumber

#: Maps a batch (..., n) to scores (..., n) that order each row of n numbers.
Ranking: TypeAlias = Callable[[FuzzyNumber], Floats]

#: A relative difference that only rounding explains.
_TIE = 1e-12


def possibility(a: Any, b: Any) -> Floats:
    """The possibility that a ≥ b: the supremum of min(A(x), B(y)) over x ≥ y."""
    gap = FuzzyNumber.of(a) - b
    return level_reached(-gap.upper, gap.levels, np.zeros(()))[()]


def preference(a: Any, b: Any) -> Floats:
    """The degree to which a > b, as the positive share of ∫ |L| + |U| dα over the cuts of a - b.

    preference(a, b) + preference(b, a) = 1, so equal numbers give 0.5.
    """
    gap = FuzzyNumber.of(a) - b
    total = integral_of_magnitude(gap.lower, gap.levels) + integral_of_magnitude(gap.upper, gap.levels)
    balance = np.trapezoid(gap.lower + gap.upper, gap.levels)
    return np.clip((1 + balance / np.where(total > 0, total, 1.0)) / 2, 0, 1)


@dataclass(frozen=True)
class Adamo:
    """Ranks by the upper end of the cut at ``level``."""

    level: float = 0.5

    def __post_init__(self) -> None:
        assign(self, level=fraction(self.level, "The level"))

    def __call__(self, numbers: FuzzyNumber) -> Floats:
        return numbers.cut(self.level)[1]


@dataclass(frozen=True)
class ByRelation:
    """Ranks by a fuzzy relation M: a is at least b if M(a, b) ≥ M(b, a).

    A number's score is how many others in its row it is at least.
    """

    relation: Callable[[FuzzyNumber, FuzzyNumber], Floats]

    def __call__(self, numbers: FuzzyNumber) -> Floats:
        if not numbers.ndim:
            raise InputError("A relation ranks a batch of fuzzy numbers, not a single one.")
        scores, noise = np.full(numbers.shape, -1.0), _TIE * max_hausdorff(numbers, 0)
        for index in range(numbers.shape[-1]):
            rival = numbers[..., index : index + 1]
            at_least = self.relation(numbers, rival) >= self.relation(rival, numbers) - _TIE
            # Between crisp numbers a relation is all or nothing, so rounding alone could decide it.
            scores += at_least | (max_hausdorff(numbers, rival) <= noise)
        return scores


RANKINGS: MappingProxyType[str, Ranking] = MappingProxyType(
    {
        "centroid": FuzzyNumber.centroid,
        "adamo": Adamo(),
        "possibility": ByRelation(possibility),
        "preference": ByRelation(preference),
    }
)


def rank_scores(numbers: Any, ranking: str | Ranking = "centroid") -> Floats:
    """Scores that order the numbers along the last axis of a batch: higher is greater."""
    score = ranking if callable(ranking) else choose(RANKINGS, ranking, "ranking")
    return floats(score(FuzzyNumber.of(numbers)), "A ranking's scores")[()]


def compare(a: Any, b: Any, ranking: str | Ranking = "centroid") -> Any:
    """1 where a ranks above b, -1 where below, and 0 where their scores agree to twelve digits."""
    a, b = FuzzyNumber.of(a).aligned(b)
    lower, upper = (
        np.stack(np.broadcast_arrays(*ends), axis=-2) for ends in ((a.lower, b.lower), (a.upper, b.upper))
    )
    first, second = np.moveaxis(rank_scores(FuzzyNumber(lower, upper, a.levels), ranking), -1, 0)
    tied = np.abs(first - second) <= _TIE * np.maximum(np.abs(first), np.abs(second))
    return np.where(tied, 0, np.where(first > second, 1, -1))[()]
