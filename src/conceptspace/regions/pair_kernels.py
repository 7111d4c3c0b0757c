"""Kernels for masses at (position, fuzzy number) pairs: their distances from a case, and their pull.

Distances are in double precision, because ties and near misses decide cases. A fuzzy number is held as its
flanks (2, levels): the lower ends and the negated upper ends, so that both rise. Its blends
(levels, 2) are their sum and their difference.
"""

from typing import NamedTuple

import numpy as np

from conceptspace._compute import exact_kernel, kernel
from conceptspace._typing import Floats, Ints
from conceptspace.regions.attraction import attract

GREAT_CIRCLE = 0.0
FUZZY_CODES = {"dH1": 0, "dH2": 1, "dinf": 2}
#: The distance at which a mass counts as touched. It stands in for 0, where the pull is infinite.
TOUCHING = 1e-150


class Packed(NamedTuple):
    """Masses and their metric, laid out for the kernels."""

    #: (axes, masses). For the great circle, unit vectors.
    places: Floats
    #: (masses, 2, levels)
    flanks: Floats
    #: (levels, 2, masses)
    blends: Floats
    levels: Floats
    #: The p of the ℓp metric, or ``GREAT_CIRCLE``.
    order: float
    fuzzy_code: int
    position_weight: float
    fuzzy_weight: float


@kernel
def _position_distances(point: Floats, places: Floats, order: float, out: Floats) -> None:
    n_axes, n_masses = places.shape
    euclidean = order in (2.0, GREAT_CIRCLE)
    out[:] = 0.0
    for a in range(n_axes):
        x = point[a]
        for j in range(n_masses):
            gap = abs(x - places[a, j])
            out[j] = out[j] + gap * gap if euclidean else out[j] + gap if order == 1 else max(out[j], gap)
    if euclidean:
        for j in range(n_masses):
            out[j] = np.sqrt(out[j])
    if order == GREAT_CIRCLE:
        for j in range(n_masses):
            out[j] = 2 * np.arcsin(min(out[j] / 2, 1.0))
    elif not euclidean and 1 < order < np.inf:
        for j in range(n_masses):
            total, largest = 0.0, max(out[j], 1e-300)  # Keeps a high power from overflowing.
            for a in range(n_axes):
                total += (abs(point[a] - places[a, j]) / largest) ** order
            out[j] *= total ** (1 / order)


@kernel
def _mean_hausdorff(own: Floats, blends: Floats, levels: Floats, out: Floats) -> None:
    """max(|l|, |u|) = (|l + u| + |l - u|) / 2, and between two levels each term has an exact integral."""
    out[:] = 0.0
    for i in range(len(levels) - 1):
        sum0, sum1, gap0, gap1 = own[i, 0], own[i + 1, 0], own[i, 1], own[i + 1, 1]
        step = (levels[i + 1] - levels[i]) / 2
        for j in range(len(out)):
            a, b = sum0 - blends[i, 0, j], sum1 - blends[i + 1, 0, j]
            c, d = gap0 - blends[i, 1, j], gap1 - blends[i + 1, 1, j]
            first, second = abs(a) + abs(b), abs(c) + abs(d)
            # A term that changes sign makes two triangles, smaller than the trapezoid by |ab| / (|a| + |b|).
            # Division sets the pace, so the two terms share one.
            ab, cd, under_ab, under_cd = a * b, c * d, first + 1e-100, second + 1e-100
            saved = (ab if ab < 0 else 0.0) * under_cd + (cd if cd < 0 else 0.0) * under_ab
            out[j] += step * ((first + second) / 2 + saved / (under_ab * under_cd))


@kernel
def _max_hausdorff(own: Floats, blends: Floats, out: Floats) -> None:
    out[:] = 0.0
    for i in range(len(blends)):
        total, gap = own[i, 0], own[i, 1]
        for j in range(len(out)):
            out[j] = max(out[j], (abs(total - blends[i, 0, j]) + abs(gap - blends[i, 1, j])) / 2)


@exact_kernel
def _level_at(flank: Floats, levels: Floats, passed: int, x: float) -> float:
    """The height of a flank at x, with ``passed`` of its corners behind."""
    if passed == 0 or passed == len(levels):
        return 1.0 if passed else 0.0
    share = (x - flank[passed - 1]) / (flank[passed] - flank[passed - 1])
    return levels[passed - 1] + share * (levels[passed] - levels[passed - 1])


