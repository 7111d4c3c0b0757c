"""Size: the integral of one fuzzy cuboid's degree, and inclusion-exclusion over several.

For one cuboid with sides b and decay lengths l = 1 / rate, it is mu0 times the product over the domains of
Σ_k k! V_k [t^k] Π_axis (b + l t), where V_k is the volume of the unit ball in k dimensions.
"""

import math

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import exact_kernel, kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.concepts.algebra.cores import lies_in
from conceptspace.regions.cuboids import Cuboids

#: Arithmetic steps that inclusion-exclusion may take.
_MOST_WORK = 1_000_000_000


def log_size(region: Cuboids, metric: Cuboids | None = None) -> float:
    """The logarithm of the size. ``metric`` lends its c and weights, and must have the same domains."""
    order = np.argsort(region.domains, kind="stable")
    counts = np.bincount(region.domains)
    rates = (metric or region).rates[order]
    most_terms = max(_MOST_WORK // int(counts @ counts + (region.n_parts + 30) * len(order) + 200), 8)
    lows, highs = (kernel_array(corners[:, order]) for corners in (region.lows, region.highs))
    total = _log_union(lows, highs, rates, counts.cumsum(dtype=np.int64), most_terms)
    require(
        not math.isnan(total),
        f"The size of these {region.n_parts} cuboids takes over {most_terms:,} terms. Use fewer cuboids.",
    )
    return math.log(region.mu0) + total


@exact_kernel
def _log_union(lows: Floats, highs: Floats, rates: Floats, ends: Ints, most_terms: int) -> float:
    """Walk the subsets of the cuboids depth first. NaN if there are too many."""
    count, growth, work = len(lows), _ball_growth(len(rates)), np.empty((2, len(rates) + 2))
    unit = -np.inf
    for k in range(count):
        unit = max(unit, _log_cuboid(lows[k], highs[k], rates, ends, growth, work))
    if count == 1:
        return unit
    low, high = np.full((count + 1, len(rates)), -np.inf), np.full((count + 1, len(rates)), np.inf)
    following = np.zeros(count + 1, np.int64)
    total, depth, terms = 0.0, 0, 0
    while depth >= 0:
        k = following[depth]
        if k == count:
            depth -= 1
            continue
        following[depth], terms = k + 1, terms + 1
        if terms > most_terms:
            return np.nan
        for a in range(len(rates)):
            low[depth + 1, a] = max(low[depth, a], lows[k, a])
            high[depth + 1, a] = min(high[depth, a], highs[k, a])
        # If a later cuboid holds this overlap, the subsets with and without that one cancel.
        later = k + 1
        while later < count and not lies_in(
            low[depth + 1], high[depth + 1], lows[later], highs[later], rates
        ):
            later += 1
        if later == count:
            depth += 1
            following[depth] = k + 1
            term = np.exp(_log_cuboid(low[depth], high[depth], rates, ends, growth, work) - unit)
            total += term if depth % 2 else -term
    return unit + np.log(total)


@kernel
def _ball_growth(n_axes: int) -> Floats:
    """k! V_k / ((k - 1)! V_(k-1)) at position k. Neighbours multiply to 2 π (k - 1)."""
    growth = np.full(n_axes + 1, 2.0)
    for k in range(2, n_axes + 1):
        growth[k] = 2 * np.pi * (k - 1) / growth[k - 1]
    return growth


@kernel
def _log_cuboid(low: Floats, high: Floats, rates: Floats, ends: Ints, growth: Floats, work: Floats) -> float:
    """Multiply the polynomial out a factor at a time, keeping the sum of its terms at 1 against overflow."""
    total, start = 0.0, 0
    for end in ends:
        terms, grown, scale = work[0], work[1], 1.0
        terms[0] = 1.0
        for degree in range(end - start):
            a = start + degree
            side, length = (high[a] - low[a]) / scale, 1 / rates[a] / scale
            terms[degree + 1] = 0.0
            scale = grown[0] = side * terms[0]
            for k in range(degree + 1):
                term = side * terms[k + 1] + length * growth[k + 1] * terms[k]
                grown[k + 1] = term
                scale += term
            terms, grown = grown, terms
            total += np.log(scale)
        start = end
    return total
