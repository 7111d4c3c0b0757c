"""One pass of c-means over a block of rows. Sums from different blocks, or machines, simply add up."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.regions.centre import Block
from conceptspace.regions.centre_kernels import (
    TILE,
    load_tile,
    log,
    power,
    strips,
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


class Tiles(NamedTuple):
    """A block of rows laid out for many passes. The last tile is padded with rows of no weight."""

    #: (tiles, axes, TILE)
    places: Floats
    #: (tiles, TILE)
    weights: Floats
    n_rows: int

    @classmethod
    def of(cls, block: Block, weights: Floats) -> "Tiles":
        count = -(-len(weights) // TILE)
        places, padded = strips(count * len(block.origin)).reshape(count, -1, TILE), np.zeros((count, TILE))
        _load_tiles(*block, places)
        padded.reshape(-1)[: len(weights)] = weights
        return cls(places, padded, len(weights))


def block_sums(tiles: Tiles, centres: Floats, objective: Objective) -> Sums:
    """The sums over a block of rows, given the places of the centres."""
    moments, pulls, costs = np.zeros(centres.shape), np.zeros(len(centres)), np.zeros(len(centres))
    settings = kernel_array(centres), objective.tchebyschev, objective.m, objective.noise
    total = _add_sums(tiles.places, tiles.weights, *settings, moments, pulls, costs)
    return Sums(moments, pulls, costs, total)


def block_assessment(tiles: Tiles, centres: Floats, objective: Objective) -> tuple[Ints, Bools, Floats]:
    """Each row's cluster, whether it is noise, and the weighted sums of 1, J, u² and -u ln u."""
    labels, is_noise = np.empty(tiles.weights.shape, np.int64), np.empty(tiles.weights.shape, bool)
    settings = kernel_array(centres), objective.tchebyschev, objective.m, objective.noise
    totals = np.array(
        [tiles.weights.sum(), *_assess(tiles.places, tiles.weights, *settings, labels, is_noise)]
    )
    return labels.ravel()[: tiles.n_rows], is_noise.ravel()[: tiles.n_rows], totals


@kernel
def _load_tiles(cells: Floats, origin: Floats, factor: Floats, places: Floats) -> None:
    for at in range(len(places)):
        load_tile(cells, origin, factor, at * TILE, places[at])


@kernel
def _add_sums(
    places: Floats,
    weights: Floats,
    centres: Floats,
    tchebyschev: bool,
    m: float,
    noise: float,
    moments: Floats,
    pulls: Floats,
    costs: Floats,
) -> float:
    gaps = strips(len(centres))
    odds, least, share, pull = strips(len(centres)), strips(1)[0], strips(1)[0], strips(1)[0]
    total = 0.0
    for at in range(len(places)):
        tile, own = places[at], weights[at]
        tile_gaps(tile, centres, tchebyschev, gaps)
        tile_odds(gaps, m, noise, odds, least, share)
        for row in range(TILE):
            pull[row] = own[row] * share[row]
        if m == 2:
            for row in range(TILE):
                pull[row] *= share[row]
        else:
            for row in range(TILE):
                pull[row] *= power(share[row], m - 1)
        for row in range(TILE):
            total += pull[row] * least[row] / share[row]
            share[row] = pull[row]
        for k in range(len(centres)):
            pulled = cost = 0.0
            if m == 2:
                for row in range(TILE):
                    pull[row] = share[row] * odds[k, row] * odds[k, row]
            else:  # odds^m is odds times the ratio of the gaps, which saves a second power.
                for row in range(TILE):
                    ratio = least[row] / gaps[k, row] if gaps[k, row] > least[row] else 1.0
                    pull[row] = share[row] * odds[k, row] * ratio
            for row in range(TILE):
                pulled += pull[row]
                cost += pull[row] * gaps[k, row]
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
    places: Floats,
    weights: Floats,
    centres: Floats,
    tchebyschev: bool,
    m: float,
    noise: float,
    labels: Ints,
    is_noise: Bools,
) -> tuple[float, float, float]:
    gaps = strips(len(centres))
    odds, least, share = strips(len(centres)), strips(1)[0], strips(1)[0]
    rest = strips(1)[0]
    total = squares = entropy = 0.0
    for at in range(len(places)):
        own = weights[at]
        tile_gaps(places[at], centres, tchebyschev, gaps)
        tile_nearest(gaps, least, labels[at])
        for row in range(TILE):
            is_noise[at, row], rest[row] = least[row] > noise, 1.0
        tile_odds(gaps, m, noise, odds, least, share)
        for k in range(len(centres)):
            for row in range(TILE):
                degree = odds[k, row] * share[row]
                squares += own[row] * degree * degree
                entropy -= own[row] * degree * log(degree)
                rest[row] -= degree
        for row in range(TILE):
            degree = max(rest[row], 0.0)  # The noise cluster's.
            squares += own[row] * degree * degree
            entropy -= own[row] * degree * log(degree)
            total += own[row] * least[row] * power(share[row], m - 1)
    return total, squares, entropy
