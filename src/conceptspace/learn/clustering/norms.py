"""Learning the norm that ``metric`` and ``scale`` ask for."""

from typing import Any

import numpy as np

from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.regions.centre import Norm
from conceptspace.space import Category, Circular, Points, Space

MAX_MIXED_AXES = 1_000
_TCHEBYSCHEV = ("tchebyschev", "chebyshev")


def learn_norm(points: Points, weights: Floats, metric: Any, scale: bool, robust: bool) -> tuple[Norm, float]:
    """The norm for points of a standardised space, and the length of its unit in the metric's own units.

    The unit is the widest axis's spread, so that tolerances mean the same for any table. With ``robust``,
    wild values do not count in the spreads.
    """
    coordinates = points.completed
    spreads = _spreads(coordinates, robust)
    stretch = _own_units(points.space)
    if scale:
        stretch = np.where(spreads > 0, _spreads(coordinates, False) / np.where(spreads > 0, spreads, 1), 1)
    unit = float((stretch * spreads).max()) or 1.0
    if isinstance(metric, str) and metric != "mahalanobis":
        if metric not in ("euclidean", *_TCHEBYSCHEV):
            raise InputError(
                f"metric must be 'euclidean', 'mahalanobis', 'tchebyschev' or a matrix, not {metric!r}."
            )
        return Norm(stretch / unit, None, metric in _TCHEBYSCHEV), unit
    if len(stretch) > MAX_MIXED_AXES:
        raise InputError(f"An A-norm takes at most {MAX_MIXED_AXES:,} axes, and there are {len(stretch):,}.")
    if isinstance(metric, str):
        covariance = np.atleast_2d(np.cov(coordinates.T, aweights=weights, ddof=0))
        # The ridge serves constant columns, and categories, whose axes add up to a constant.
        stretch, matrix = np.ones(len(stretch)), np.linalg.inv(covariance + 1e-9 * np.eye(len(stretch)))
    else:
        matrix = _checked_matrix(metric, len(stretch))
    try:
        mixing = np.linalg.cholesky((matrix + matrix.T) / 2)
    except np.linalg.LinAlgError:
        raise InputError("The metric's matrix must be positive definite.") from None
    unit = float(_spreads(coordinates * stretch @ mixing, robust).max()) or 1.0
    return Norm(stretch / unit, mixing), unit


def _spreads(coordinates: Floats, robust: bool) -> Floats:
    if robust:
        coordinates = np.clip(coordinates, *np.quantile(coordinates, [0.05, 0.95], axis=0, method="nearest"))
    return np.where(np.ptp(coordinates, axis=0) > 0, coordinates.std(axis=0), 0)


def _own_units(space: Space) -> Floats:
    """What undoes the scaling on each axis. A category's axis then runs from 0 to 1."""
    units = [
        d.height if isinstance(d, Category) else d.radius if isinstance(d, Circular) else d.slope
        for d in space.dimensions
    ]
    return 1 / np.array(units)[space.owners]


def _checked_matrix(metric: Any, n_axes: int) -> Floats:
    problem = f"The metric's matrix must be symmetric, and hold {n_axes} × {n_axes} finite numbers."
    try:
        matrix = np.asarray(metric, dtype=float)
    except (TypeError, ValueError):
        raise InputError(problem) from None
    if matrix.shape != (n_axes, n_axes) or not np.isfinite(matrix).all() or not np.allclose(matrix, matrix.T):
        raise InputError(problem)
    return matrix
