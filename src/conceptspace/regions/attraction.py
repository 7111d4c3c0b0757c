"""Kernels for the Newton potential: distances to many masses, and the pull (1 + d)^-p of each.

They work in single precision along contiguous rows of masses. The logarithm and the power of two are
polynomials, good to about 1e-7, because calls to the maths library would stop the loops from vectorising.
"""

import numpy as np

from conceptspace._compute import aligned, kernel
from conceptspace._typing import Floats, Ints

f32 = np.float32
LN2 = 0.6931471805599453
#: This power takes three multiplications, and no logarithm.
QUICK_EXPONENT = 8.0
#: Distances are taken from a group of points to a tile of masses at a time.
GROUP, TILE = 16, 128
#: Few pulls are strong, so they are sought in runs of this many, most of which can be passed over.
_RUN = 64


@kernel
def log2(x: np.float32) -> np.float32:
    """For positive, normal x."""
    bits = f32(x).view(np.int32)
    power = np.int32(bits - np.int32(0x3F3504F3)) >> np.int32(23)  # Leaves a factor between 0.71 and 1.41.
    factor = np.int32(bits - (power << np.int32(23))).view(f32)
    s = (factor - f32(1)) / (factor + f32(1))
    z = s * s
    series = f32(2 / LN2) + z * (f32(2 / 3 / LN2) + z * (f32(2 / 5 / LN2) + z * f32(2 / 7 / LN2)))
    return f32(np.int32(power)) + s * series


@kernel
def exp2(x: np.float32) -> np.float32:
    """For x up to 0. Below -80 it stays level, which keeps sums clear of slow subnormal numbers."""
    x = max(x, f32(-80))
    whole = np.floor(x + f32(0.5))
    r = (x - whole) * f32(LN2)
    series = f32(1 / 6) + r * (f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720)))
    series = f32(1) + r * (f32(1) + r * (f32(0.5) + r * series))
    return series * np.int32((np.int32(whole) + np.int32(127)) << np.int32(23)).view(f32)


@kernel
def buffer(rows: int, length: int) -> Floats:
    """An empty, aligned array (rows, length) in single precision."""
    return aligned(np.empty(rows * length + 16, f32), rows * length).reshape((rows, length))


