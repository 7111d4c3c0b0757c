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
def squared_distances(point: Floats, places: Floats, start: float, out: Floats) -> None:
    """out[j] = start + |point - places[:, j]|². ``places`` is (axes, masses)."""
    n_axes, n_masses = places.shape
    for j in range(n_masses):
        out[j] = start
    whole = n_axes - n_axes % 4
    for a in range(0, whole, 4):
        x0, x1, x2, x3 = point[a], point[a + 1], point[a + 2], point[a + 3]
        for j in range(n_masses):
            d0, d1 = x0 - places[a, j], x1 - places[a + 1, j]
            d2, d3 = x2 - places[a + 2, j], x3 - places[a + 3, j]
            out[j] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
    for a in range(whole, n_axes):
        x0 = point[a]
        for j in range(n_masses):
            d0 = x0 - places[a, j]
            out[j] += d0 * d0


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
    points: Floats, places: Floats, masses: Floats, bounds: Ints, exponent: float, out: Floats
) -> None:
    """out[row, k] = ln Σ mass (1 + distance)^-exponent, over the masses from bounds[k] to bounds[k + 1]."""
    distances, pulls = np.empty(len(masses), f32), np.empty(len(masses), f32)
    for row in range(len(points)):
        block_distances(points[row], places, 1.0, distances)
        log_unit = attract(distances, masses, exponent, pulls)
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
def axis_shares(points: Floats, places: Floats, masses: Floats, exponent: float, out: Floats) -> None:
    """Split each mass's loss of pull among the axes by their distances, and average by pull."""
    distances, pulls = np.empty(len(masses), f32), np.empty(len(masses), f32)
    for row in range(len(points)):
        block_distances(points[row], places, 1.0, distances)
        log_unit = attract(distances, masses, exponent, pulls)
        total = f32(0)
        for j in range(len(masses)):
            total += pulls[j]
            pulls[j] *= log2(distances[j]) / (distances[j] - f32(0.999999))
        add_axis_moments(points[row], places, pulls, out[row])
        spread = 1e-30
        for a in range(len(places)):
            spread += out[row, a]
        for a in range(len(places)):
            out[row, a] *= -(np.log(total + 1e-38) + log_unit) / spread
