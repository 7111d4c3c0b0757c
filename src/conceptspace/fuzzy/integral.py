"""The integral of a function whose values are fuzzy numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import finite
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy.metrics import max_hausdorff
from conceptspace.fuzzy.number import FuzzyNumber

_ORDER = 6
_MOST_NODES = 2**16
_MOST_AXES = 4


def box_corners(low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
    """Check the corners of an interval or a box, and return them with shape (axes,)."""
    low, high = np.atleast_1d(finite(low, "low")), np.atleast_1d(finite(high, "high"))
    if low.ndim != 1 or low.shape != high.shape or not len(low) or (low >= high).any():
        raise InputError("low and high must be numbers or lists of one length, with low < high.")
    return low, high


def box_points(low: Floats, high: Floats, shares: Floats) -> Floats:
    """Every combination of ``shares`` of the way along each axis: shape (len(shares) ** axes, axes)."""
    grid = np.stack(np.meshgrid(*[shares] * len(low), indexing="ij"), axis=-1)
    return low + (high - low) * grid.reshape(-1, len(low))


def weighted_sum(values: Any, masses: ArrayLike = 1.0) -> FuzzyNumber:
    """The fuzzy integral over finitely many points: Σ m·v along the first axis of ``values``.

    ``masses`` has shape (points,), or is one number for all.
    """
    values, masses = FuzzyNumber.of(values), finite(masses, "The masses")
    if not values.ndim or masses.shape not in ((), values.shape[:1]) or (masses < 0).any():
        raise InputError(
            "A fuzzy integral needs a batch of values, and for each a mass that is not negative."
        )
    masses = np.broadcast_to(masses, len(values))
    return FuzzyNumber(
        np.tensordot(masses, values.lower, 1), np.tensordot(masses, values.upper, 1), values.levels
    )


def integrate(function: Callable[[Floats], Any], low: ArrayLike, high: ArrayLike) -> FuzzyNumber:
    """The fuzzy number with cuts [∫ L(x, α) dx, ∫ U(x, α) dx], over an interval or a box of up to 4 axes.

    ``function`` maps points (n,), or (n, axes) for a box, to a batch of n fuzzy numbers. Gauss-Legendre
    panels are halved until the result settles to 1e-9 of its size, or would take more than 65,536 points.
    """
    start, stop = box_corners(low, high)
    if len(start) > _MOST_AXES:
        raise InputError(f"A box can have up to {_MOST_AXES} axes. Sample it and use weighted_sum instead.")
    nodes, weights = np.polynomial.legendre.leggauss(_ORDER)

    def estimate(panels: int) -> FuzzyNumber:
        points = box_points(start, stop, (np.arange(panels)[:, None] + (nodes + 1) / 2).ravel() / panels)
        masses = box_points(0 * start, stop - start, np.tile(weights, panels) / (2 * panels)).prod(axis=1)
        values = FuzzyNumber.of(function(points if np.ndim(low) else points[:, 0]))
        return weighted_sum(values, masses) if values.ndim else values * masses.sum()

    # Starting fine keeps a narrow feature from slipping between the nodes of two estimates that then agree.
    panels = max(1, int(256 ** (1 / len(start))) // _ORDER)
    result = estimate(panels)
    while (2 * panels * _ORDER) ** len(start) <= _MOST_NODES:
        panels *= 2
        previous, result = result, estimate(panels)
        if (max_hausdorff(previous, result) <= 1e-9 * max_hausdorff(result, 0)).all():
            break
    return result
