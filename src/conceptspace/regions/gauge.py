"""The metric on (position, fuzzy number) pairs, as it applies to the points of a space."""

import math
from functools import cached_property
from typing import Literal

import numpy as np

from conceptspace._checks import require, require_array, require_indices
from conceptspace._compute import kernel_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.fuzzy import FuzzyNumber, PairMetric, Pairs
from conceptspace.fuzzy.metrics import unit_vectors
from conceptspace.regions.pair_kernels import FUZZY_CODES, GREAT_CIRCLE, Packed, all_distances
from conceptspace.space import Fuzzy, Points, Space
from conceptspace.space.space import fuzzy_numbers


def fuzzy_column(space: Space) -> int | None:
    """The dimension that holds the pairs' fuzzy numbers."""
    columns = [at for at, dimension in enumerate(space.dimensions) if isinstance(dimension, Fuzzy)]
    require(len(columns) < 2, f"These settings take one fuzzy-valued column, not {len(columns)}.")
    return columns[0] if columns else None


class Gauge(Record, frozen=True):
    """A ``PairMetric`` whose position is ``axes`` times ``stretch``, and whose fuzzy number is ``column``."""

    axes: np.ndarray
    stretch: np.ndarray
    #: The fuzzy dimension. Without one, every point has the number 1.
    column: int | None = None
    weights: tuple[float, float] = (1.0, 0.0)
    #: JSON has no infinity, so that order is written as a word.
    position: float | Literal["inf", "great_circle"] = 2.0
    fuzzy: str = "dH1"
    radius: float = 1.0

    @classmethod
    def of(cls, metric: PairMetric, space: Space) -> "Gauge":
        """The metric between a space's one fuzzy dimension, if it has one, and all its other axes."""
        column = fuzzy_column(space)
        axes, (first, second) = np.flatnonzero(space.owners != column), metric.weights
        require(
            (first and len(axes)) or (second and column is not None),
            f"With weights {metric.weights}, the metric ignores every column of this table.",
        )
        position = "inf" if metric.position == math.inf else metric.position
        return cls(axes, np.ones(len(axes)), column, (first, second), position, metric.fuzzy, metric.radius)  # type: ignore[arg-type]

    @cached_property
    def metric(self) -> PairMetric:
        position = math.inf if self.position == "inf" else self.position
        return PairMetric(self.weights, position, self.fuzzy, self.radius)

    @property
    def key(self) -> object:
        return self.axes.tobytes(), self.stretch.tobytes(), self.column, self.metric

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "metric's axes")
        require_array(self.stretch, self.axes.shape, "metric's stretches")
        require(
            self.metric.position != "great_circle" or len(self.axes) == 2,
            "The great circle needs two position columns: longitude, then latitude.",
        )
        if self.column is not None:
            fits = 0 <= self.column < len(space) and isinstance(space.dimensions[self.column], Fuzzy)
            require(fits, "The metric's fuzzy dimension does not exist.")

    def pairs(self, points: Points) -> Pairs:
        """Points as pairs (rows,), with their blanks estimated."""
        return Pairs(self._positions(points) * self.stretch, self._values(points))

    def _positions(self, points: Points) -> Floats:
        if not len(self.axes):
            return np.empty((len(points), 0))
        positions = points.coordinates[:, self.axes]
        if (blank := np.isnan(positions)).any():
            positions[blank] = points.filled[:, self.axes][blank]
            if self.position == "great_circle":
                positions[blank[:, 1], 1] = positions[blank[:, 1], 1].clip(-90, 90)
        return positions

    def _values(self, points: Points) -> FuzzyNumber:
        if self.column is None:
            return FuzzyNumber.crisp(np.ones(len(points)))
        at, space = self.column, points.space
        dimension = space.dimensions[at]
        assert isinstance(dimension, Fuzzy)
        numbers = fuzzy_numbers(dimension, points.values[:, at], points.fuzzy.get(at))
        if not (blank := np.isnan(points.values[:, at])).any():
            return numbers
        # The ends are estimated one by one, so only sorting makes them nest.
        ends = np.sort(points[blank].filled[:, space.starts[at] : space.starts[at + 1]].astype(float))
        low, high = np.split(ends / dimension.slope + dimension.origin, 2, axis=1)
        lower, upper = numbers.lower.copy(), numbers.upper.copy()
        lower[blank], upper[blank] = FuzzyNumber(low, high[:, ::-1], dimension.levels).cut(numbers.levels)
        return FuzzyNumber(lower, upper, numbers.levels)

    def pack(self, masses: Pairs, levels: Floats) -> Packed:
        """Masses laid out for ``distances``, with their cuts at ``levels``."""
        places, flanks, blends = self._arrays(masses, levels)
        position = self.metric.position
        return Packed(
            kernel_array(places.T),
            flanks,
            kernel_array(blends.transpose(1, 2, 0)),
            kernel_array(levels),
            GREAT_CIRCLE if isinstance(position, str) else position,
            FUZZY_CODES[self.fuzzy],
            float(self.weights[0] * self.radius),
            0.0 if self.column is None else float(self.weights[1]),
        )

    def distances(self, cases: Pairs, packed: Packed) -> Floats:
        """(cases, masses)"""
        distances = np.empty((len(cases), len(packed.flanks)))
        all_distances(*self._arrays(cases, packed.levels), packed, distances)
        return distances

    def _arrays(self, pairs: Pairs, levels: Floats) -> tuple[Floats, Floats, Floats]:
        places = unit_vectors(pairs.positions) if self.position == "great_circle" else pairs.positions
        values = (
            pairs.values if np.array_equal(levels, pairs.values.levels) else pairs.values.resample(levels)
        )
        flanks = np.stack([values.lower, -values.upper], axis=1)
        blends = np.stack([values.lower - values.upper, values.lower + values.upper], axis=2)
        return kernel_array(places), kernel_array(flanks), kernel_array(blends)
