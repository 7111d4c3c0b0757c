"""How far a case lies from a concept when every dimension counts, salient or not."""

from functools import cached_property

import numpy as np

from conceptspace._checks import require, require_array, require_indices, require_positive
from conceptspace._compute import kernel, kernel_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.regions.attraction import GROUP, TILE, buffer, least_bits, tiled, tiled_distances
from conceptspace.space import Points, Space
from conceptspace.space.space import Filling

#: The membership of a case at the concept's reach.
EDGE_MEMBERSHIP = 0.05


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

    def check(self, space: Space) -> None:
        require_array(self.centre, (space.n_axes,), "extent's centres")
        require_array(self.spread, (space.n_axes,), "extent's spreads")
        require_indices(self.axes, space.n_axes, "extent's axes")
        require_array(self.whitening, self.axes.shape * 2, "extent's weights")
        require((self.whitening.diagonal() > 0).all(), "The extent's own weights must be positive.")
        require((self.spread > 0).all(), "The extent's spreads must be positive.")
        require_positive(self.reach, "reach")
        require_positive(self.steepness, "steepness")

    @cached_property
    def _filling(self) -> Filling:
        return Filling.of(self.centre.astype(float), self.axes, self.whitening.T @ self.whitening)

    def remoteness(self, points: Points, anchors: Floats | None = None) -> Floats:
        """Distance over reach: (rows,). ``anchors`` are (masses, self.axes)."""
        # A blank takes the value that suits this concept best, so that not measuring is never novel.
        coordinates, marks = points.timeless().coordinates, slice(points.space.starts[-1], None)
        if points.space.marked:
            coordinates = coordinates.copy()
            coordinates[:, marks][coordinates[:, marks] > 0] = np.nan
        filled = self._filling(coordinates)
        centre = self.centre[self.axes].astype(float)
        whitened = (filled[:, self.axes] - centre) @ self.whitening.T
        squares = np.einsum("ra,ra->r", whitened, whitened)
        if anchors is not None:
            local = np.empty(len(filled))
            tiles = tiled((anchors - centre) @ self.whitening.T)
            _nearest_squares(kernel_array(whitened, np.float32), tiles, len(anchors), local)
            # Gaps that so many examples leave by chance must not dent the membership.
            grain = min(10 / len(anchors), 0.3)
            squares = np.maximum(local, grain) ** 0.7 * (squares + 1) ** 0.3 - grain**0.7
        if len(self.axes) < len(self.centre):
            rest = np.delete((filled - self.centre) / self.spread, self.axes, axis=1)
            squares += np.einsum("ra,ra->r", rest, rest)
        # The constant keeps exact repeats of an example from making the reach zero.
        return np.sqrt(squares + 0.01) / self.reach

    def membership(self, remoteness: Floats) -> Floats:
        return EDGE_MEMBERSHIP ** (np.minimum(remoteness, 1e3) ** self.steepness)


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
