"""Type-2 fuzzy sets: sets whose degrees are themselves fuzzy numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import finite, unit
from conceptspace._record import assign, frozen
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy.integral import box_corners, box_points, weighted_sum
from conceptspace.fuzzy.number import FuzzyNumber
from conceptspace.fuzzy.pairs import Pairs

_MOST_CELLS = 10**7


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Type2Set:
    """Distinct ``positions`` (n, axes), each with a fuzzy degree in ``values`` (n,); 0 everywhere else.

    The degrees lie within [0, 1]. Ordinary numbers give a type-1 set. ``masses`` is the measure of each
    position in an integral: 1 for listed points, the cell's volume for a sampled region. ``cell`` (axes,)
    is the size of the box that each position is the centre of, and 0 for listed points.
    """

    pairs: Pairs
    masses: Floats
    cell: Floats

    def __init__(
        self, positions: ArrayLike, values: Any, masses: ArrayLike = 1.0, cell: ArrayLike = 0.0
    ) -> None:
        pairs, masses = Pairs(positions, values), finite(masses, "The masses")
        if len(pairs.shape) != 1 or not len(pairs):
            raise InputError(
                "A type-2 set needs a list of one or more positions, and a fuzzy number for each."
            )
        unit(pairs.values.support(), "The fuzzy degrees of a type-2 set")
        if len(np.unique(pairs.positions, axis=0)) < len(pairs):
            raise InputError("The positions of a type-2 set must all be different.")
        if masses.shape not in ((), pairs.shape) or (masses <= 0).any():
            raise InputError("The masses must be positive: one for all positions, or one for each.")
        cell, axes = finite(cell, "The cell"), pairs.positions.shape[1:]
        if cell.shape not in ((), axes) or (cell < 0).any():
            raise InputError("The cell needs one size for all axes, or one for each, and none below 0.")
        masses, cell = np.broadcast_to(masses, pairs.shape), np.broadcast_to(cell, axes)
        assign(self, pairs=pairs, masses=frozen(masses), cell=frozen(cell))

    @classmethod
    def sample(
        cls, density: Callable[[Floats], Any], low: ArrayLike, high: ArrayLike, cells: int
    ) -> "Type2Set":
        """A region, as the centres of a box's cells, ``cells`` to an axis.

        ``density`` maps points (n,), or (n, axes) for a box, to n fuzzy degrees.
        """
        start, stop = box_corners(low, high)
        if not isinstance(cells, int | np.integer) or cells < 1 or int(cells) ** len(start) > _MOST_CELLS:
            raise InputError(
                f"cells must be a positive whole number that gives at most {_MOST_CELLS:,} in all."
            )
        points = box_points(start, stop, (np.arange(cells) + 0.5) / cells)
        values = FuzzyNumber.of(density(points if np.ndim(low) else points[:, 0])) + np.zeros(len(points))
        return cls(points, values, np.prod((stop - start) / cells), (stop - start) / cells)

    @property
    def positions(self) -> Floats:
        return self.pairs.positions

    @property
    def values(self) -> FuzzyNumber:
        return self.pairs.values

    def base(self) -> Floats:
        """The positions (k, axes) whose degree is not a crisp 0."""
        return self.positions[self.values.support()[1] > 0]

    def _rows(self, points: Floats) -> np.ndarray:
        """The row of each of ``points`` (k, axes) among the positions, or -1."""
        if points.shape[1] != self.positions.shape[1]:
            raise InputError(
                f"The set has {self.positions.shape[1]} axes, but the positions have {points.shape[1]}."
            )
        labels = np.unique(np.concatenate([self.positions, points]), axis=0, return_inverse=True)[1].ravel()
        rows = np.full(len(labels), -1)
        rows[labels[: len(self.pairs)]] = np.arange(len(self.pairs))
        return rows[labels[len(self.pairs) :]]

    def __call__(self, positions: ArrayLike) -> FuzzyNumber:
        """The fuzzy degree at ``positions`` (..., axes). With one axis, plain numbers will do."""
        points = finite(positions, "Positions")
        if not points.ndim or (self.positions.shape[1] == 1 and points.ndim == 1):
            points = points[..., None]
        rows = self._rows(points.reshape(-1, points.shape[-1])).reshape(points.shape[:-1])
        return self.values[rows] * (rows >= 0)

    def integral(self) -> FuzzyNumber:
        """The fuzzy total mass, Σ m·x*."""
        return weighted_sum(self.values, self.masses)

    def _merge(self, other: Any, combine: Callable[[FuzzyNumber, FuzzyNumber], FuzzyNumber]) -> "Type2Set":
        if not isinstance(other, Type2Set):
            raise InputError(f"A type-2 set is needed here, not {type(other).__name__}.")
        rows = self._rows(other.positions)
        new = rows < 0
        if not np.allclose(self.masses[rows[~new]], other.masses[~new], rtol=1e-9, atol=0):
            raise InputError("The sets give different masses to a position that they share.")
        if not np.allclose(self.cell, other.cell, rtol=1e-9, atol=0):
            raise InputError("The sets are sampled in cells of different sizes.")
        positions = np.concatenate([self.positions, other.positions[new]])
        masses = np.concatenate([self.masses, other.masses[new]])
        return Type2Set(positions, combine(self(positions), other(positions)), masses, self.cell)

    def __and__(self, other: "Type2Set") -> "Type2Set":
        """The meet: the fuzzy minimum of the degrees."""
        return self._merge(other, FuzzyNumber.minimum)

    def __or__(self, other: "Type2Set") -> "Type2Set":
        """The join: the fuzzy maximum of the degrees."""
        return self._merge(other, FuzzyNumber.maximum)

    def __invert__(self) -> "Type2Set":
        """1 - x* at each of the positions."""
        return Type2Set(self.positions, 1 - self.values, self.masses, self.cell)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Type2Set):
            return NotImplemented
        same_measure = np.array_equal(self.masses, other.masses) and np.array_equal(self.cell, other.cell)
        return self.pairs == other.pairs and same_measure

    def __hash__(self) -> int:
        return hash(self.pairs)

    def __repr__(self) -> str:
        cell = f", {self.cell.tolist()}" if self.cell.any() else ""
        return f"Type2Set({self.positions.tolist()}, {self.values!r}, {self.masses.tolist()}{cell})"
