"""Regions as they appear on a map."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import ConvexHull

from conceptspace._typing import Floats, Ints
from conceptspace.regions.base import Region
from conceptspace.regions.cuboids import Cuboids
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.regions.fuzzy_masses import FuzzyMasses
from conceptspace.regions.hull import Hull
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_geometry import Boxes, layout
from conceptspace.regions.masses import Masses
from conceptspace.report.plot.plane import Plane

#: The coordinate of a side that has no limit.
_FAR = 1e3


def outlines(region: Region, plane: Plane) -> Iterator[Floats]:
    """Closed curves (corners, 2): boxes, a hull's shadow, or an ellipsoid's at two spreads."""
    if isinstance(region, Hyperboxes):
        yield from box_outlines(region.boxes, plane)
    elif isinstance(region, Cuboids):
        yield from _rectangles(region.axes, region.lows, region.highs, plane)
    elif isinstance(region, Hull) and (weights := _weights_over(region.axes, plane)) is not None:
        corners = np.unique(region.vertices @ weights.T, axis=0)
        if len(corners) > 3:
            corners = corners[ConvexHull(corners, qhull_options="QJ").vertices]
        # Straight edges in coordinates bend in the user's units.
        edges = np.linspace(corners, np.roll(corners, -1, axis=0), 8, axis=1)
        yield plane.at_heights(edges.reshape(-1, 2))
    elif isinstance(region, Ellipsoid) and (weights := _weights_over(region.axes, plane)) is not None:
        turn, lengths, _ = np.linalg.svd(weights @ np.linalg.pinv(region.whitening), full_matrices=False)
        angles = np.linspace(0, 2 * np.pi, 60)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        yield plane.at_heights(weights @ region.centre + 2 * (circle * lengths) @ turn.T)


def stored_points(region: Region, plane: Plane) -> Floats:
    """The places of a region's masses: (masses, 2). Other kinds have none."""
    if isinstance(region, Masses):
        axes, positions = region.axes, region.positions
    elif isinstance(region, FuzzyMasses):
        kept = region.gauge.stretch > 0
        axes, positions = region.gauge.axes[kept], region.positions[:, kept] / region.gauge.stretch[kept]
    else:
        return np.empty((0, 2))
    weights = _weights_over(axes, plane)
    return np.empty((0, 2)) if weights is None else plane.at_heights(positions @ weights.T)


def box_outlines(boxes: Boxes, plane: Plane) -> Floats:
    space = plane.model.space
    return _rectangles(space.starts[layout(space)[0]], boxes.lower, boxes.upper, plane)


def _rectangles(axes: Ints, lows: Floats, highs: Floats, plane: Plane) -> Floats:
    """(boxes, 4 corners, 2). Only two numeric dimensions show a box as a rectangle."""
    if len(plane.shown) != 2 or not plane.weights.any(axis=1).all():
        return np.empty((0, 4, 2))
    ends = np.full((2, len(lows), 2), np.nan)
    for side, at in enumerate(plane.shown):
        for column in np.flatnonzero(axes == plane.model.space.starts[at]):
            ends[:, :, side] = lows[:, column], highs[:, column]
    low, high = plane.at_heights(np.fmax(ends[0], -_FAR)), plane.at_heights(np.fmin(ends[1], _FAR))
    return np.where([[0, 0], [1, 0], [1, 1], [0, 1]], high[:, None], low[:, None])


def _weights_over(axes: Ints, plane: Plane) -> Floats | None:
    """The plane's weights (2, axes), or None if it looks along an axis that the region does not have."""
    held = np.equal.outer(plane.spread.axes, axes)
    seen = plane.weights.any(axis=1).sum() == 2 and held[plane.weights.any(axis=0)].any(axis=1).all()
    return plane.weights @ held if seen else None
