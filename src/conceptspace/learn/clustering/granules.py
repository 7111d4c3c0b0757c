"""Boxes round c-means centres, inside which a cluster's degree stays high."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Floats, Table
from conceptspace.errors import InputError
from conceptspace.model import ConceptModel
from conceptspace.model.decisions.cmeans import RelativeNearness, placed_centres
from conceptspace.regions.centre import Block
from conceptspace.space import Linear, Points

MAX_GRANULE_AXES = 500
_EXACT_CORNER_AXES = 12
_STEPS = 64


@dataclass(frozen=True)
class Granules:
    """A box for each cluster, over the numbers and dates. Other dimensions have NaN, and do not limit it."""

    level: float
    #: The corners in the user's units: (clusters, dimensions).
    lower: Floats
    upper: Floats
    #: The share of the rows in each box: (clusters,).
    coverage: Floats
    #: The share of the rows in any box. The rest are the residual.
    total_coverage: float
    #: Each box's share of the volume that the rows span: (clusters,).
    volume: Floats
    #: Σ |level - degree| over a box's corners: (clusters,). It is 0 if the cluster's cut is that very box.
    deformation: Floats


def granules(model: ConceptModel, X: Table, level: float = 0.5, n_jobs: int | None = None) -> Granules:
    """Go from each centre along each axis, both ways, until its degree falls to ``level`` or the rows end."""
    rule, space = model.decision, model.space
    if not isinstance(rule, RelativeNearness):
        raise InputError("Only a c-means model has granules.")
    if not 0 < level < 1:
        raise InputError(f"The level must lie between 0 and 1, not {level}.")
    if space.n_axes > MAX_GRANULE_AXES:
        raise InputError(f"Granules take at most {MAX_GRANULE_AXES} axes, and there are {space.n_axes:,}.")
    points = space.encode(X)
    lines = [at for at, dimension in enumerate(space.dimensions) if isinstance(dimension, Linear)]
    if not lines or not len(points):
        raise InputError("Granules need some rows, and a column of numbers or dates.")
    norm, centres = placed_centres(model.concepts)
    positions, axes = norm.coordinates(centres), space.starts[lines]
    extremes = np.array([np.fmin.reduce(points.values), np.fmax.reduce(points.values)])
    ends = Points(space, extremes).coordinates[:, axes]
    ends = np.array([np.fmin(ends[0], positions[:, axes]), np.fmax(ends[1], positions[:, axes])])
    corners, deformation = np.array([positions, positions]), np.empty(len(centres))
    for k, position in enumerate(positions):

        def degree(places: Floats, k: int = k) -> Floats:
            """The cluster's degree at coordinates on ``axes``, with the centre's on the others."""
            coordinates = np.tile(positions[k], (len(places), 1))
            coordinates[:, axes] = places
            degrees = np.empty((len(places), len(centres)))
            rule.share(Block.of(norm.place(coordinates)), norm, centres, degrees)
            return degrees[:, k]

        faces = np.array([_faces(degree, position[axes], end, level) for end in ends[:, k]])
        corners[:, k, axes], deformation[k] = faces, _deformation(degree, faces, level)
    lower, upper = np.full((2, len(centres), len(space)), np.nan)
    lower[:, lines], upper[:, lines] = (space.decode(corner)[:, lines] for corner in corners)
    low, high = corners[0][:, axes] - 1e-9, corners[1][:, axes] + 1e-9

    def count_inside(block: Points) -> Floats:
        own = block.coordinates[:, axes]
        inside = np.array([~((own < a) | (own > b)).any(axis=1) for a, b in zip(low, high, strict=True)])
        inside &= ~np.isnan(own).all(axis=1)
        return np.append(inside.sum(axis=1), inside.any(axis=0).sum())

    shares = np.sum(model.by_block(count_inside, points, n_jobs), axis=0) / len(points)
    volume = ((high - low) / (ends[1] - ends[0] + 2e-9)).prod(axis=1)
    return Granules(level, lower, upper, shares[:-1], float(shares[-1]), volume, deformation)


def _faces(degree: Callable[[Floats], Floats], start: Floats, ends: Floats, level: float) -> Floats:
    """On each axis, where the degree first falls below the level: by small steps, and then by halving."""
    ways = np.diag(ends - start)
    inside, outside = np.zeros(len(start)), np.ones(len(start))
    going = np.ones(len(start), bool)
    for part in np.arange(1, _STEPS + 1) / _STEPS:
        outside[going] = part
        going &= degree(start + part * ways) >= level
        inside[going] = part
    for _ in range(36):
        middle = (inside + outside) / 2
        high = degree(start + middle[:, None] * ways) >= level
        inside, outside = np.where(high, middle, inside), np.where(high, outside, middle)
    return start + inside * (ends - start)


def _deformation(degree: Callable[[Floats], Floats], faces: Floats, level: float) -> float:
    """Exact in a few dimensions, and otherwise estimated from a fixed draw of the corners."""
    n_axes = faces.shape[1]
    if n_axes <= _EXACT_CORNER_AXES:
        sides = np.arange(2**n_axes)[:, None] >> np.arange(n_axes) & 1
    else:
        sides = np.random.default_rng(0).integers(2, size=(2**_EXACT_CORNER_AXES, n_axes))
    return float(np.abs(level - degree(np.where(sides, faces[1], faces[0]))).mean() * 2.0**n_axes)
