"""Fuzzy sets on a finite universe."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from conceptspace._checks import finite, fraction, is_missing, unit
from conceptspace._record import assign, frozen
from conceptspace._typing import Bools, Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._operators import DEGREE_TOLERANCE, SetOfValues
from conceptspace.fuzzy.hedges import Modifier
from conceptspace.fuzzy.norms import Norm


def unimodal_majorant(values: Floats) -> Floats:
    """The least sequence that rises, then falls, and is nowhere below ``values``."""
    return np.minimum(np.maximum.accumulate(values), np.maximum.accumulate(values[::-1])[::-1])


def is_unimodal(degrees: Floats) -> bool:
    """Whether the degrees never fall and then rise again."""
    return bool((unimodal_majorant(degrees) - degrees <= DEGREE_TOLERANCE).all())


@dataclass(frozen=True, init=False, repr=False, eq=False)
class DiscreteSet(SetOfValues["DiscreteSet"]):
    """A degree for each element of a finite universe, as in ``DiscreteSet({"Boston": 0.8, "LA": 0.6})``.

    Anything else has degree 0. Regions come as lists of elements. The properties that need an order, such
    as convexity and the centroid, need the elements to be numbers.
    """

    elements: tuple[Hashable, ...]
    degrees: Floats

    def __init__(self, degrees: Mapping[Any, Any]) -> None:
        if not isinstance(degrees, Mapping):
            raise InputError("A discrete set is made from a dictionary of elements and their degrees.")
        values = unit(list(degrees.values()), "Degrees")
        if values.ndim != 1:
            raise InputError("Each element takes a single degree.")
        assign(self, elements=tuple(degrees), degrees=frozen(values))

    def to_dict(self) -> dict[Any, float]:
        return dict(zip(self.elements, self.degrees.tolist(), strict=True))

    def __call__(self, x: Any) -> Floats:
        """The degree of an element, or of each in a list or array. None, NaN, NaT and NA give NaN."""
        table = self.to_dict()

        def degree(element: Any) -> float:
            return table.get(element, np.nan if is_missing(element) else 0.0)

        if isinstance(x, tuple) and x in table:
            return np.array(table[x])[()]
        cells = np.asarray(x, dtype=object)
        return np.reshape([degree(cell) for cell in cells.flat], cells.shape)[()]

    def _aligned(self, other: Any) -> tuple[list[Any], list[float], list[float]]:
        """The elements of both universes, with their degrees in each set."""
        if not isinstance(other, DiscreteSet):
            raise InputError(f"A discrete fuzzy set is needed here, not {type(other).__name__}.")
        mine, theirs = self.to_dict(), other.to_dict()
        elements = list(mine | theirs)
        return elements, [mine.get(e, 0.0) for e in elements], [theirs.get(e, 0.0) for e in elements]

    def _combine(self, other: Any, norm: Norm) -> "DiscreteSet":
        elements, mine, theirs = self._aligned(other)
        return DiscreteSet(dict(zip(elements, norm(mine, theirs), strict=True)))

    def _modify(self, modifier: Modifier) -> "DiscreteSet":
        return DiscreteSet(dict(zip(self.elements, modifier(self.degrees), strict=True)))

    def _uniform(self, degree: float) -> "DiscreteSet":
        return DiscreteSet(dict.fromkeys(self.elements, degree))

    def clip(self, height: float) -> "DiscreteSet":
        """The set with its top cut off: min(degree, height)."""
        return self & self._uniform(height)

    def scale(self, factor: float) -> "DiscreteSet":
        """The set with every degree multiplied by ``factor``."""
        return self.intersect(self._uniform(factor), "product")

    def _select(self, chosen: Bools) -> list[Any]:
        return [self.elements[index] for index in np.flatnonzero(chosen)]

    def height(self) -> float:
        """The highest degree."""
        return float(self.degrees.max(initial=0.0))

    def support(self) -> list[Any]:
        """The elements of degree above 0."""
        return self.cut(0)

    def core(self) -> list[Any]:
        """The elements of degree 1."""
        return self.cut(1)

    def cut(self, level: float, *, strong: bool = False) -> list[Any]:
        """The elements of degree at least ``level``, or above it if ``strong``. Level 0 gives the support."""
        level = fraction(level, "The level")
        return self._select(self.degrees > level if strong or level == 0 else self.degrees >= level)

    def crossovers(self) -> list[Any]:
        """The elements of degree 0.5."""
        return self._select(np.abs(self.degrees - 0.5) <= DEGREE_TOLERANCE)

    def is_subset(self, other: "DiscreteSet") -> bool:
        """Whether no degree is above that of ``other``."""
        _, mine, theirs = self._aligned(other)
        return bool((np.subtract(mine, theirs) <= DEGREE_TOLERANCE).all())

    def _in_order(self) -> tuple[Floats, Floats]:
        if not all(isinstance(element, Real) for element in self.elements):
            raise InputError("This needs a universe of numbers, but some elements are not numbers.")
        x = finite(self.elements, "The elements")
        return np.sort(x), self.degrees[x.argsort()]

    def bandwidth(self) -> float:
        """The extent of the 0.5-cut, or NaN if that is empty."""
        x, degrees = self._in_order()
        return float(np.ptp(x[degrees >= 0.5])) if self.height() >= 0.5 else np.nan

    def is_convex(self) -> bool:
        """Whether every cut is a run of neighbouring elements."""
        return is_unimodal(self._in_order()[1])

    def is_symmetric(self) -> bool:
        """Whether the support and its degrees are their own mirror image."""
        x, degrees = self._in_order()
        gaps, degrees = np.diff(x[degrees > 0]), degrees[degrees > 0]
        return all(np.allclose(part, part[::-1], rtol=1e-9, atol=0) for part in (gaps, degrees))

    def _outer_degrees(self) -> list[float]:
        degrees = self._in_order()[1]
        return degrees[[0, -1]].tolist() if len(degrees) else [0, 0]

    def is_open_left(self) -> bool:
        """Whether the least element has degree 1 and the greatest 0."""
        return self._outer_degrees() == [1, 0]

    def is_open_right(self) -> bool:
        """Whether the least element has degree 0 and the greatest 1."""
        return self._outer_degrees() == [0, 1]

    def is_closed(self) -> bool:
        """Whether the least and the greatest element both have degree 0."""
        return self._outer_degrees() == [0, 0]

    def centroid(self) -> float:
        """The mean of the elements, weighted by degree."""
        x, degrees = self._in_order()
        return float(np.average(x, weights=degrees)) if degrees.any() else np.nan

    def bisector(self) -> float:
        """The median of the elements, weighted by degree."""
        x, degrees = self._in_order()
        if not degrees.any():
            return np.nan
        halves = degrees.sum() / 2 * np.array([1 - DEGREE_TOLERANCE, 1 + DEGREE_TOLERANCE])
        return float(x[np.searchsorted(degrees.cumsum(), halves)].mean())

    def _maxima(self) -> list[tuple[float, float]]:
        x, degrees = self._in_order()
        return [(value, value) for value in x[degrees > self.height() * (1 - DEGREE_TOLERANCE)].tolist()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DiscreteSet) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(frozenset(self.to_dict().items()))

    def __repr__(self) -> str:
        return f"DiscreteSet({self.to_dict()!r})"
