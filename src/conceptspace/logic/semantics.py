"""What the connectives and quantifiers compute. Each gives its value and its derivatives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import TypeAlias

import numpy as np

from conceptspace._checks import choose, require_choice
from conceptspace._typing import Floats
from conceptspace.fuzzy import Norm, t_norm

#: Turns one or more degrees into one, and gives the derivative by each.
Aggregator: TypeAlias = Callable[[Floats], tuple[float, Floats]]

#: Slopes that are infinite at a degree of 0 are taken here instead.
TINY = 1e-12


def _extreme(degrees: Floats, value: float) -> tuple[float, Floats]:
    ties = degrees == value
    return value, ties / ties.sum()


def _mean(degrees: Floats) -> tuple[float, Floats]:
    return degrees.mean(), np.full(len(degrees), 1 / len(degrees))


def _product(degrees: Floats) -> tuple[float, Floats]:
    before = np.cumprod(np.append(1.0, degrees))
    after = np.cumprod(np.append(1.0, degrees[:0:-1]))[::-1]
    return before[-1], before[:-1] * after


def _geometric(degrees: Floats) -> tuple[float, Floats]:
    floored = np.maximum(degrees, TINY)
    value = np.exp(np.log(degrees).mean()) if degrees.all() else 0.0
    return value, np.where(degrees > 0, value, np.exp(np.log(floored).mean())) / (len(degrees) * floored)


def _harmonic(degrees: Floats) -> tuple[float, Floats]:
    inverses = 1 / np.maximum(degrees, TINY)
    value = 1 / inverses.mean()
    return value if degrees.all() else 0.0, (value * inverses) ** 2 / len(degrees)


def _quadratic(degrees: Floats) -> tuple[float, Floats]:
    value = np.sqrt(np.mean(degrees**2))
    return value, degrees / (len(degrees) * max(value, TINY))


def _quadratic_error(degrees: Floats) -> tuple[float, Floats]:
    error, slopes = _quadratic(1 - degrees)
    return 1 - error, slopes


AGGREGATORS: MappingProxyType[str, Aggregator] = MappingProxyType(
    {
        "minimum": lambda degrees: _extreme(degrees, degrees.min()),
        "product": _product,
        "harmonic": _harmonic,
        "geometric": _geometric,
        "quadratic_error": _quadratic_error,
        "mean": _mean,
        "quadratic": _quadratic,
        "maximum": lambda degrees: _extreme(degrees, degrees.max()),
    }
)

IMPLICATIONS = ("material", "residual")


@dataclass(frozen=True)
class Logic:
    """A choice of operators.

    ``norm`` is the t-norm T for "and"; "or" is its dual and "not" is 1 - a. A ``material`` implication is
    "not a or b". A ``residual`` one is the largest c with T(a, c) <= b, which is 1 wherever a <= b.
    ``for_all`` and ``exists`` name ``AGGREGATORS``.
    """

    norm: str = "minimum"
    implication: str = "material"
    for_all: str = "minimum"
    exists: str = "maximum"

    def __post_init__(self) -> None:
        t_norm(self.norm)
        require_choice(self.implication, IMPLICATIONS, "implication")
        choose(AGGREGATORS, self.for_all, "aggregator")
        choose(AGGREGATORS, self.exists, "aggregator")

    @cached_property
    def conjunction(self) -> Norm:
        return t_norm(self.norm)

    @cached_property
    def disjunction(self) -> Norm:
        return self.conjunction.dual

    def imply(self, a: Floats, b: Floats) -> Floats:
        """A false premise or a true conclusion settles it, even if the other side is blank."""
        if self.implication == "material" or self.norm == "bounded":
            return join(self.disjunction, 1 - a, b)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            short = {"minimum": b, "product": b / a, "drastic": np.where(a == 1, b, 1.0)}[self.norm]
        return np.where((a <= b) | (a == 0) | (b == 1), 1.0, np.where(np.isnan(a + b), np.nan, short))

    def imply_partials(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        if self.implication == "material" or self.norm in ("bounded", "drastic"):
            by_negation, by_conclusion = self.disjunction.partials(1 - a, b)
            return -by_negation, by_conclusion
        fails = 1.0 * (a > b)
        if self.norm == "minimum":
            return 0 * fails, fails
        floored = np.maximum(a, TINY)
        return -fails * b / floored**2, fails / floored

    def quantify(self, quantifier: str, degrees: Floats) -> tuple[float, Floats]:
        """Rows of blank degree are left out. Over no rows, "for all" is 1 and "exists" is 0."""
        universal = quantifier == "for all"
        known, slopes = ~np.isnan(degrees), np.zeros(len(degrees))
        if not known.any():
            return float(universal), slopes
        value, slopes[known] = AGGREGATORS[self.for_all if universal else self.exists](degrees[known])
        return min(float(value), 1.0), slopes


def join(norm: Norm, a: Floats, b: Floats) -> Floats:
    """The norm, except that 0 settles an "and", and 1 an "or", even if the other side is blank."""
    joined, decisive = norm(a, b), 1 - norm.identity
    if not np.isnan(joined).any():
        return joined
    return np.where((a == decisive) | (b == decisive), decisive, joined)
