"""A c-means centre, and the norm in which distances to it are measured."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._compute import kernel_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.regions.base import Region, Scorer
from conceptspace.regions.centre_kernels import all_gaps
from conceptspace.space import Linear, Points, Space


class Block(NamedTuple):
    """Rows whose places are (cells - origin) · factor. Kernels apply that, so numbers need no copy."""

    cells: Floats
    origin: Floats
    factor: Floats

    @classmethod
    def of(cls, places: Floats) -> "Block":
        return cls(kernel_array(places), np.zeros(places.shape[1]), np.ones(places.shape[1]))

    @property
    def places(self) -> Floats:
        return np.clip((self.cells - self.origin) * self.factor, -1e100, 1e100)

    def gaps(self, centres: Floats, tchebyschev: bool) -> Floats:
        """Squared Euclidean or plain Tchebyschev distances to the places ``centres``: (centres, rows)."""
        gaps = np.empty((len(centres), len(self.cells)))
        all_gaps(*self, kernel_array(centres), tchebyschev, gaps)
        return gaps


class Norm(Record, frozen=True):
    """A point's place is (coordinates · stretch) @ mixing, and distances are measured between places.

    With A = mixing @ mixing.T, that is the A-norm.
    """

    stretch: np.ndarray
    mixing: np.ndarray | None = None
    tchebyschev: bool = False

    def check(self, space: Space) -> None:
        require_array(self.stretch, (space.n_axes,), "norm's weights")
        require((self.stretch > 0).all(), "The norm's weights must be positive.")
        if self.mixing is not None:
            require_array(self.mixing, (space.n_axes,) * 2, "norm's weights")

    @cached_property
    def key(self) -> object:
        """Equal for equal norms."""
        return (
            self.stretch.tobytes(),
            None if self.mixing is None else self.mixing.tobytes(),
            self.tchebyschev,
        )

    def place(self, coordinates: Floats) -> Floats:
        stretched = coordinates * self.stretch
        return kernel_array(stretched if self.mixing is None else stretched @ self.mixing)

    def coordinates(self, places: Floats) -> Floats:
        return (places if self.mixing is None else np.linalg.solve(self.mixing.T, places.T).T) / self.stretch

    def block(self, points: Points) -> Block:
        """The points, ready for the kernels. Blanks are estimated from the rest of their row."""
        lines = [d for d in points.space.dimensions if isinstance(d, Linear) and len(d.knots) == 1]
        bounded = points.space.spans is not None or points.censored
        if self.mixing is not None or len(lines) < points.space.n_axes or bounded:
            return Block.of(self.place(points.completed))
        slopes = np.array([line.slope for line in lines])
        origin = np.array([line.knots[0] - line.heights[0] / line.slope for line in lines])
        cells = kernel_array(points.values)
        if np.isnan(cells.min(initial=0)):
            cells = np.where(np.isnan(cells), origin + points.filled / slopes, cells)
        return Block(cells, origin, slopes * self.stretch)


class Centre(Region, tag="centre", frozen=True):
    """Degree 1 / (1 + gap), for the squared distance in the norm, or the plain Tchebyschev distance."""

    #: Coordinates, over every axis.
    position: np.ndarray
    norm: Norm

    def check(self, space: Space) -> None:
        require_array(self.position, (space.n_axes,), "centre's coordinates")
        self.norm.check(space)

    def batch_key(self) -> object:
        return self.norm.key

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        norm = regions[0].norm
        centres = norm.place(np.array([region.position for region in regions]))
        return lambda points: -np.log1p(norm.block(points).gaps(centres, norm.tchebyschev).T)

    def shares(self, points: Points) -> Floats:
        norm = self.norm
        offsets = np.clip(points.completed - self.position, -1e50, 1e50)
        placed = norm.place(offsets)
        parts = offsets * norm.stretch * (placed if norm.mixing is None else placed @ norm.mixing.T)
        squares = np.maximum(parts.sum(axis=1, keepdims=True), 1e-300)
        gaps = np.abs(placed).max(axis=1, keepdims=True) if norm.tchebyschev else squares
        return points.space.by_dimension(parts / squares * np.log1p(gaps))
