"""A profile: a fuzzy cuboid with a membership function of free shape along each axis."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array, require_indices
from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Points, Space


class Profile(Region, tag="profile", frozen=True):
    """The product of one fuzzy set per axis. It can hold thresholds, which round regions cannot."""

    axes: np.ndarray
    #: Each axis's first and last knot: (2, axes). The knots between them are evenly spaced.
    span: np.ndarray
    #: Log membership at each knot: (axes, knots). It is straight between knots, and level beyond them.
    curves: np.ndarray

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "profile's axes")
        require_array(self.span, (2, len(self.axes)), "profile's spans")
        require_array(self.curves, (len(self.axes), None), "profile's curves")
        require(self.curves.shape[1] >= 2 and (self.span[1] > self.span[0]).all(), "A profile has no width.")

    def batch_key(self) -> object:
        return self.axes.tobytes(), self.span.tobytes(), self.curves.shape

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        axes, span = kernel_array(regions[0].axes, np.int64), kernel_array(regions[0].span)
        curves = kernel_array(np.stack([region.curves for region in regions], axis=-1))

        def score(points: Points) -> Floats:
            totals = np.zeros((len(points), len(regions)))
            add_curves(points.filled, axes, span, curves, totals)
            return totals

        return score

    def shares(self, points: Points) -> Floats:
        steps = self.curves.shape[1] - 1
        places = knot_places(points.filled[:, self.axes], self.span, steps)
        below, axis = np.minimum(places.astype(int), steps - 1), np.arange(len(self.axes))
        left, right = self.curves[axis, below], self.curves[axis, below + 1]
        return points.space.by_dimension(-(left + (places - below) * (right - left)), self.axes)


def knot_places(coordinates: Floats, span: Floats, steps: int) -> Floats:
    """Where coordinates (rows, axes) lie among the knots, from 0 to ``steps``."""
    return np.clip((coordinates - span[0]) / (span[1] - span[0]), 0, 1) * steps


@kernel
def add_curves(points: Floats, axes: Ints, span: Floats, curves: Floats, out: Floats) -> None:
    """``curves`` is (axes, knots, regions)."""
    steps = curves.shape[1] - 1
    for a in range(len(axes)):
        low, scale = span[0, a], steps / (span[1, a] - span[0, a])
        for row in range(len(points)):
            place = (points[row, axes[a]] - low) * scale
            place = min(place, steps) if place > 0 else 0.0
            below = min(int(place), steps - 1)
            part = place - below
            for k in range(curves.shape[2]):
                out[row, k] += curves[a, below, k] + part * (curves[a, below + 1, k] - curves[a, below, k])
