"""Fuzzy numbers, held as alpha-cuts."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import common_shape, finite, floats, unit
from conceptspace._record import assign, frozen
from conceptspace._typing import Bools, Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._cuts import as_levels, checked_ends, ends_at, level_reached, nest, refine
from conceptspace.fuzzy._envelope import envelope_cuts

_MOST_STACKED_ENDS = 2**24


@dataclass(frozen=True, init=False, repr=False, eq=False)
class FuzzyNumber:
    """One fuzzy number, or an array of them that broadcasts and indexes like NumPy's.

    ``lower`` and ``upper`` (..., levels) are the ends of the cuts at ``levels``, which rise from 0 (the
    support) to 1 (the core) and are evenly spaced by default. Between levels the ends run in straight lines.
    """

    lower: Floats
    upper: Floats
    levels: Floats

    # Makes ``array * number`` call our operator, and not multiply cell by cell.
    __array_ufunc__ = None

    def __init__(self, lower: ArrayLike, upper: ArrayLike, levels: ArrayLike | None = None) -> None:
        lower, upper = nest(*checked_ends(lower, upper))
        levels = as_levels(lower.shape[-1] if levels is None else levels)
        if len(levels) != lower.shape[-1]:
            raise InputError(f"There are {len(levels)} levels for {lower.shape[-1]} cuts.")
        assign(self, lower=frozen(lower), upper=frozen(upper), levels=frozen(levels))

    @classmethod
    def trapezoid(cls, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> "FuzzyNumber":
        """Support [a, d] and core [b, c]. Arrays give a batch."""
        given = [finite(corner, "A fuzzy number") for corner in (a, b, c, d)]
        common_shape(*(corner.shape for corner in given))
        corners = np.stack(np.broadcast_arrays(*given), axis=-1)
        if (np.diff(corners) < 0).any():
            raise InputError("The corners of a fuzzy number must be in order, from left to right.")
        return cls(corners[..., :2], corners[..., :1:-1])

    @classmethod
    def triangle(cls, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> "FuzzyNumber":
        """Support [a, c] and peak b."""
        return cls.trapezoid(a, b, b, c)

    @classmethod
    def interval(cls, low: ArrayLike, high: ArrayLike) -> "FuzzyNumber":
        """Degree 1 from ``low`` to ``high``, and 0 elsewhere."""
        return cls.trapezoid(low, low, high, high)

    @classmethod
    def crisp(cls, value: ArrayLike) -> "FuzzyNumber":
        """An ordinary number."""
        return cls.interval(value, value)

    @classmethod
    def from_curve(cls, x: ArrayLike, heights: ArrayLike, envelope: str = "peaks") -> "FuzzyNumber":
        """The unimodal envelope of a sampled curve, such as a spectrum, scaled to a peak of 1.

        ``peaks`` joins the samples that beat all before them on the way from either end to the top.
        ``majorant`` fills each dip to the lower of its two rims.
        """
        return cls(*envelope_cuts(x, heights, envelope))

    @classmethod
    def of(cls, value: Any) -> "FuzzyNumber":
        """A fuzzy number as it is, ordinary numbers as crisp ones, and a column of either as a batch."""
        if isinstance(value, FuzzyNumber):
            return value
        cells = np.asarray(value, dtype=None if hasattr(value, "dtype") else object)
        if cells.dtype != object or not any(isinstance(cell, FuzzyNumber) for cell in cells.flat):
            return cls.crisp(value)
        return cls.stack(cells.flat).reshape(*cells.shape)

    @classmethod
    def stack(cls, numbers: Iterable[Any], levels: ArrayLike | None = None) -> "FuzzyNumber":
        """Join numbers of one shape along a new first axis, on ``levels`` or else on all of theirs."""
        parts = [cls.of(number) for number in numbers]
        if len({part.shape for part in parts}) != 1:
            raise InputError("Stacking needs one or more fuzzy numbers, all of the same shape.")
        rows_by_levels = defaultdict(list)
        for row, part in enumerate(parts):
            rows_by_levels[part.levels.tobytes()].append(row)
        groups = list(rows_by_levels.values())
        if levels is None:
            levels = np.unique(np.concatenate([parts[rows[0]].levels for rows in groups]))
            if len(groups) > 1 and len(parts) * parts[0].size * len(levels) > _MOST_STACKED_ENDS:
                raise InputError(
                    f"These numbers have {len(levels)} levels among them. Stack with levels=65, say."
                )
        wanted = as_levels(levels)
        ends = np.empty((2, len(parts), *parts[0].shape, len(wanted)))
        for rows in groups:
            own = np.array([[parts[row].lower for row in rows], [parts[row].upper for row in rows]])
            ends[:, rows] = ends_at(own, parts[rows[0]].levels, wanted)
        return cls(ends[0], ends[1], wanted)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the batch: () for a single number."""
        return self.lower.shape[:-1]

    @property
    def ndim(self) -> int:
        return self.lower.ndim - 1

    @property
    def size(self) -> int:
        return self.lower.size // len(self.levels)

    def _rearranged(self, arrange: Callable[[Floats], Floats]) -> "FuzzyNumber":
        """The same cuts in another layout, which need no second check."""
        return self.with_cuts(arrange(self.lower), arrange(self.upper))

    def with_cuts(self, lower: Floats, upper: Floats) -> "FuzzyNumber":
        """Numbers on these levels, from ends known to be nested. The arrays are taken over, unchecked."""
        number = object.__new__(FuzzyNumber)
        lower.flags.writeable = upper.flags.writeable = False
        assign(number, lower=lower, upper=upper, levels=self.levels)
        return number

    def __getitem__(self, index: Any) -> "FuzzyNumber":
        axes = index if isinstance(index, tuple) else (index,)
        return self._rearranged(lambda ends: ends[(*axes, slice(None))])

    def reshape(self, *shape: int) -> "FuzzyNumber":
        return self._rearranged(lambda ends: ends.reshape(*shape, len(self.levels)))

    def __len__(self) -> int:
        if not self.ndim:  # This error is how NumPy and pandas tell a cell from a sequence.
            raise TypeError("A single fuzzy number has no length.")
        return self.shape[0]

    def __iter__(self) -> Iterator["FuzzyNumber"]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return self.size > 0

    def to_cells(self) -> np.ndarray:
        """An object array of single numbers, such as a table's column."""
        return np.fromiter(self.reshape(self.size), object, self.size).reshape(self.shape)

    def resample(self, levels: ArrayLike) -> "FuzzyNumber":
        """The number with its cuts at ``levels``: a list, or a count of evenly spaced ones."""
        wanted = as_levels(levels)
        return self if np.array_equal(wanted, self.levels) else FuzzyNumber(*self.cut(wanted), wanted)

    def __call__(self, x: ArrayLike) -> Floats:
        """The degree of ``x``, which broadcasts against the batch. NaN gives NaN."""
        x = floats(x, "The values")
        return np.minimum(
            level_reached(self.lower, self.levels, x), level_reached(-self.upper, self.levels, -x)
        )

    def joint(self, point: ArrayLike) -> Floats:
        """The degree of ``point`` (..., axes) in a fuzzy point: a batch with one number per axis."""
        point = floats(point, "The point")
        if not self.ndim or point.shape[-1:] != self.shape[-1:]:
            raise InputError(
                f"A point of shape {point.shape} does not match a fuzzy point of shape {self.shape}."
            )
        return self(point).min(axis=-1)

    def cut(self, level: ArrayLike) -> tuple[Any, Any]:
        """``(low, high)`` at ``level``, each of shape (*batch, *level.shape), or floats if that is ()."""
        wanted = unit(level, "The level")
        low, high = ends_at(self.lower, self.levels, wanted), ends_at(self.upper, self.levels, wanted)
        return (low, high) if low.ndim else (float(low), float(high))

    def support(self) -> tuple[Any, Any]:
        return self.cut(0)

    def core(self) -> tuple[Any, Any]:
        return self.cut(1)

    def height(self) -> Floats:
        """Always 1, as every fuzzy number has a core."""
        return np.ones(self.shape)[()]

    def is_crisp(self) -> Bools:
        return self.lower[..., 0] == self.upper[..., 0]

    def centroid(self) -> Floats:
        """The centre of gravity, ∫ (U² - L²) / 2 dα over ∫ (U - L) dα. A crisp number gives its value."""
        widths, offsets = self.upper - self.lower, self.upper + self.lower
        widths /= np.where(widths[..., :1] > 0, widths[..., :1], 1.0)  # Keeps the moment from overflowing.
        peak, steps = offsets[..., -1].copy(), np.diff(self.levels)
        offsets -= peak[..., None]
        spans = np.convolve(steps, [1, 1])

        def products(first: Floats, second: Floats, weights: Floats) -> Floats:
            return np.einsum("...l,...l,l->...", first, second, weights)

        moment = 2 * products(widths, offsets, spans) + products(widths[..., 1:], offsets[..., :-1], steps)
        moment += products(widths[..., :-1], offsets[..., 1:], steps)
        area = 3 * (widths @ spans)
        return (peak + moment / np.where(area > 0, area, 1.0)) / 2

    def sum(self, axis: int = 0) -> "FuzzyNumber":
        """The sum along an axis of the batch."""
        if not -self.ndim <= axis < self.ndim:
            raise InputError(f"A batch of shape {self.shape} has no axis {axis}.")
        return FuzzyNumber(self.lower.sum(axis % self.ndim), self.upper.sum(axis % self.ndim), self.levels)

    def aligned(self, other: Any) -> tuple["FuzzyNumber", "FuzzyNumber"]:
        """This number and ``other`` on the levels of both."""
        other = FuzzyNumber.of(other)
        common_shape(self.shape, other.shape)
        levels = np.union1d(self.levels, other.levels)
        return self.resample(levels), other.resample(levels)

    def _apply(self, operation: Callable[[Floats, Floats], Floats], other: Any) -> "FuzzyNumber":
        """Cut by cut, for an operation whose extremes lie at the ends of the cuts."""
        a, b = self.aligned(other)

        def ends_of(levels: Floats) -> Floats:
            mine, theirs = a.cut(levels), b.cut(levels)
            results = np.array([operation(x, y) for x in mine for y in theirs])
            return np.array([results.min(axis=0), results.max(axis=0)])

        with np.errstate(over="ignore", invalid="ignore"):  # The constructor refuses what overflowed.
            ends, levels = refine(ends_of, a.levels)
        return FuzzyNumber(ends[0], ends[1], levels)

    def minimum(self, other: Any) -> "FuzzyNumber":
        """The lesser of two numbers, by the extension principle."""
        return self._apply(np.minimum, other)

    def maximum(self, other: Any) -> "FuzzyNumber":
        """The greater of two numbers, by the extension principle."""
        return self._apply(np.maximum, other)

    def __neg__(self) -> "FuzzyNumber":
        return FuzzyNumber(0.0 - self.upper, 0.0 - self.lower, self.levels)

    def __add__(self, other: Any) -> "FuzzyNumber":
        a, b = self.aligned(other)
        return FuzzyNumber(a.lower + b.lower, a.upper + b.upper, a.levels)

    def __sub__(self, other: Any) -> "FuzzyNumber":
        return self + -FuzzyNumber.of(other)

    def __rsub__(self, other: Any) -> "FuzzyNumber":
        return -self + other

    def __mul__(self, other: Any) -> "FuzzyNumber":
        return self._apply(operator.mul, other)

    def __truediv__(self, other: Any) -> "FuzzyNumber":
        divisor = FuzzyNumber.of(other)
        if ((divisor.lower[..., 0] <= 0) & (divisor.upper[..., 0] >= 0)).any():
            raise InputError("Cannot divide by a fuzzy number whose support includes zero.")
        return self._apply(operator.truediv, divisor)

    def __rtruediv__(self, other: Any) -> "FuzzyNumber":
        return FuzzyNumber.of(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        """Whether the shapes and all cuts are the same."""
        if not isinstance(other, FuzzyNumber):
            return NotImplemented
        levels = np.union1d(self.levels, other.levels)
        return np.array_equal(self.cut(levels), other.cut(levels))

    def __hash__(self) -> int:
        return hash(tuple(np.ravel(self.cut([0, 1])).tolist()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FuzzyNumber, (self.lower, self.upper, self.levels)

    def __repr__(self) -> str:
        if len(self.levels) > 2:
            return f"FuzzyNumber({self.lower.tolist()}, {self.upper.tolist()}, {self.levels.tolist()})"
        a, b = np.moveaxis(self.lower, -1, 0).tolist()
        d, c = np.moveaxis(self.upper, -1, 0).tolist()
        if a == d:
            return f"FuzzyNumber.crisp({a})"
        return (
            f"FuzzyNumber.triangle({a}, {b}, {d})" if b == c else f"FuzzyNumber.trapezoid({a}, {b}, {c}, {d})"
        )

    def __str__(self) -> str:
        if self.ndim:
            return f"fuzzy numbers of shape {self.shape}"
        (a, d), (b, c) = self.support(), self.core()
        core = f"{b:g}" if b == c else f"{b:g} to {c:g}"
        return core if (a, d) == (b, c) else f"about {core} ({a:g} to {d:g})"
