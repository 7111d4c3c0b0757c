"""The cuts of a sampled curve, once it has been made unimodal."""

from typing import Any

import numpy as np

from conceptspace._checks import choose, finite
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._cuts import ends_at
from conceptspace.fuzzy.discrete import unimodal_majorant


def _join_records(x: Floats, heights: Floats) -> Floats:
    """Straight lines through the samples that beat all before them, walking from each end to the peak."""
    left, right = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
    kept = (np.diff(left, prepend=-1) > 0) | (np.diff(right, append=-1) < 0)
    # Silence at the ends stays silent; otherwise the support would be the whole sampled range.
    kept |= (left == 0) | (right == 0)
    return np.interp(x, x[kept], heights[kept])


_ENVELOPES = {"peaks": _join_records, "majorant": lambda x, heights: unimodal_majorant(heights)}


def _rising_side(x: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The levels at which the lower cut end bends, and its values there."""
    top = heights.argmax() + 1
    x, heights = np.append(x[0], x[:top]), np.append(0.0, np.maximum.accumulate(heights[:top]))
    levels, first, counts = np.unique(heights, return_index=True, return_counts=True)
    start, stop = x[first], x[first + counts - 1]
    start[0] = stop[0]
    # A terrace makes the cut end jump, which takes a second level just above its own.
    terrace = stop > start
    levels, order = np.unique(np.append(levels, np.nextafter(levels[terrace], 1)), return_index=True)
    return levels, np.append(start, stop[terrace])[order]


def envelope_cuts(x: Any, heights: Any, method: str) -> tuple[Floats, Floats, Floats]:
    """Lower ends, upper ends and levels of the unimodal envelope of a curve, scaled to a peak of 1."""
    envelope = choose(_ENVELOPES, method, "envelope")
    x, heights = finite(x, "x"), finite(heights, "The heights")
    if x.ndim != 1 or x.shape != heights.shape or (np.diff(x) <= 0).any():
        raise InputError("A curve needs a list of strictly rising x, and one height for each.")
    if (heights < 0).any() or not heights.any():
        raise InputError("A curve needs heights that are not negative, and at least one above 0.")
    heights = envelope(x, heights / heights.max())
    left_levels, lower = _rising_side(x, heights)
    right_levels, upper = _rising_side(-x[::-1], heights[::-1])
    levels = np.union1d(left_levels, right_levels)
    return ends_at(lower, left_levels, levels), -ends_at(upper, right_levels, levels), levels
