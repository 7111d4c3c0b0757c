"""What the regions share whose degree falls with the whitened distance from one centre."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from conceptspace._checks import require_array, require_indices
from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Points, Space

#: Rows that a kernel turns on their side at a time, so that its inner loops run along them.
TILE = 64


class Whitened(Region, frozen=True):
    """The log degree is ``falloff(|W (x - centre)|²)``. W'W is the inverse of a covariance."""

    axes: np.ndarray
    centre: np.ndarray
    #: W, lower triangular.
    whitening: np.ndarray

    def falloff(self, squares: Floats) -> Floats:
        raise NotImplementedError

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "region's axes")
        require_array(self.centre, self.axes.shape, "region's centres")
        require_array(self.whitening, self.axes.shape * 2, "region's weights")

    def batch_key(self) -> object:
        return self.axes.tobytes()

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        axes = kernel_array(regions[0].axes, np.int64)
        centres = np.array([region.centre for region in regions], np.float32)
        whitenings = np.array([region.whitening for region in regions], np.float32)

        def score(points: Points) -> Floats:
            squares = np.empty((len(points), len(regions)))
            whitened_squares(points.filled, axes, centres, whitenings, squares)
            return regions[0].falloff(squares)

        return score

    def shares(self, points: Points) -> Floats:
        offsets = points.filled[:, self.axes] - self.centre.astype(float)
        parts = offsets * (offsets @ self.whitening.T @ self.whitening)
        squares = np.maximum(parts.sum(axis=1, keepdims=True), 1e-12)
        return points.space.by_dimension(parts * (-self.falloff(squares) / squares), self.axes)


@kernel
def whitened_squares(points: Floats, axes: Ints, centres: Floats, whitenings: Floats, out: Floats) -> None:
    """out[row, k] = |W_k (x[axes] - centre_k)|² for lower triangular W_k."""
    n_axes = len(axes)
    tile = np.zeros((n_axes, TILE), np.float32)
    offsets = np.zeros((n_axes + 3, TILE), np.float32)
    weights = np.zeros(n_axes + 3, np.float32)
    along, total = np.empty(TILE, np.float32), np.empty(TILE, np.float32)
    for first in range(0, len(points), TILE):
        count = min(TILE, len(points) - first)
        for row in range(count):
            for a in range(n_axes):
                tile[a, row] = points[first + row, axes[a]]
        for k in range(len(centres)):
            for a in range(n_axes):
                for row in range(TILE):
                    offsets[a, row] = tile[a, row] - centres[k, a]
            for row in range(TILE):
                total[row] = 0
            for a in range(n_axes):
                for b in range(a + 4):
                    weights[b] = whitenings[k, a, b] if b <= a else 0
                for row in range(TILE):
                    along[row] = 0
                for b in range(0, a + 1, 4):
                    w0, w1, w2, w3 = weights[b], weights[b + 1], weights[b + 2], weights[b + 3]
                    for row in range(TILE):
                        along[row] += (w0 * offsets[b, row] + w1 * offsets[b + 1, row]) + (
                            w2 * offsets[b + 2, row] + w3 * offsets[b + 3, row]
                        )
                for row in range(TILE):
                    total[row] += along[row] * along[row]
            for row in range(count):
                out[first + row, k] = total[row]
