"""Kernels for c-means: the gaps from rows to centres, and the degrees that follow from them.

A gap is a squared Euclidean distance, or a plain Tchebyschev one. Rows are turned on their side a tile at
a time, so that every inner loop runs along them. The logarithm and the power are polynomials, good to about
1e-14, because calls to the maths library would stop those loops from vectorising.
"""

import numpy as np

from conceptspace._compute import aligned, kernel
from conceptspace._typing import Floats, Ints
from conceptspace.regions.attraction import LN2

TILE = 128
#: A row nearer than this to a centre lies on it, but for rounding. Coordinates have a spread of about 1.
TOUCHING = 1e-14
#: Keeps squares finite.
_FARTHEST = 1e100


@kernel
def strips(count: int) -> Floats:
    """An empty, aligned array (count, TILE)."""
    return aligned(np.empty(count * TILE + 8), count * TILE).reshape((count, TILE))


@kernel
def log(x: float) -> float:
    """For x from 0 up. That of 0 is finite."""
    bits = np.float64(x).view(np.int64)
    whole = (bits - 0x3FE6A09E667F3BCD) >> 52  # Leaves a factor between 0.71 and 1.41.
    factor = np.int64(bits - (whole << 52)).view(np.float64)
    s = (factor - 1) / (factor + 1)
    z = s * s
    series = 2 / 9 + z * (2 / 11 + z * (2 / 13 + z * (2 / 15 + z * (2 / 17))))
    return np.int32(whole) * LN2 + s * (2 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * series))))


@kernel
def power(x: float, exponent: float) -> float:
    """For x from 0 to 1. Results below e^-400 are 0, which keeps sums clear of slow subnormal numbers."""
    y = max(exponent * log(x), -401.0)
    whole = np.floor(y * (1 / LN2) + 0.5)
    r = y - whole * LN2
    series = 1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800)))
    series = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * series)))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * series)))
    result = series * np.int64((np.int64(np.int32(whole)) + 1023) << 52).view(np.float64)
    return result if (y > -400) & (x > 0) else 0.0


@kernel
def load_tile(cells: Floats, origin: Floats, factor: Floats, first: int, tile: Floats) -> int:
    """tile[a, row] = (cells[first + row, a] - origin[a]) · factor[a]. Return how many rows there were."""
    rows = cells[first : first + TILE]
    for a in range(rows.shape[1]):
        for row in range(len(rows)):
            tile[a, row] = rows[row, a]
        shift, stretch = origin[a], factor[a]
        for row in range(len(rows)):
            tile[a, row] = min(max((tile[a, row] - shift) * stretch, -_FARTHEST), _FARTHEST)
        for row in range(len(rows), TILE):
            tile[a, row] = 0
    return len(rows)


@kernel
def tile_gaps(tile: Floats, centres: Floats, tchebyschev: bool, gaps: Floats) -> None:
    """Set gaps (centres, TILE)."""
    n_axes = len(tile)
    whole = 0 if tchebyschev else n_axes - n_axes % 4
    touching = TOUCHING if tchebyschev else TOUCHING**2
    for k in range(len(centres)):
        for row in range(TILE):
            gaps[k, row] = 0
        for a in range(0, whole, 4):
            v0, v1, v2, v3 = centres[k, a], centres[k, a + 1], centres[k, a + 2], centres[k, a + 3]
            for row in range(TILE):
                d0, d1 = tile[a, row] - v0, tile[a + 1, row] - v1
                d2, d3 = tile[a + 2, row] - v2, tile[a + 3, row] - v3
                gaps[k, row] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
        for a in range(whole, n_axes):
            v0 = centres[k, a]
            for row in range(TILE):
                d0 = tile[a, row] - v0
                gaps[k, row] = max(gaps[k, row], abs(d0)) if tchebyschev else gaps[k, row] + d0 * d0
        for row in range(TILE):
            gaps[k, row] = gaps[k, row] if gaps[k, row] > touching else 0.0


@kernel
def tile_odds(gaps: Floats, m: float, noise: float, odds: Floats, least: Floats, share: Floats) -> None:
    """Set odds = (least gap / gap)^(1/(m-1)) and share = 1 / Σ odds, so that a degree is odds · share.

    The noise cluster counts in ``least`` and ``share`` with a gap of ``noise``, infinite if there is none.
    Dividing by the least gap keeps the power from overflowing, and serves rows that lie on a centre.
    """
    exponent = 1 / (m - 1)
    for row in range(TILE):
        least[row], share[row] = noise, 0.0
    for k in range(len(gaps)):
        for row in range(TILE):
            least[row] = min(least[row], gaps[k, row])
    if noise < np.inf:
        for row in range(TILE):
            share[row] = power(least[row] / noise, exponent)
    for k in range(len(gaps)):
        for row in range(TILE):
            odds[k, row] = least[row] / gaps[k, row] if gaps[k, row] > least[row] else 1.0
        if m != 2:
            for row in range(TILE):
                odds[k, row] = power(odds[k, row], exponent)
        for row in range(TILE):
            share[row] += odds[k, row]
    for row in range(TILE):
        share[row] = 1 / share[row]


@kernel
def tile_nearest(gaps: Floats, least: Floats, nearest: Ints) -> None:
    """Set each row's least gap, and the first centre that has it."""
    for row in range(TILE):
        least[row], nearest[row] = gaps[0, row], 0
    for k in range(1, len(gaps)):
        for row in range(TILE):
            nearest[row] = k if gaps[k, row] < least[row] else nearest[row]
            least[row] = min(least[row], gaps[k, row])


@kernel
def all_gaps(
    cells: Floats, origin: Floats, factor: Floats, centres: Floats, tchebyschev: bool, out: Floats
) -> None:
    """Set out (centres, rows)."""
    tile, gaps = strips(len(origin)), strips(len(centres))
    for first in range(0, len(cells), TILE):
        count = load_tile(cells, origin, factor, first, tile)
        tile_gaps(tile, centres, tchebyschev, gaps)
        for k in range(len(centres)):
            part = out[k, first:]
            for row in range(count):
                part[row] = gaps[k, row]


@kernel
def all_nearest(
    cells: Floats, origin: Floats, factor: Floats, centres: Floats, tchebyschev: bool, out: Ints
) -> None:
    """Set out (rows,)."""
    tile, gaps = strips(len(origin)), strips(len(centres))
    least, nearest = strips(1)[0], np.empty(TILE, np.int64)
    for first in range(0, len(cells), TILE):
        count = load_tile(cells, origin, factor, first, tile)
        tile_gaps(tile, centres, tchebyschev, gaps)
        tile_nearest(gaps, least, nearest)
        for row in range(count):
            out[first + row] = nearest[row]


@kernel
def all_degrees(
    cells: Floats,
    origin: Floats,
    factor: Floats,
    centres: Floats,
    tchebyschev: bool,
    m: float,
    noise: float,
    out: Floats,
) -> None:
    """Set out (rows, centres)."""
    tile, gaps = strips(len(origin)), strips(len(centres))
    odds, least, share = strips(len(centres)), strips(1)[0], strips(1)[0]
    for first in range(0, len(cells), TILE):
        count = load_tile(cells, origin, factor, first, tile)
        tile_gaps(tile, centres, tchebyschev, gaps)
        tile_odds(gaps, m, noise, odds, least, share)
        part = out[first:]
        for row in range(count):
            for k in range(len(centres)):
                part[row, k] = odds[k, row] * share[row]
