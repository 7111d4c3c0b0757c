"""Fuzzy sets of real numbers, their properties and their combinations."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import floats, fraction
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._curves import Area, Intervals, Trace
from conceptspace.fuzzy._operators import DEGREE_TOLERANCE, SetOfValues
from conceptspace.fuzzy.discrete import DiscreteSet, is_unimodal
from conceptspace.fuzzy.hedges import Modifier
from conceptspace.fuzzy.norms import Norm

#: The grade of a value whose degree is neither 0 nor 1.
PARTIAL = 0.5


class FuzzySet(SetOfValues["FuzzySet"]):
    """A membership function on the real line. Call it for degrees.

    Regions come as lists of ``(low, high)`` from left to right. Whether an end itself belongs is told by
    its degree.
    """

    @abstractmethod
    def _degrees(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _landmarks(self) -> Floats:
        """Points that include every jump and are dense enough to show every bend."""

    def _grades(self, x: Floats) -> Floats:
        """0, ``PARTIAL`` or 1. Smooth shapes override this, as their degrees round to 0 and 1 too soon."""
        degrees = self(x)
        return np.where((degrees > 0) & (degrees < 1), PARTIAL, degrees)

    def __call__(self, x: ArrayLike) -> Floats:
        """Degrees in the shape of ``x``. NaN gives NaN, and an infinity gives the limit."""
        x = floats(x, "The values")
        with np.errstate(over="ignore"):
            return np.where(np.isnan(x), np.nan, self._degrees(x))[()]

    def _combine(self, other: Any, norm: Norm) -> "FuzzySet":
        return Combined(norm, self, other)

    def _modify(self, modifier: Modifier) -> "FuzzySet":
        return Modified(modifier, self)

    def clip(self, height: float) -> "FuzzySet":
        """The set with its top cut off: min(degree, height)."""
        return self & Constant(height)

    def scale(self, factor: float) -> "FuzzySet":
        """The set with every degree multiplied by ``factor``."""
        return self.intersect(Constant(factor), "product")

    def within(self, low: float, high: float) -> "FuzzySet":
        """The set on the universe from ``low`` to ``high``, with degree 0 outside."""
        return self & Interval(low, high)

    @cached_property
    def _trace(self) -> Trace:
        return Trace.of(self, self._landmarks())

    def height(self) -> float:
        """The least upper bound of the degrees."""
        return float(max(self._trace.y.max(), *self([-np.inf, np.inf])))

    def support(self) -> Intervals:
        """Where the degree is above 0."""
        return self._trace.where(lambda x: self._grades(x) > 0)

    def core(self) -> Intervals:
        """Where the degree is 1."""
        return self._trace.where(lambda x: self._grades(x) == 1)

    def cut(self, level: float, *, strong: bool = False) -> Intervals:
        """Where the degree is at least ``level``, or above it if ``strong``. Level 0 gives the support."""
        level = fraction(level, "The level")
        if level == 0:
            return self.support()
        if strong:
            return self._trace.where(lambda x: self(x) > level)
        return self.core() if level == 1 else self._trace.where(lambda x: self(x) >= level)

    def _crossings(self, level: float) -> list[float]:
        return [end for ends in self.cut(level) for end in ends if np.isfinite(end)]

    def crossovers(self) -> list[float]:
        """The points at which the degree passes 0.5."""
        return sorted(set(self._crossings(0.5)))

    def bandwidth(self) -> float:
        """The extent of the 0.5-cut: infinite for an open set, NaN if the degree stays below 0.5."""
        cut = self.cut(0.5)
        return cut[-1][1] - cut[0][0] if cut else np.nan

    def is_convex(self) -> bool:
        """Whether every cut is one interval."""
        return is_unimodal(self._trace.y)

    def is_symmetric(self) -> bool:
        """Whether the set is its own mirror image about some point."""
        trace = self._trace
        if np.ptp(trace.y) == 0:
            return True
        # Cuts show isolated points, and the middles of cells show all that lies between the cuts' levels.
        levels = trace.y.min() + np.ptp(trace.y) * np.linspace(0.013, 0.987, 16)
        ends = [np.array(self._crossings(level)) for level in levels]
        mirrored = np.concatenate([crossings + crossings[::-1] for crossings in ends])
        twice_centre, slack = np.median(mirrored), 1e-9 * trace.span
        x = ((trace.knots[:-1] + trace.knots[1:]) / 2)[np.diff(trace.knots) > slack]
        same_degrees = np.allclose(self(x), self(twice_centre - x), rtol=0, atol=1e-6)
        return same_degrees and np.allclose(mirrored, twice_centre, rtol=1e-15, atol=slack)

    def is_open_left(self) -> bool:
        """Whether the degree tends to 1 on the far left and to 0 on the far right."""
        return self([-np.inf, np.inf]).tolist() == [1, 0]

    def is_open_right(self) -> bool:
        """Whether the degree tends to 0 on the far left and to 1 on the far right."""
        return self([-np.inf, np.inf]).tolist() == [0, 1]

    def is_closed(self) -> bool:
        """Whether the degree tends to 0 on both sides."""
        return not self([-np.inf, np.inf]).any()

    def is_subset(self, other: "FuzzySet") -> bool:
        """Whether no degree is above that of ``other``."""
        excess = Trace.of(lambda x: self(x) - other(x), (self & other)._landmarks())
        return bool(excess.y.max() <= DEGREE_TOLERANCE)

    @cached_property
    def _mass(self) -> Area | DiscreteSet:
        """The area under the set, or its isolated points if it has nothing else."""
        if not self.is_closed():
            raise InputError("An open set has no finite area. Give it a universe with within(low, high).")
        support = self.support()
        if any(low < high for low, high in support):
            area = Area.of(self, self._trace)
            if area.strips.any():
                return area
        return DiscreteSet({low: float(self(low)) for low, high in support if low == high})

    def centroid(self) -> float:
        """The centre of gravity, ∫ x μ(x) dx / ∫ μ(x) dx. Singletons alone give their weighted mean."""
        return self._mass.centroid if isinstance(self._mass, Area) else self._mass.centroid()

    def bisector(self) -> float:
        """The value with half of the area on each side."""
        return self._mass.bisector()

    def _maxima(self) -> Intervals:
        height = self.height()
        if height == 0:
            return []
        if core := self.core():
            return core
        top = self._trace.where(lambda x: self(x) >= height * (1 - 4e-15))
        # Rounding flattens a smooth peak into a sliver, and an asymptote into an endless plateau.
        sliver = 1e-7 * self._trace.span
        return [
            ((low + high) / 2,) * 2 if high - low < sliver else (low, high)
            for low, high in top
            if height < 1 or high - low < np.inf
        ]


def _require_sets(*parts: Any) -> None:
    for part in parts:
        if not isinstance(part, FuzzySet):
            raise InputError(f"A continuous fuzzy set is needed here, not {type(part).__name__}.")


@dataclass(frozen=True)
class Combined(FuzzySet):
    """Two sets joined by a t-norm or a t-conorm."""

    norm: Norm
    first: FuzzySet
    second: FuzzySet

    def __post_init__(self) -> None:
        _require_sets(self.first, self.second)

    def _degrees(self, x: Floats) -> Floats:
        return self.norm(self.first._degrees(x), self.second._degrees(x))

    def _landmarks(self) -> Floats:
        return np.union1d(self.first._landmarks(), self.second._landmarks())

    def _grades(self, x: Floats) -> Floats:
        first, second = self.first._grades(x), self.second._grades(x)
        saturates = self.norm(PARTIAL, PARTIAL) in (0, 1)
        of_partials = super()._grades(x) if saturates else PARTIAL
        return np.where((first == PARTIAL) & (second == PARTIAL), of_partials, self.norm(first, second))


@dataclass(frozen=True)
class Modified(FuzzySet):
    """A set under a complement or a hedge."""

    modifier: Modifier
    original: FuzzySet

    def __post_init__(self) -> None:
        _require_sets(self.original)

    def _degrees(self, x: Floats) -> Floats:
        return self.modifier(self.original._degrees(x))

    def _landmarks(self) -> Floats:
        return self.original._landmarks()

    def _grades(self, x: Floats) -> Floats:
        grades = self.original._grades(x)
        return np.where(grades == PARTIAL, PARTIAL, self.modifier(grades))


@dataclass(frozen=True)
class Constant(FuzzySet):
    """The same degree everywhere. ``Constant(0)`` is the empty set."""

    degree: float

    def __post_init__(self) -> None:
        assign(self, degree=fraction(self.degree, "The degree"))

    def _degrees(self, x: Floats) -> Floats:
        return np.full(x.shape, self.degree)

    def _landmarks(self) -> Floats:
        return np.empty(0)


@dataclass(frozen=True)
class Interval(FuzzySet):
    """The crisp set from ``low`` to ``high``, ends included. Either may be infinite."""

    low: float
    high: float

    def __post_init__(self) -> None:
        ends = floats([self.low, self.high], "The ends of an interval")
        if ends.ndim != 1 or not ends[0] <= ends[1]:
            raise InputError(f"An interval needs low <= high, not {self.low} and {self.high}.")
        assign(self, low=float(ends[0]), high=float(ends[1]))

    def _degrees(self, x: Floats) -> Floats:
        return np.where((x >= self.low) & (x <= self.high), 1.0, 0.0)

    def _landmarks(self) -> Floats:
        return np.array([end for end in (self.low, self.high) if np.isfinite(end)])
