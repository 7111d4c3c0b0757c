"""A convex hull: the region that a concept's examples span in one domain."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array, require_indices, require_positive
from conceptspace._compute import kernel_array
from conceptspace._typing import Floats
from conceptspace.regions.base import Region, Scorer
from conceptspace.regions.hull_distance import distances_to_hulls, gaps_to_hull
from conceptspace.space import Points, Space

MAX_HULL_AXES = 512
MAX_VERTICES = 1_024


class Hull(Region, tag="hull", frozen=True):
    """Degree exp(-steepness · d), where d² is the least Σ_a weight_a (x_a - y_a)² over y in the hull.

    The hull may be flat, a line or a single point.
    """

    axes: np.ndarray
    #: (vertices, axes), in no order.
    vertices: np.ndarray
    weights: np.ndarray
    steepness: float = 1.0

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "hull's axes")
        require(1 <= len(self.axes) <= MAX_HULL_AXES, f"A hull has 1 to {MAX_HULL_AXES} axes.")
        require_array(self.vertices, (None, len(self.axes)), "hull's vertices")
        require(1 <= len(self.vertices) <= MAX_VERTICES, f"A hull has 1 to {MAX_VERTICES:,} vertices.")
        require_array(self.weights, self.axes.shape, "hull's weights")
        require((self.weights > 0).all(), "A hull's weights must be positive.")
        require_positive(self.steepness, "hull's steepness")

    def batch_key(self) -> object:
        return self.axes.tobytes()

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        stretches, vertices = zip(*(hull._stretched for hull in regions), strict=True)
        packed = kernel_array(stretches), np.concatenate([own.ravel() for own in vertices])
        starts = np.cumsum([0, *(own.size for own in vertices)], dtype=np.int64)
        slopes = np.array([-hull.steepness for hull in regions])

        def score(points: Points) -> Floats:
            places = kernel_array(points.filled[:, regions[0].axes])
            return distances_to_hulls(places, *packed, starts) * slopes

        return score

    def shares(self, points: Points) -> Floats:
        stretch, vertices = self._stretched
        squares = gaps_to_hull(kernel_array(points.filled[:, self.axes] * stretch), vertices) ** 2
        distances = np.sqrt(np.maximum(squares.sum(axis=1, keepdims=True), 1e-300))
        return points.space.by_dimension(self.steepness * squares / distances, self.axes)

    @cached_property
    def _stretched(self) -> tuple[Floats, Floats]:
        stretch = np.sqrt(self.weights, dtype=float)
        return stretch, kernel_array((self.vertices * stretch).T)
