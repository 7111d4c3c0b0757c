"""One pass of c-means over a block of rows. Sums from different blocks, or machines, simply add up."""

import math
from dataclasses import dataclass

import numpy as np

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.regions.centre import Block
from conceptspace.regions.centre_kernels import (
    TILE,
    load_tile,
    log,
    power,
    tile_gaps,
    tile_nearest,
    tile_odds,
)


@dataclass(frozen=True)
class Objective:
    """J = Σ weight · u^m · gap, over rows and clusters."""

    m: float
    tchebyschev: bool = False
    #: Every row's gap to the noise cluster.
    noise: float = math.inf


@dataclass(frozen=True)
class Sums:
    """All that an iteration needs from the rows. A row's pull on a centre is weight · u^m."""

    #: Σ pull · place; for the Tchebyschev distance, Σ pull · direction of descent: (clusters, axes).
    moments: Floats
    #: Σ pull: (clusters,).
    pulls: Floats
    #: Σ pull · gap: (clusters,).
    costs: Floats
    #: J, which includes the noise cluster's part.
    objective: float

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.moments + other.moments,
            self.pulls + other.pulls,
            self.costs + other.costs,
            self.objective + other.objective,
        )


def block_sums(block: Block, weights: Floats, centres: Floats, objective: Objective) -> Sums:
    """The sums over a block of rows, given the places of the centres."""
    moments, pulls, costs = np.zeros(centres.shape), np.zeros(len(centres)), np.zeros(len(centres))
    settings = kernel_array(centres), objective.tchebyschev, objective.m, objective.noise
    arguments = *block, weights, *settings
    total = _add_sums(*arguments, moments, pulls, costs)
    return Sums(moments, pulls, costs, total)


def block_assessment(
    block: Block, weights: Floats, centres: Floats, objective: Objective
) -> tuple[Ints, Bools, Floats]:
    """Each row's cluster, whether it is noise, and the weighted sums of 1, J, u² and -u ln u."""
    labels, is_noise = np.empty(len(weights), np.int64), np.empty(len(weights), bool)
    settings = kernel_array(centres), objective.tchebyschev, objective.m, objective.noise
    arguments = *block, weights, *settings
    return labels, is_noise, np.array([weights.sum(), *_assess(*arguments, labels, is_noise)])


@kernel
def _add_sums(
    cells: Floats,
    origin: Floats,
    factor: Floats,
    weights: Floats,
    centres: Floats,
    tchebyschev: bool,
    m: float,
    noise: float,
    moments: Floats,
    pulls: Floats,
    costs: Floats,
) -> float:
    tile, gaps = np.zeros((len(origin), TILE)), np.empty((len(centres), TILE))
    odds, least, share, pull = np.empty_like(gaps), np.empty(TILE), np.empty(TILE), np.empty(TILE)
    total = 0.0
    for first in range(0, len(cells), TILE):
        count = load_tile(cells, origin, factor, first, tile)
        tile_gaps(tile, centres, tchebyschev, gaps)
        tile_odds(gaps, m, noise, odds, least, share)
        own = weights[first:]
        for row in range(TILE):
            pull[row] = 0
        for row in range(count):
            pull[row] = own[row] * (share[row] * share[row] if m == 2 else power(share[row], m))
        for row in range(TILE):
            total += pull[row] * least[row] / share[row]
            share[row] = pull[row]
        for k in range(len(centres)):
            pulled = cost = 0.0
            # odds^m is odds times the ratio of the gaps, which saves a second power.
            for row in range(TILE):
                gap, odd = gaps[k, row], odds[k, row]
                ratio = odd if m == 2 else least[row] / gap if gap > least[row] else 1.0
                pull[row] = share[row] * odd * ratio
                pulled += pull[row]
                cost += pull[row] * gap
            pulls[k] += pulled
            costs[k] += cost
            if tchebyschev:
                _add_descents(tile, centres[k], gaps[k], pull, moments[k])
            else:
                _add_places(tile, pull, moments[k])
    return total


@kernel
def _add_places(tile: Floats, pull: Floats, moments: Floats) -> None:
    whole = len(tile) - len(tile) % 4
    for a in range(0, whole, 4):
        s0 = s1 = s2 = s3 = 0.0
        for row in range(TILE):
            s0 += pull[row] * tile[a, row]
            s1 += pull[row] * tile[a + 1, row]
            s2 += pull[row] * tile[a + 2, row]
            s3 += pull[row] * tile[a + 3, row]
        moments[a] += s0
        moments[a + 1] += s1
        moments[a + 2] += s2
        moments[a + 3] += s3
    for a in range(whole, len(tile)):
        s0 = 0.0
        for row in range(TILE):
            s0 += pull[row] * tile[a, row]
        moments[a] += s0


@kernel
def _add_descents(tile: Floats, centre: Floats, gaps: Floats, pull: Floats, moments: Floats) -> None:
    """A row pulls along the axis on which it lies farthest from the centre, or equally along several."""
    ties = np.zeros(TILE)
    for a in range(len(tile)):
        for row in range(TILE):
            ties[row] += 1.0 if abs(tile[a, row] - centre[a]) >= gaps[row] else 0.0
    for row in range(TILE):
        pull[row] = pull[row] / ties[row] if gaps[row] > 0 else 0.0
    for a in range(len(tile)):
        total = 0.0
        for row in range(TILE):
            offset = tile[a, row] - centre[a]
            total += np.copysign(pull[row], offset) if abs(offset) >= gaps[row] else 0.0
        moments[a] += total


@kernel
def _assess(
    cells: Floats,
    origin: Floats,
    factor: Floats,
    weights: Floats,
    centres: Floats,
    tchebyschev: bool,
    m: float,
    noise: float,
    labels: Ints,
    is_noise: Bools,
) -> tuple[float, float, float]:
    tile, gaps = np.zeros((len(origin), TILE)), np.empty((len(centres), TILE))
    odds, least, share = np.empty_like(gaps), np.empty(TILE), np.empty(TILE)
    nearest, rest = np.empty(TILE, np.int64), np.empty(TILE)
    total = squares = entropy = 0.0
    for first in range(0, len(cells), TILE):
        count, own = load_tile(cells, origin, factor, first, tile), weights[first:]
        tile_gaps(tile, centres, tchebyschev, gaps)
        tile_nearest(gaps, least, nearest)
        for row in range(count):
            labels[first + row], is_noise[first + row], rest[row] = nearest[row], least[row] > noise, 1.0
        tile_odds(gaps, m, noise, odds, least, share)
        for k in range(len(centres)):
            for row in range(count):
                degree = odds[k, row] * share[row]
                squares += own[row] * degree * degree
                entropy -= own[row] * degree * log(degree)
                rest[row] -= degree
        for row in range(count):
            degree = max(rest[row], 0.0)  # The noise cluster's.
            squares += own[row] * degree * degree
            entropy -= own[row] * degree * log(degree)
            total += own[row] * least[row] * power(share[row], m - 1)
    return total, squares, entropy