@exact_kernel
def _flank_gap(a: Floats, b: Floats, levels: Floats) -> float:
    """The greatest difference in height, which lies just before or at a corner of either flank."""
    count, i, j, gap = len(levels), 0, 0, 0.0
    while i < count and j < count:
        x = min(a[i], b[j])
        gap = max(gap, abs(_level_at(a, levels, i, x) - _level_at(b, levels, j, x)))
        while i < count and not a[i] > x:
            i += 1
        while j < count and not b[j] > x:
            j += 1
        gap = max(gap, abs(_level_at(a, levels, i, x) - _level_at(b, levels, j, x)))
    return gap


@kernel
def _pair_distances(
    point: Floats, flanks: Floats, blends: Floats, packed: Packed, spare: Floats, out: Floats
) -> None:
    _position_distances(point, packed.places, packed.order, out)
    if packed.fuzzy_weight == 0:
        spare[:] = 0.0
    elif packed.fuzzy_code == 0:
        _mean_hausdorff(blends, packed.blends, packed.levels, spare)
    elif packed.fuzzy_code == 1:
        _max_hausdorff(blends, packed.blends, spare)
    else:
        for j in range(len(out)):
            left = _flank_gap(flanks[0], packed.flanks[j, 0], packed.levels)
            spare[j] = max(left, _flank_gap(flanks[1], packed.flanks[j, 1], packed.levels))
    for j in range(len(out)):
        distance = packed.position_weight * out[j] + packed.fuzzy_weight * spare[j]
        out[j] = distance if distance < 1e150 else 1e150


@kernel
def all_distances(points: Floats, flanks: Floats, blends: Floats, packed: Packed, out: Floats) -> None:
    """out[row, j] is the distance from a case to mass j."""
    spare = np.empty(out.shape[1])
    for row in range(len(points)):
        _pair_distances(points[row], flanks[row], blends[row], packed, spare, out[row])


@kernel
def _add_weighted(pulls: Floats, densities: Floats, total: Floats) -> None:
    """total += pulls @ densities, four rows at a time."""
    whole = len(pulls) - len(pulls) % 4
    for j in range(0, whole, 4):
        p0, p1, p2, p3 = pulls[j], pulls[j + 1], pulls[j + 2], pulls[j + 3]
        d0, d1, d2, d3 = densities[j], densities[j + 1], densities[j + 2], densities[j + 3]
        for end in range(len(total)):
            total[end] += p0 * d0[end] + p1 * d1[end] + p2 * d2[end] + p3 * d3[end]
    for j in range(whole, len(pulls)):
        for end in range(len(total)):
            total[end] += pulls[j] * densities[j, end]


@kernel
def add_pulls(
    distances: Floats,
    masses: Floats,
    densities: Floats,
    bounds: Ints,
    exponent: float,
    softening: float,
    sums: Floats,
    log_units: Floats,
) -> None:
    """exp(log_units[row, k]) · sums[row, k] = Σ mass · (distance + softening)^-exponent · density.

    The sum runs over the masses from bounds[k] to bounds[k + 1]. ``densities`` is (masses, ends).
    """
    ratios, pulls = np.empty(len(masses), np.float32), np.empty(len(masses), np.float32)
    floor = softening + TOUCHING
    for row in range(len(distances)):
        for k in range(len(bounds) - 1):
            start, stop = bounds[k], bounds[k + 1]
            own, own_ratios, total = distances[row][start:stop], ratios[start:stop], sums[row, k]
            bits = own.view(np.int64)  # As in ``attract``, integer minima vectorise.
            nearest = bits[0]
            for j in range(len(bits)):
                nearest = min(nearest, bits[j])
            least = np.int64(nearest).view(np.float64) + floor
            for j in range(len(own)):
                own_ratios[j] = min((own[j] + floor) / least, 1e38)
            log_unit = attract(own_ratios, masses[start:stop], exponent, pulls[start:stop])
            log_units[row, k] = log_unit - exponent * np.log(least)
            _add_weighted(pulls[start:stop], densities[start:stop], total)


@exact_kernel
def add_base_values(
    points: Floats, base: Floats, reach: Floats, values: Floats, sums: Floats, counts: Floats
) -> None:
    """Add up the ``values`` (masses, ends) of the masses within ``reach`` of a point on every axis."""
    for row in range(len(points)):
        for j in range(len(base)):
            axis = 0
            while axis < len(reach) and abs(points[row, axis] - base[j, axis]) <= reach[axis]:
                axis += 1
            if axis == len(reach):
                counts[row] += 1
                for end in range(values.shape[1]):
                    sums[row, end] += values[j, end]
