"""The cuboid and prototype shapes: exp(-c · distance), under each concept's own dimension weights."""

import numpy as np
from scipy.special import expit

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats
from conceptspace.learn.tensor.shape import Backward, Parameter, Shape, Values, field_centres, nearest_field
from conceptspace.learn.training import Training
from conceptspace.regions import Region
from conceptspace.regions.cuboids import Cuboids

#: Keeps the distance's slope finite inside a core.
_SOFTENING = 1e-10


class Stars(Shape):
    """A concept's cuboids reach out from one shared point, so it is star-shaped. Prototypes have no sides.

    The rate c · sqrt(weight) on an axis is exp(level + shared + own): a concept's own weights count only
    as far as its examples call for them.
    """

    def __init__(self, training: Training, n_fields: int, rng: np.random.Generator, sides: bool) -> None:
        self.axes, self._has_sides = np.arange(training.space.n_axes), sides
        rows = self.coordinates(training.points)
        means = field_centres(rows, training, 1, rng)
        centres = field_centres(rows, training, n_fields, rng)
        freedom = len(training) - training.n_concepts
        scatter = training.weights @ (rows - means[training.labels, 0]) ** 2
        spreads = np.sqrt((scatter + 2) / (freedom + 2) + 0.1)
        self.sharpness = float(np.sqrt(len(self.axes))) * 2
        self.parameters = {
            "level": Parameter(np.full((training.n_concepts, 1), -np.log(len(self.axes)) / 2), 0.3),
            "shared": Parameter(-np.log(spreads), 0.5),
            "own": Parameter(np.zeros(means[:, 0].shape), 0.2),
            "point": Parameter(means if sides else centres, 0.3),
        }
        if sides:
            for name, reach in (("below", means - centres), ("above", centres - means)):
                lengths = np.maximum(reach, 0) + 0.25 * spreads
                self.parameters[name] = Parameter(np.log(np.expm1(lengths)), 0.7)

    def forward(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        lows, highs = (kernel_array(corner, inputs.dtype) for corner in self._corners(values))
        weights = kernel_array(self._rates(values) ** 2, inputs.dtype)
        squares = np.zeros((*lows.shape[:2], inputs.shape[1]), inputs.dtype)
        _add_squared_gaps(inputs, lows, highs, weights, squares)
        least, shares = nearest_field(squares)
        distances = np.sqrt(least + _SOFTENING)

        def backward(upstream: Floats) -> Values:
            pulls = kernel_array((upstream / -distances)[:, None] * shares, inputs.dtype)
            moments = np.empty((3, *lows.shape))
            _gap_moments(inputs, lows, highs, pulls, moments)
            by_low, by_high, by_rate = moments * weights[:, None]
            by_rate, by_point = by_rate.sum(axis=1), by_low - by_high
            slopes = {
                "level": by_rate.sum(axis=1, keepdims=True),
                "shared": by_rate.sum(axis=0),
                "own": by_rate,
            }
            if not self._has_sides:
                return slopes | {"point": by_point}
            return slopes | {
                "point": by_point.sum(axis=1, keepdims=True),
                "below": -by_low * expit(values["below"]),
                "above": -by_high * expit(values["above"]),
            }

        return -distances, backward

    def regions(self, values: Values) -> list[tuple[Region, ...]]:
        concepts: list[tuple[Region, ...]] = []
        for lows, highs, rates in zip(*self._corners(values), self._rates(values), strict=True):
            cores = [(lows, highs)] if self._has_sides else [(p, p) for p in np.unique(lows, axis=0)]
            c = float(np.linalg.norm(rates))
            concepts.append(tuple(Cuboids.of(self.axes, *core, c, weights=rates**2) for core in cores))
        return concepts

    def _corners(self, values: Values) -> tuple[Floats, Floats]:
        point = values["point"]
        if not self._has_sides:
            return point, point
        return point - np.logaddexp(0, values["below"]), point + np.logaddexp(0, values["above"])

    def _rates(self, values: Values) -> Floats:
        return np.exp(values["level"] + values["shared"] + values["own"])


@kernel
def _add_squared_gaps(inputs: Floats, lows: Floats, highs: Floats, weights: Floats, out: Floats) -> None:
    """out[k, field, row] += Σ_axis weight · gap²."""
    for k in range(lows.shape[0]):
        for field in range(lows.shape[1]):
            total = out[k, field]
            for a in range(len(inputs)):
                low, high, weight, column = lows[k, field, a], highs[k, field, a], weights[k, a], inputs[a]
                for row in range(len(column)):
                    x = column[row]
                    raised = low if x < low else x
                    gap = x - (high if raised > high else raised)
                    total[row] += weight * gap * gap


@kernel
def _gap_moments(inputs: Floats, lows: Floats, highs: Floats, pulls: Floats, out: Floats) -> None:
    """The sums over rows of pull times the gap below, the gap above, and the squared gap."""
    zero = inputs.dtype.type(0)
    for k in range(lows.shape[0]):
        for field in range(lows.shape[1]):
            pull = pulls[k, field]
            for a in range(len(inputs)):
                low, high, column = lows[k, field, a], highs[k, field, a], inputs[a]
                below = above = squared = zero
                for row in range(len(column)):
                    x = column[row]
                    under, over = low - x if x < low else zero, x - high if x > high else zero
                    below += pull[row] * under
                    above += pull[row] * over
                    squared += pull[row] * (under + over) * (under + over)
                out[0, k, field, a], out[1, k, field, a], out[2, k, field, a] = below, above, squared
