"""A radial basis function: a Gaussian bell of height 1."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from conceptspace._compute import kernel_array
from conceptspace._record import require_array, require_indices
from conceptspace._typing import Floats
from conceptspace.regions.base import Region, Scorer
from conceptspace.regions.ellipsoid import whitened_squares
from conceptspace.space import Points, Space


class Radial(Region, tag="radial", frozen=True):
    """Degree exp(-|W (x - centre)|² / 2). W'W is the inverse of the bell's covariance."""

    axes: np.ndarray
    centre: np.ndarray
    #: W, lower triangular.
    whitening: np.ndarray

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "bell's axes")
        require_array(self.centre, self.axes.shape, "bell's centres")
        require_array(self.whitening, self.axes.shape * 2, "bell's weights")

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
            return squares / -2

        return score

    def shares(self, points: Points) -> Floats:
        offsets = points.filled[:, self.axes] - self.centre.astype(float)
        parts = offsets * (offsets @ self.whitening.T @ self.whitening)
        return points.space.by_dimension(parts / 2, self.axes)
