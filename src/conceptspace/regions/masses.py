"""Masses: stored points that attract a case, the more the nearer it is."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array, require_indices, require_positive
from conceptspace._compute import kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.regions.attraction import axis_shares, log_potentials, tiled
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Points, Space

_MOST_ANCHORS = 1_024
#: A mass under this share of a typical example's is a stray answer in a table of counts.
_STRAY = 0.02
#: A place that so many examples share is its own neighbour. A few repeats must not shrink the reach.
_CROWD = 10


class Masses(Region, tag="masses", frozen=True):
    """Degree Σ_j mass_j (1 + Σ_a weight_a |x_a - position_ja|)^-exponent: a softened Newton potential.

    The distance is city-block, so that one very different value counts for no more than its size.
    """

    axes: np.ndarray
    #: (masses, axes)
    positions: np.ndarray
    #: They sum to 1, which keeps the degree within [0, 1].
    masses: np.ndarray
    weights: np.ndarray
    exponent: float

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "masses' axes")
        require_array(self.masses, (None,), "masses")
        require_array(self.positions, (len(self.masses), len(self.axes)), "masses' positions")
        require_array(self.weights, self.axes.shape, "masses' weights")
        require(len(self.masses) and self.masses.min() > 0, "Masses must be positive.")
        require((self.weights >= 0).all(), "Weights cannot be negative.")
        require_positive(self.exponent, "exponent")

    @property
    def n_parts(self) -> int:
        return len(self.masses)

    @cached_property
    def anchors(self) -> Floats:
        """Positions that show how far the concept reaches, drawn evenly by mass."""
        masses = self.masses * (self.masses >= _STRAY * np.average(self.masses, weights=self.masses))
        below = np.cumsum(masses, dtype=float)
        count = min(round(below[-1] / masses[masses > 0].min()), _MOST_ANCHORS)
        drawn = np.searchsorted(below, (np.arange(count) + 0.5) / count * below[-1])
        draws = np.bincount(drawn, minlength=len(below))
        return np.repeat(self.positions, np.digitize(draws, [1, _CROWD]), axis=0)

    def batch_key(self) -> object:
        return self.axes.tobytes(), self.weights.tobytes(), self.exponent

    @cached_property
    def _salient(self) -> Ints:
        """The positions in ``axes`` of those that have any weight."""
        return np.flatnonzero(self.weights)

    def _places(self) -> Floats:
        """The positions with the weights applied: (masses, salient axes)."""
        return kernel_array((self.positions * self.weights)[:, self._salient], np.float32)

    def _stretched(self, points: Points) -> Floats:
        stretched = points.filled.take(self.axes[self._salient], axis=1)
        stretched *= self.weights[self._salient]
        return stretched

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        first = regions[0]
        places = tiled(np.vstack([region._places() for region in regions]))
        masses = np.concatenate([region.masses for region in regions], dtype=np.float32)
        bounds = np.cumsum([0, *(region.n_parts for region in regions)], dtype=np.int64)

        def score(points: Points) -> Floats:
            scores = np.empty((len(points), len(regions)))
            stretched = first._stretched(points)
            log_potentials(stretched, places, masses, bounds, float(first.exponent), scores)
            return scores

        return score

    def shares(self, points: Points) -> Floats:
        shares = np.zeros((len(points), len(self._salient)))
        stretched, places = self._stretched(points), self._places()
        axis_shares(
            stretched,
            tiled(places),
            places,
            kernel_array(self.masses, np.float32),
            float(self.exponent),
            shares,
        )
        return points.space.by_dimension(shares, self.axes[self._salient])