def tiled(positions: Floats) -> Floats:
    """Positions (masses, axes) as (tiles, axes, masses of a tile), padded with zeros."""
    count, n_axes = -(-len(positions) // TILE), positions.shape[1]
    padded, tiles = (
        np.zeros((count * TILE, n_axes), f32),
        buffer(count * n_axes, TILE).reshape(count, n_axes, TILE),
    )
    padded[: len(positions)] = positions
    tiles[:] = padded.reshape(count, TILE, n_axes).transpose(0, 2, 1)
    return tiles


@kernel
def least_bits(values: Floats, above: int) -> np.int32:
    """The bits of the least value whose bits exceed ``above``. Values must not be negative.

    Such floats sort as their bits do, and integer minima vectorise.
    """
    bits, least, floor = values.view(np.int32), np.int32(0x7F7FFFFF), np.int32(above)
    for j in range(len(bits)):
        least = min(least, bits[j] if bits[j] > floor else np.int32(0x7F7FFFFF))
    return least


@kernel
def tiled_distances(points: Floats, tiles: Floats, squared: bool, start: float, out: Floats) -> None:
    """out[row, j] = start + the city-block or the squared distance from each of a few points to mass j.

    Every point meets a tile while that is in the fastest cache.
    """
    n_axes = tiles.shape[1]
    whole, sums = n_axes - n_axes % 4, buffer(1, TILE)[0]
    for at in range(len(tiles)):
        for row in range(len(points)):
            for j in range(TILE):
                sums[j] = start
            for a in range(0, whole, 4):
                x0, x1, x2, x3 = points[row, a], points[row, a + 1], points[row, a + 2], points[row, a + 3]
                for j in range(TILE):
                    d0, d1 = x0 - tiles[at, a, j], x1 - tiles[at, a + 1, j]
                    d2, d3 = x2 - tiles[at, a + 2, j], x3 - tiles[at, a + 3, j]
                    if squared:
                        sums[j] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
                    else:
                        sums[j] += abs(d0) + abs(d1) + abs(d2) + abs(d3)
            for a in range(whole, n_axes):
                x0 = points[row, a]
                for j in range(TILE):
                    d0 = x0 - tiles[at, a, j]
                    sums[j] += d0 * d0 if squared else abs(d0)
            for j in range(TILE):
                out[row, np.uint64(at * TILE + j)] = sums[j]


@kernel
def attract(distances: Floats, masses: Floats, exponent: float, pulls: Floats) -> float:
    """Set pulls[j] = masses[j] · distances[j]^-exponent / unit, and return ln(unit).

    The unit is the pull at the least distance, so nothing overflows. Distances must be positive.
    """
    shortest = np.int32(least_bits(distances, -1)).view(f32)
    nearest, power = log2(shortest), f32(exponent)
    if exponent == QUICK_EXPONENT:
        for j in range(len(distances)):
            ratio = max(shortest / distances[j], f32(2**-10))
            ratio *= ratio
            ratio *= ratio
            pulls[j] = masses[j] * (ratio * ratio)
    else:
        for j in range(len(distances)):
            pulls[j] = masses[j] * exp2(power * (nearest - log2(distances[j])))
    return -exponent * LN2 * float(nearest)


@kernel
def log_potentials(
    points: Floats, tiles: Floats, masses: Floats, bounds: Ints, exponent: float, out: Floats
) -> None:
    """out[row, k] = ln Σ mass (1 + distance)^-exponent, over the masses from bounds[k] to bounds[k + 1]."""
    distances, pulls = buffer(GROUP, len(tiles) * TILE), buffer(1, len(masses))[0]
    for row in range(len(points)):
        if row % GROUP == 0:
            tiled_distances(points[row : row + GROUP], tiles, False, 1.0, distances)
        log_unit = attract(distances[row % GROUP, : len(masses)], masses, exponent, pulls)
        for k in range(len(bounds) - 1):
            total = f32(0)
            for j in range(np.uint64(bounds[k]), np.uint64(bounds[k + 1])):
                total += pulls[j]
            out[row, k] = np.log(total + 1e-38) + log_unit


@kernel
def add_axis_moments(point: Floats, tiles: Floats, factors: Floats, out: Floats) -> None:
    """out[a] += Σ_j factors[j] |point[a] - mass j's position on a|. The padding's factors must be 0."""
    for a in range(tiles.shape[1]):
        x, total = point[a], f32(0)
        for at in range(len(tiles)):
            for j in range(TILE):
                total += factors[np.uint64(at * TILE + j)] * abs(x - tiles[at, a, j])
        out[a] += total


@kernel
def axis_shares(
    points: Floats, tiles: Floats, places: Floats, masses: Floats, exponent: float, out: Floats
) -> None:
    """Split each mass's loss of pull among the axes by their distances, and average by pull.

    ``places`` is (masses, axes). Masses with under 2% of the strongest pull are passed over.
    """
    strong, sums = np.empty(len(masses) + 1, np.uint32), np.empty(places.shape[1], f32)
    distances, pulls = buffer(GROUP, len(tiles) * TILE), buffer(1, len(masses))[0]
    for row in range(len(points)):
        if row % GROUP == 0:
            tiled_distances(points[row : row + GROUP], tiles, False, 1.0, distances)
        own = distances[row % GROUP, : len(masses)]
        log_unit = attract(own, masses, exponent, pulls)
        total, bits, most = f32(0), pulls.view(np.int32), np.int32(0)
        for j in range(len(masses)):
            total += pulls[j]
            most = max(most, bits[j])
        faint = np.int32(most).view(f32) * f32(0.02)
        count = 0
        for first in range(0, len(masses), _RUN):
            run, n_strong = pulls[first : first + _RUN], np.int32(0)
            for j in range(len(run)):
                n_strong += np.int32(run[j] > faint)
            for j in range(len(run) if n_strong else 0):
                strong[np.uint64(count)] = first + j
                count += run[j] > faint
        sums[:] = 0
        for j in strong[:count]:
            factor = pulls[j] * log2(own[j]) / (own[j] - f32(0.999999))
            for a in range(len(sums)):
                sums[a] += factor * abs(points[row, a] - places[j, a])
        spread = 1e-30
        for a in range(len(sums)):
            spread += sums[a]
        for a in range(len(sums)):
            out[row, a] = sums[a] * (-(np.log(total + 1e-38) + log_unit) / spread)
