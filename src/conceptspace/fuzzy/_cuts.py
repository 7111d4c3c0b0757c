"""Array routines on cut ends of shape (..., levels), which run in straight lines between the levels."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from conceptspace._checks import common_shape, finite, unit
from conceptspace._typing import Floats
from conceptspace.errors import InputError

Ends: TypeAlias = tuple[Floats, Floats]

#: Curved cut ends get levels until degrees are this accurate, or the levels reach their limit.
_DEGREE_ERROR = 1e-5
_MOST_LEVELS = 4097
_FEWEST_LEVELS = 65
_MOST_ENDS = 2**23


def as_levels(levels: Any) -> Floats:
    """Check a list of levels, or spread a count of them evenly."""
    if isinstance(levels, int | np.integer):
        levels = np.linspace(0, 1, max(int(levels), 0))
    array = unit(levels, "Levels")
    if array.ndim != 1 or len(array) < 2 or array[0] != 0 or array[-1] != 1 or (np.diff(array) <= 0).any():
        raise InputError("There must be two or more levels, rising from 0 to 1.")
    return array


def nest(lower: Floats, upper: Floats) -> Ends:
    """Undo the rounding errors that would leave a cut sticking out of the one below it."""
    lower = np.maximum.accumulate(lower, axis=-1)
    return lower, np.maximum(np.minimum.accumulate(upper, axis=-1), lower[..., -1:])


def checked_ends(lower: Any, upper: Any) -> Ends:
    """Return the ends as arrays of one shape, if they are those of nested intervals."""
    lower, upper = finite(lower, "The lower ends"), finite(upper, "The upper ends")
    if lower.shape != upper.shape or not lower.ndim or lower.shape[-1] < 2:
        raise InputError(
            f"The lower and upper ends need one shape (..., levels) with two or more levels, "
            f"not {lower.shape} and {upper.shape}."
        )
    slack = 1e-13 * np.maximum(np.abs(lower[..., :1]), np.abs(upper[..., :1]))
    if (lower - upper > slack).any():
        raise InputError("A cut has its lower end above its upper end.")
    if (np.diff(lower) < -slack).any() or (np.diff(upper) > slack).any():
        raise InputError("The cuts are not nested: each must lie within the one at the level below.")
    return lower, upper


def ends_at(ends: Floats, levels: Floats, wanted: Floats) -> Floats:
    """Interpolate ``ends`` (..., levels) at the ``wanted`` levels: shape (..., *wanted.shape)."""
    piece = np.minimum(np.searchsorted(levels, wanted, "right"), len(levels) - 1) - 1
    share = (wanted - levels[piece]) / (levels[piece + 1] - levels[piece])
    start, stop = ends[..., piece], ends[..., piece + 1]
    return np.where(share == 1, stop, start + (stop - start) * share)


def level_reached(rising: Floats, levels: Floats, x: Floats) -> Floats:
    """The highest level whose end in ``rising`` (..., levels) is at most ``x`` (...), or 0 if none is."""
    shape = common_shape(rising.shape[:-1], x.shape)
    table = np.broadcast_to(rising, (*shape, len(levels)))

    def end(index: np.ndarray) -> Floats:
        return np.take_along_axis(table, index[..., None], axis=-1)[..., 0]

    # A binary search of every row at once, so the memory does not grow with the levels.
    below, above = np.zeros(shape, np.intp), np.full(shape, len(levels) - 1)
    for _ in range((len(levels) - 2).bit_length()):
        middle = (below + above) // 2
        passed = end(middle) <= x
        below, above = np.where(passed, middle, below), np.where(passed, above, middle)
    start, stop = end(below), end(above)
    share = (np.clip(x, start, stop) - start) / np.where(stop > start, stop - start, 1.0)
    return np.where(x >= rising[..., -1], 1.0, levels[below] + (levels[above] - levels[below]) * share)


def integral_of_magnitude(values: Floats, levels: Floats) -> Floats:
    """∫ |v(α)| dα, exactly, for ``values`` (..., levels) of a piecewise linear v."""
    start, stop = np.abs(values[..., :-1]), np.abs(values[..., 1:])
    total = start + stop
    crosses = (values[..., :-1] < 0) != (values[..., 1:] < 0)
    # A piece that changes sign is two triangles, which are smaller than the trapezoid by this much.
    saved = start * np.divide(stop, total, out=np.zeros_like(total), where=crosses)
    return (total / 2 - saved) @ np.diff(levels)


def refine(ends_of: Callable[[Floats], Floats], levels: Floats) -> tuple[Floats, Floats]:
    """Add levels until straight lines follow the curved ``ends_of(levels)``, of shape (2, ..., levels)."""
    ends = ends_of(levels)
    limit = np.clip(_MOST_ENDS // max(ends[..., 0].size, 1), _FEWEST_LEVELS, _MOST_LEVELS)
    while True:
        steps = np.diff(levels)
        middles = levels[:-1] + steps / 2
        exact = ends_of(middles)
        error = np.abs(exact - (ends[..., :-1] + ends[..., 1:]) / 2)
        allowed = _DEGREE_ERROR * np.abs(np.diff(ends)) / steps.clip(_DEGREE_ERROR) + 1e-14 * np.abs(exact)
        rough = (error > allowed).reshape(-1, len(steps)).any(axis=0) & (steps > _DEGREE_ERROR)
        if not rough.any() or len(levels) + rough.sum() > limit:
            return ends, levels
        places = np.flatnonzero(rough) + 1
        levels = np.insert(levels, places, middles[rough])
        ends = np.insert(ends, places, exact[..., rough], axis=-1)
