"""The kernels that turn values into coordinates."""

import numpy as np

from conceptspace._compute import exact_kernel, kernel
from conceptspace._typing import Floats, Ints

#: Farther than any real case, and near enough that squares fit in single precision.
FARTHEST = 1e6


@exact_kernel
def place_linear(
    values: Floats, layout: Ints, knots: Floats, heights: Floats, slopes: Floats, out: Floats
) -> None:
    """Each row of ``layout`` is a dimension, its axis, and its first and last knot."""
    for row in range(len(values)):
        for at in range(len(layout)):
            value, low, high = values[row, layout[at, 0]], layout[at, 2], layout[at, 3]
            slope = slopes[at]
            if value >= knots[high]:
                low = high
            elif value > knots[low]:
                span = high - low
                while span > 1:  # Written so that it compiles without a branch to mispredict.
                    half = span >> 1
                    low += half * (knots[low + half] <= value)
                    span -= half
                slope = (heights[low + 1] - heights[low]) / (knots[low + 1] - knots[low])
            out[row, layout[at, 1]] = heights[low] + slope * (value - knots[low])


@exact_kernel
def place_categories(values: Floats, layout: Ints, heights: Floats, out: Floats) -> None:
    """Each row of ``layout`` is a dimension, its first axis and its number of axes."""
    for row in range(len(values)):
        for at in range(len(layout)):
            value, first, count = values[row, layout[at, 0]], layout[at, 1], layout[at, 2]
            elsewhere = 0.0 if value >= 0 else np.nan
            for axis in range(count):
                out[row, first + axis] = heights[at] if value == axis else elsewhere


@kernel
def fill_blanks(coordinates: Floats, centre: Floats, slots: Ints, regression: Floats, out: Floats) -> None:
    """Replace each blank by its Gaussian conditional mean, found by Gauss-Seidel sweeps.

    ``slots`` gives each axis's place in ``regression``, or -1 if its blanks just take the centre.
    """
    n_axes, n_linked = coordinates.shape[1], len(regression)
    offsets = np.empty(n_linked)
    blanks = np.empty(n_linked, np.int64)
    for row in range(len(coordinates)):
        n_blanks = 0
        for axis in range(n_axes):
            value = coordinates[row, axis]
            if np.isnan(value):
                value = centre[axis]
                if slots[axis] >= 0:
                    blanks[n_blanks] = axis
                    n_blanks += 1
            out[row, axis] = min(max(value, -FARTHEST), FARTHEST)
        if n_blanks:
            for axis in range(n_axes):
                if slots[axis] >= 0:
                    offsets[slots[axis]] = min(max(out[row, axis] - centre[axis], -4.0), 4.0)
            for _ in range(8 if n_blanks > 1 else 1):
                for at in range(n_blanks):
                    axis, total = blanks[at], 0.0
                    slot = slots[axis]
                    for other in range(n_linked):
                        total += regression[slot, other] * offsets[other]
                    offsets[slot] = total
                    out[row, axis] = centre[axis] + total
