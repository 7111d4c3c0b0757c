"""Distances between fuzzy numbers and between positions. All broadcast over batches."""

from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import common_shape, floats, scalar
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._cuts import integral_of_magnitude
from conceptspace.fuzzy.number import FuzzyNumber


def mean_hausdorff(a: Any, b: Any) -> Floats:
    """dH1 = ∫ h(α) dα, where h = max(|La - Lb|, |Ua - Ub|) is the Hausdorff distance between the cuts."""
    a, b = FuzzyNumber.of(a).aligned(b)
    lower, upper = a.lower - b.lower, a.upper - b.upper
    # max(|l|, |u|) = (|l + u| + |l - u|) / 2, and each term has an exact integral.
    return (
        integral_of_magnitude(lower + upper, a.levels) + integral_of_magnitude(lower - upper, a.levels)
    ) / 2


def max_hausdorff(a: Any, b: Any) -> Floats:
    """dH2 = sup h(α): the farthest that any cut end is from its counterpart."""
    a, b = FuzzyNumber.of(a).aligned(b)
    return np.maximum(np.abs(a.lower - b.lower), np.abs(a.upper - b.upper)).max(axis=-1)


def supremum(a: Any, b: Any) -> Floats:
    """d∞ = sup |A(x) - B(x)|: the largest difference in degree."""
    a, b = FuzzyNumber.of(a), FuzzyNumber.of(b)
    common_shape(a.shape, b.shape)

    def at_corners(own: FuzzyNumber, other: FuzzyNumber) -> Floats:
        corners = np.concatenate([own.lower, own.upper], axis=-1)
        # The floats next to each corner give the limits at a vertical side.
        x = np.concatenate([np.nextafter(corners, -np.inf), corners, np.nextafter(corners, np.inf)], axis=-1)
        return np.abs(own[..., None](x) - other[..., None](x)).max(axis=-1)

    return np.maximum(at_corners(a, b), at_corners(b, a))


FUZZY_METRICS = MappingProxyType({"dH1": mean_hausdorff, "dH2": max_hausdorff, "dinf": supremum})


def _positions(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    x, y = floats(x, "Positions"), floats(y, "Positions")
    if not x.ndim or x.shape[-1:] != y.shape[-1:]:
        raise InputError(
            f"Positions need the same number of coordinates, but have shapes {x.shape} and {y.shape}."
        )
    common_shape(x.shape, y.shape)
    return x, y


def minkowski_order(p: Any) -> float:
    """Check the p of an ℓp metric."""
    order = np.inf if np.array_equal(p, np.inf) else scalar(p, "p")
    if order < 1:
        raise InputError(f"p must be at least 1 for ℓp to be a metric, not {order:g}.")
    return order


def minkowski(x: ArrayLike, y: ArrayLike, p: float = 2) -> Floats:
    """The ℓp distance between positions (..., axes), for p from 1 to infinity."""
    gaps, p = np.abs(np.subtract(*_positions(x, y))), minkowski_order(p)
    largest = gaps.max(axis=-1, initial=0.0)
    if p == np.inf:
        return largest
    scale = np.where((largest > 0) & (largest < np.inf), largest, 1.0)  # Keeps a high power from overflowing.
    return scale * ((gaps / scale[..., None]) ** p).sum(axis=-1) ** (1 / p)


def great_circle(x: ArrayLike, y: ArrayLike, radius: float = 1.0) -> Floats:
    """The distance along a sphere between positions (..., 2) of longitude and latitude in degrees."""
    u, v = map(unit_vectors, _positions(x, y))
    # Unlike the arc cosine and the haversine, this is accurate for both near and opposite points.
    return scalar(radius, "The radius", above=0) * 2 * np.arctan2(minkowski(u, v), minkowski(u, -v))


def unit_vectors(positions: Floats) -> Floats:
    """Points (..., 3) on the unit sphere, for positions (..., 2) of longitude and latitude in degrees."""
    if positions.shape[-1] != 2 or (np.abs(positions[..., 1]) > 90).any():
        raise InputError(
            "The great circle needs (longitude, latitude) in degrees, with latitudes within ±90."
        )
    longitude, latitude = np.radians(positions[..., 0] % 360), np.radians(positions[..., 1])
    ring = np.where(np.abs(positions[..., 1]) == 90, 0.0, np.cos(latitude))  # A pole has no longitude.
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)
