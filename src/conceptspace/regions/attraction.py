"""Kernels for the Newton potential: distances to many masses, and the pull (1 + d)^-p of each.

They work in single precision along contiguous rows of masses. The logarithm and the power of two are
polynomials, good to about 1e-7, because calls to the maths library would stop the loops from vectorising.
"""

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints

f32 = np.float32
LN2 = 0.6931471805599453
#: This power takes three multiplications, and no logarithm.
QUICK_EXPONENT = 8.0
#: Distances are taken from a group of points to a tile of masses at a time.
GROUP, TILE = 16, 128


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


def tiled(positions: Floats) -> Floats:
    """Positions (masses, axes) as (tiles, axes, masses of a tile), padded with zeros."""
    padded = np.zeros((-(-len(positions) // TILE) * TILE, positions.shape[1]), f32)
    padded[: len(positions)] = positions
    return padded.reshape(len(padded) // TILE, TILE, positions.shape[1]).transpose(0, 2, 1).copy()


@kernel
def tiled_distances(points: Floats, tiles: Floats, squared: bool, start: float, out: Floats) -> None:
    """out[row, j] = start + the city-block or the squared distance from each of a few points to mass j.

    Every point meets a tile while that is in the fastest cache.
    """
    n_axes = tiles.shape[1]
    whole, sums = n_axes - n_axes % 4, np.empty(TILE, f32)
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
def block_distances(point: Floats, places: Floats, start: float, out: Floats) -> None:
    """out[j] = start + Σ_a |point[a] - places[a, j]|, the city-block distance."""
    n_axes, n_masses = places.shape
    for j in range(n_masses):
        out[j] = start
    whole = n_axes - n_axes % 4
    for a in range(0, whole, 4):
        x0, x1, x2, x3 = point[a], point[a + 1], point[a + 2], point[a + 3]
        for j in range(n_masses):
            d0, d1 = x0 - places[a, j], x1 - places[a + 1, j]
            d2, d3 = x2 - places[a + 2, j], x3 - places[a + 3, j]
            out[j] += abs(d0) + abs(d1) + abs(d2) + abs(d3)
    for a in range(whole, n_axes):
        x0 = point[a]
        for j in range(n_masses):
            out[j] += abs(x0 - places[a, j])


@kernel
def attract(distances: Floats, masses: Floats, exponent: float, pulls: Floats) -> float:
    """Set pulls[j] = masses[j] · distances[j]^-exponent / unit, and return ln(unit).

    The unit is the pull at the least distance, so nothing overflows. Distances must be positive.
    """
    bits = distances.view(np.int32)  # Positive floats sort as their bits do, and integer minima vectorise.
    least = np.int32(0x7F7FFFFF)
    for j in range(len(bits)):
        least = min(least, bits[j])
    shortest = np.int32(least).view(f32)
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
    distances, pulls = np.empty((GROUP, len(tiles) * TILE), f32), np.empty(len(masses), f32)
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
def add_axis_moments(point: Floats, places: Floats, factors: Floats, out: Floats) -> None:
    """out[a] += Σ_j factors[j] |point[a] - places[a, j]|."""
    for a in range(len(places)):
        x, total = point[a], f32(0)
        for j in range(places.shape[1]):
            total += factors[j] * abs(x - places[a, j])
        out[a] += total


@kernel
def axis_shares(
    points: Floats, tiles: Floats, places: Floats, masses: Floats, exponent: float, out: Floats
) -> None:
    """Split each mass's loss of pull among the axes by their distances, and average by pull.

    ``places`` is (masses, axes). Masses with under 2% of the strongest pull are passed over.
    """
    distances, pulls = np.empty((GROUP, len(tiles) * TILE), f32), np.empty(len(masses), f32)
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
        for j in range(len(masses)):
            if pulls[j] > faint:
                factor = pulls[j] * log2(own[j]) / (own[j] - f32(0.999999))
                for a in range(places.shape[1]):
                    out[row, a] += factor * abs(points[row, a] - places[j, a])
        spread = 1e-30
        for a in range(places.shape[1]):
            spread += out[row, a]
        for a in range(places.shape[1]):
            out[row, a] *= -(np.log(total + 1e-38) + log_unit) / spread
