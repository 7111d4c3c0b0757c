"""How far a case lies from a concept when every dimension counts, salient or not."""

import math
from functools import cached_property
from statistics import NormalDist

import numpy as np

from conceptspace._checks import require, require_array, require_indices, require_positive
from conceptspace._compute import kernel, kernel_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.regions.attraction import GROUP, TILE, buffer, least_bits, tiled, tiled_distances
from conceptspace.space import Points, Space
from conceptspace.space._placing import FARTHEST
from conceptspace.space.space import Filling

#: The membership of a case at the concept's reach.
EDGE_MEMBERSHIP = 0.05
#: The membership of a concept's median example.
MEDIAN_MEMBERSHIP = 0.9
#: The standard normal deviates at which the quantiles of a concept's distances are kept.
DEVIATES = np.linspace(-2.5, 3.5, 25)


def deviate_of(p_value: float) -> float:
    """The standard normal deviate that this share of cases exceeds."""
    return -NormalDist().inv_cdf(p_value)


def p_values_of(deviates: Floats) -> Floats:
    """The inverse of ``deviate_of``."""
    return _normal_tail(kernel_array(deviates))


class Extent(Record, frozen=True):
    """Distance to a concept's centre and two nearest masses, under the concept's own covariance."""

    #: Over every axis.
    centre: np.ndarray
    spread: np.ndarray
    #: The axes whose correlations are known, and the matrix that undoes them. The rest count one by one.
    axes: np.ndarray
    whitening: np.ndarray
    #: Whether distance is measured from the concept's masses.
    from_masses: bool = False
    #: The distance that few unseen examples exceed.
    reach: float = 1.0
    #: How sharply membership falls towards the reach.
    steepness: float = 2.0
    #: The logarithms of held-out examples' remoteness, at ``DEVIATES``.
    log_quantiles: np.ndarray | None = None
    #: On ``axes``, as the examples had it before any shrinking. Only updating needs it.
    covariance: np.ndarray | None = None
    #: How many examples a mass stands for, at least.
    rows_per_mass: int = 1

    def check(self, space: Space) -> None:
        require_array(self.centre, (space.n_axes,), "extent's centres")
        require_array(self.spread, (space.n_axes,), "extent's spreads")
        require_indices(self.axes, space.n_axes, "extent's axes")
        require_array(self.whitening, self.axes.shape * 2, "extent's weights")
        require((self.whitening.diagonal() > 0).all(), "The extent's own weights must be positive.")
        require((self.spread > 0).all(), "The extent's spreads must be positive.")
        require_positive(self.reach, "reach")
        require_positive(self.rows_per_mass, "rows per mass")
        require_positive(self.steepness, "steepness")
        if self.covariance is not None:
            require_array(self.covariance, self.whitening.shape, "extent's covariances")
        if self.log_quantiles is not None:
            require_array(self.log_quantiles, DEVIATES.shape, "extent's quantiles")
            require((np.diff(self.log_quantiles) > 0).all(), "The extent's quantiles must rise.")

    @cached_property
    def _filling(self) -> Filling:
        return Filling.of(self.centre.astype(float), self.axes, self.whitening.T @ self.whitening)

    def remoteness(self, points: Points, anchors: Floats | None = None) -> Floats:
        """Distance over reach: (rows,). ``anchors`` are (masses, self.axes)."""
        filled = self._most_fitting(points)
        centre = self.centre[self.axes].astype(float)
        whitened = (filled[:, self.axes] - centre) @ self.whitening.T
        squares = np.einsum("ra,ra->r", whitened, whitened)
        if anchors is not None:
            local = np.empty(len(filled))
            tiles = tiled((anchors - centre) @ self.whitening.T)
            _nearest_squares(kernel_array(whitened, np.float32), tiles, len(anchors), local)
            # Gaps that so many examples leave by chance must not dent the membership.
            grain = min(10 / (len(anchors) * self.rows_per_mass), 0.3)
            squares = np.maximum(local, grain) ** 0.7 * (squares + 1) ** 0.3 - grain**0.7
        if len(self.axes) < len(self.centre):
            rest = np.delete((filled - self.centre) / self.spread, self.axes, axis=1)
            squares += np.einsum("ra,ra->r", rest, rest)
        # The constant keeps exact repeats of an example from making the reach zero.
        return np.sqrt(squares + 0.01) / self.reach

    def _most_fitting(self, points: Points) -> Floats:
        """Coordinates in which whatever is left open suits this concept best, so that it is never novel."""
        space, bounds = points.space, list(points.open_bounds())
        if not (space.marked or bounds or space.latest is not None):
            return self._filling(points.coordinates)
        coordinates, marks = points.coordinates.copy(), slice(space.starts[-1], None)
        coordinates[:, marks][coordinates[:, marks] > 0] = np.nan
        if space.latest is not None:
            rows, later = np.nonzero(points.values > space.latest)
            coordinates[rows, space.starts[later]] = np.nan
            coordinates[:, space.starts[space.collection_dates]] = np.nan
        for at, _, sides in bounds:
            coordinates[sides != 0, space.starts[at]] = np.nan
        filled = self._filling(coordinates)
        for at, _, sides in bounds:
            axis = space.starts[at]
            limits = np.clip(points.limits[:, axis], -FARTHEST, FARTHEST)
            np.copyto(filled[:, axis], limits, "same_kind", where=sides * (filled[:, axis] - limits) < 0)
        return filled

    def deviates(self, remoteness: Floats) -> Floats:
        """How far out each case lies, as a standard normal deviate. The tails run straight on."""
        assert self.log_quantiles is not None
        logs, known = np.log(remoteness), self.log_quantiles
        beyond = logs - np.clip(logs, known[0], known[-1])
        return np.interp(logs, known, DEVIATES) + beyond * np.ptp(DEVIATES) / np.ptp(known)

    def remoteness_at(self, membership: float) -> float:
        return (np.log(membership) / np.log(EDGE_MEMBERSHIP)) ** (1 / self.steepness)

    def membership(self, remoteness: Floats) -> Floats:
        return EDGE_MEMBERSHIP ** (np.minimum(remoteness, 1e3) ** self.steepness)


@kernel
def _normal_tail(deviates: Floats) -> Floats:
    """SciPy has this, but takes longer to load than a short table takes to classify."""
    tail = np.empty(len(deviates))
    for row in range(len(deviates)):
        tail[row] = math.erfc(deviates[row] / math.sqrt(2)) / 2
    return tail


@kernel
def _nearest_squares(points: Floats, tiles: Floats, count: int, out: Floats) -> None:
    """The mean squared distance to the two nearest of the ``count`` masses in ``tiles``."""
    distances = buffer(GROUP, len(tiles) * TILE)
    for row in range(len(points)):
        if row % GROUP == 0:
            tiled_distances(points[row : row + GROUP], tiles, True, 0.0, distances)
        own = distances[row % GROUP, :count]
        bits = least_bits(own, -1)
        first, ties = np.int32(bits).view(np.float32), np.int32(0)
        for j in range(count):
            ties += np.int32(own[j] == first)
        second = first if ties > 1 or count == 1 else np.int32(least_bits(own, int(bits))).view(np.float32)
        out[row] = first / 2 + second / 2
