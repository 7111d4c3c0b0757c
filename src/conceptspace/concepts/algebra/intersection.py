"""Intersection: the cuboids around the points where min(mu_a, mu_b) is highest.

Between two cuboids, a point crosses a share u of each axis's gap. That adds to its fall from the first and
takes from its fall from the second. At the best point every domain trades one for the other at the same
price, and the two degrees are equal. Only falls enter, so the units of the axes do not matter.
"""

import math
import sys

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.concepts.algebra.cores import TOLERANCE, merged, with_core
from conceptspace.regions.cuboids import Cuboids

MAX_PAIRS = 2_500
_HALVINGS = 60


def intersect(a: Cuboids, b: Cuboids) -> Cuboids:
    """Its mu0 is the height of min(mu_a, mu_b), or the least normal float if that is too small to hold."""
    pairs = a.n_parts * b.n_parts
    require(pairs <= MAX_PAIRS, f"That takes {pairs:,} pairs of cuboids, and the limit is {MAX_PAIRS:,}.")
    frame = merged(a, b)
    lower, higher = (a, b) if a.mu0 <= b.mu0 else (b, a)
    lead = math.log(higher.mu0) - math.log(lower.mu0)
    falls, boxes = _meet_all(
        _widened(lower, frame.axes), _widened(higher, frame.axes), kernel_array(frame.domains, np.int64), lead
    )
    least = falls.min()
    best = boxes[falls <= least + TOLERANCE * (1 + least)]
    return with_core(frame, best[:, 0], best[:, 1], max(lower.mu0 * math.exp(-least), sys.float_info.min))


def _widened(region: Cuboids, axes: Ints) -> Floats:
    """Low corners, high corners and rates (cuboids, 3, axes), without bounds on the axes that it lacks."""
    packed = np.empty((region.n_parts, 3, len(axes)))
    own: slice | Ints = slice(None)
    if len(axes) > len(region.axes):
        packed[:], own = [[-np.inf], [np.inf], [1.0]], np.searchsorted(axes, region.axes)
    packed[:, 0, own], packed[:, 1, own], packed[:, 2, own] = region.lows, region.highs, region.rates
    return packed


@exact_kernel
def _meet_all(firsts: Floats, seconds: Floats, domains: Ints, lead: float) -> tuple[Floats, Floats]:
    """For each pair, the fall from the first's mu0 to the peak, and the box (2, axes) around the peak.

    ``lead`` is how much higher the second's log mu0 is.
    """
    falls = np.zeros(len(firsts) * len(seconds))
    boxes = np.empty((len(falls), 2, len(domains)))
    gaps = np.empty(len(domains))
    for pair in range(len(falls)):
        first, second = firsts[pair // len(seconds)], seconds[pair % len(seconds)]
        for a in range(len(domains)):
            gaps[a] = max(first[0, a] - second[1, a], second[0, a] - first[1, a], 0.0)
        lengths = _lengths(gaps * second[2], domains)
        if lengths.sum() <= lead:
            _reached_part(first, second, gaps, domains, lengths, lead - lengths.sum(), boxes[pair])
        else:
            falls[pair] = _halfway(first, second, gaps, domains, lead, boxes[pair])
    return falls, boxes


@exact_kernel
def _lengths(steps: Floats, domains: Ints) -> Floats:
    squares = np.zeros(domains.max() + 1)
    for a in range(len(steps)):
        squares[domains[a]] += steps[a] ** 2
    return np.sqrt(squares)


@exact_kernel
def _reached_part(
    first: Floats, second: Floats, gaps: Floats, domains: Ints, lengths: Floats, spare: float, box: Floats
) -> None:
    """The box around the part of the first cuboid where the second's degree is at least the first's mu0."""
    for a in range(len(gaps)):
        reach = np.sqrt(gaps[a] ** 2 + spare * (spare + 2 * lengths[domains[a]]) / second[2, a] ** 2)
        box[0, a] = min(max(first[0, a], second[0, a] - reach), first[1, a])
        box[1, a] = max(min(first[1, a], second[1, a] + reach), first[0, a])


@exact_kernel
def _halfway(first: Floats, second: Floats, gaps: Floats, domains: Ints, lead: float, box: Floats) -> float:
    """The box around the peak when it lies outside both cuboids. Returns the fall from the first."""
    costs, gains, ratios = gaps * first[2], gaps * second[2], second[2] / first[2]
    least, most = np.full(domains.max() + 1, np.inf), np.zeros(domains.max() + 1)
    for a in range(len(gaps)):
        if gaps[a] > 0:
            least[domains[a]] = min(least[domains[a]], ratios[a])
            most[domains[a]] = max(most[domains[a]], ratios[a])
    low, high, shares = least.min() / 2, most.max() * 2, np.zeros(len(gaps))
    for _ in range(_HALVINGS):
        price = np.sqrt(low) * np.sqrt(high)
        _cross(price, gains, ratios, domains, least, most, shares)
        if _lengths(costs * shares, domains).sum() + lead > _lengths(gains * (1 - shares), domains).sum():
            low = price
        else:
            high = price
    # Domains that trade at exactly that price can split the rest of the way in any manner: a whole face.
    tied = (most > 0) & (least >= price * (1 - 2 * TOLERANCE)) & (most <= price * (1 + 2 * TOLERANCE))
    for a in range(len(gaps)):
        if tied[domains[a]]:
            shares[a] = 0
    spent, whole = _lengths(costs * shares, domains).sum(), _lengths(costs, domains)
    room = (whole * tied).sum()
    rest = (_lengths(gains * (1 - shares), domains).sum() - lead - spent) / (1 + price)
    rest = min(max(rest, 0.0), room)
    for a in range(len(gaps)):
        near = far = shares[a]
        if gaps[a] == 0:
            box[0, a], box[1, a] = max(first[0, a], second[0, a]), min(first[1, a], second[1, a])
            continue
        if tied[domains[a]]:
            own = whole[domains[a]]
            far = min(rest / own, 1.0)
            near = min(max((rest - (room - own)) / own, 0.0), far)
        if first[1, a] < second[0, a]:
            box[0, a], box[1, a] = first[1, a] + near * gaps[a], first[1, a] + far * gaps[a]
        else:
            box[0, a], box[1, a] = first[0, a] - far * gaps[a], first[0, a] - near * gaps[a]
    return spent + rest


@exact_kernel
def _cross(
    price: float, gains: Floats, ratios: Floats, domains: Ints, least: Floats, most: Floats, shares: Floats
) -> None:
    """Cross each domain while a unit of fall from the first saves more than ``price`` of the second's.

    The efficient paths are u = t r² / (1 + t r²) for t from 0 to infinity, where r is the ratio of the rates.
    Along them the saving is the root mean square of r under the weights (gain · (1 - u))², and it declines.
    """
    for domain in range(len(least)):
        t = 0.0 if price >= most[domain] else np.inf
        if least[domain] < price < most[domain]:
            low, high = 1e-18 / most[domain] ** 2, 1e18 / least[domain] ** 2
            for _ in range(_HALVINGS):
                t, excess = np.sqrt(low) * np.sqrt(high), 0.0
                for a in range(len(gains)):
                    if domains[a] == domain:
                        excess += (gains[a] / (1 + t * ratios[a] ** 2)) ** 2 * (ratios[a] ** 2 - price**2)
                low, high = (t, high) if excess > 0 else (low, t)
        for a in range(len(gains)):
            if domains[a] == domain:
                shares[a] = 1 - 1 / (1 + t * ratios[a] ** 2)
