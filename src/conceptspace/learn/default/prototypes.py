"""Standing in for the examples by prototypes, each of which starts as the mean of at least three."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import FORGIVEN, Sources
from conceptspace.regions.attraction import GROUP, TILE, buffer, tiled, tiled_distances
from conceptspace.space.limits import LEAST_ROWS

f32 = np.float32
#: Examples are halved along their widest axis into cells of at most so many, and clustered within those.
_CELL_ROWS = 256
#: A row joins a finished cluster if a new one would reach this many times as far, for each of its members.
_GAP = f32(2)
_FAR = f32(1e30)
_K_MEANS_STEPS = 10
#: Prototypes move for so many steps, each pulled and pushed by the examples that have it among their nearest.
_STEPS, _RATE, _NEIGHBOURS = 16, 0.6, 16
#: How much an example's own prototype counts for it. That one flatters, since it is partly the example.
_OWN_SHARE = f32(0.3)


class Contested(NamedTuple):
    """Examples that have prototypes of several concepts among their nearest."""

    places: Floats
    weights: Floats
    #: (examples, nearest): the prototypes, their masses, and 1 where they are of the example's concept.
    neighbours: Ints
    attractions: Floats
    agrees: Floats


def small_clusters(examples: Examples, stretch: Floats, size: int) -> Ints:
    """Each example's cluster: ``size`` or a few more near neighbours of one concept, or all that it has."""
    places = kernel_array((examples.coordinates * stretch)[:, stretch > 0], f32)
    clusters, count = np.empty(len(places), np.int64), 0
    for k in range(examples.n_concepts):
        for rows in _cells(places, np.flatnonzero(examples.labels == k), size):
            clusters[rows] = count + _gather(places[rows], size)
            count = clusters[rows].max() + 1
    return clusters


def _cells(places: Floats, rows: Ints, size: int) -> Iterator[Ints]:
    if len(rows) <= max(_CELL_ROWS, 4 * size):
        yield rows
        return
    own = places[rows]
    order, half = np.argsort(own[:, own.var(axis=0).argmax()], kind="stable"), len(rows) // size // 2 * size
    yield from _cells(places, rows[order[:half]], size)
    yield from _cells(places, rows[order[half:]], size)


@kernel
def _gather(places: Floats, size: int) -> Ints:
    """The outermost free row takes the rows nearest to it, so that no stragglers are left to meet last."""
    count, columns = len(places), np.ascontiguousarray(places.T)
    distances = np.zeros((count, count), f32)
    for row in range(count):
        for axis in range(len(columns)):
            for other in range(count):
                distances[row, other] += abs(places[row, axis] - columns[axis, other])
    clusters, taken, n_made = np.zeros(count, np.int64), np.zeros(count, np.bool_), 0
    members, n_free = np.empty(size, np.int64), count
    for row in np.argsort(-distances.sum(axis=1)):
        if n_free < size or taken[row]:
            continue
        costs, member = np.where(taken, _FAR, f32(0)), row
        for place in range(size):
            members[place], costs[member] = member, _FAR
            for other in range(count):
                costs[other] += distances[member, other]
            member = costs.argmin()
        # The last row of one form of a concept must not reach across to another, and put a mean in the gap.
        if distances[row, members[-1]] <= _GAP * size * np.where(taken, distances[row], _FAR).min():
            for member in members:
                clusters[member], taken[member] = n_made, True
            n_made, n_free = n_made + 1, n_free - size
    for row in range(count if n_made else 0):
        if not taken[row]:
            clusters[row] = clusters[np.where(taken, distances[row], _FAR).argmin()]
    return clusters


def few_clusters(examples: Examples, per_concept: int, rng: np.random.Generator) -> Ints:
    """Each example's cluster, by k-means on the relevant axes. One that is too small joins its neighbours."""
    stretch = (np.sqrt(examples.relevance + 0.1) * examples.credence**2) ** 0.5
    clusters, count = np.empty(len(examples), np.int64), 0
    for k in range(examples.n_concepts):
        own = examples.coordinates[examples.labels == k] * stretch
        centres = own[rng.permutation(len(own))[: max(min(per_concept, len(own) // LEAST_ROWS), 1)]]
        for step in range(_K_MEANS_STEPS + per_concept):
            nearest = ((centres**2).sum(axis=1) - 2 * own @ centres.T).argmin(axis=1)
            members = nearest == np.unique(nearest)[:, None]
            sizes = members.sum(axis=1)
            centres = members @ own / sizes[:, None]
            if step >= _K_MEANS_STEPS - 1:
                if sizes.min() >= LEAST_ROWS or len(sizes) == 1:
                    break
                centres = np.delete(centres, sizes.argmin(), axis=0)
        clusters[examples.labels == k] = count + members.argmax(axis=0)
        count += len(members)
    return clusters


def means_of(examples: Examples, clusters: Ints) -> Sources:
    """Weights give the masses but do not move the means, or a heavy example would show through."""
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    starts = np.cumsum(sizes) - sizes
    positions = np.add.reduceat(examples.coordinates[order], starts, dtype=float) / sizes[:, None]
    return Sources(
        positions.astype(f32),
        examples.labels[order[starts]],
        np.bincount(clusters, examples.weights).astype(float),
    )


def moved(examples: Examples, clusters: Ints, means: Sources, stretch: Floats) -> Sources:
    """Means blur the borders between concepts. Gradient steps on the examples' likelihood restore them."""
    salient = stretch > 0
    places, positions = (
        kernel_array((own * stretch)[:, salient], f32) for own in (examples.coordinates, means.positions)
    )
    spread = np.abs(places - positions[clusters]).mean(axis=0)
    neighbours = np.empty((len(places), min(_NEIGHBOURS, len(positions))), np.uint32)
    _find_neighbours(places, tiled(positions), len(positions), neighbours)
    attractions = (
        means.masses[neighbours] * np.where(neighbours == clusters[:, None], _OWN_SHARE, 1)
    ).astype(f32)
    agrees = (means.labels[neighbours] == examples.labels[:, None]).astype(f32)
    # Examples whose neighbours are all of one concept have no gradient.
    contested = np.flatnonzero(np.ptp(agrees, axis=1) * examples.weights)
    rows = Contested._make(
        part[contested] for part in (places, examples.weights.astype(f32), neighbours, attractions, agrees)
    )
    pace = _RATE * (1 + spread.sum()) * LEAST_ROWS / np.bincount(clusters).clip(LEAST_ROWS)
    _descend(rows, spread, pace.astype(f32), positions)
    result = means.positions.copy()
    result[:, salient] = positions / stretch[salient]
    return Sources(result, means.labels, means.masses)


@kernel
def _find_neighbours(places: Floats, tiles: Floats, count: int, out: Ints) -> None:
    """Set out (rows, places) to the nearest of the ``count`` prototypes in ``tiles``."""
    distances, nearest = buffer(GROUP, len(tiles) * TILE), np.empty(out.shape[1], f32)
    for row in range(len(places)):
        if row % GROUP == 0:
            tiled_distances(places[row : row + GROUP], tiles, False, 1.0, distances)
        own, found = distances[row % GROUP], out[row]
        nearest[:] = np.inf
        limit = nearest[-1]
        for prototype in range(count):
            if own[prototype] < limit:
                place = len(nearest) - 1
                while place and nearest[place - 1] > own[prototype]:
                    nearest[place], found[place] = nearest[place - 1], found[place - 1]
                    place -= 1
                nearest[place], found[place] = own[prototype], prototype
                limit = nearest[-1]


@kernel
def _descend(rows: Contested, spread: Floats, pace: Floats, positions: Floats) -> None:
    """Move ``positions`` up the gradient of Σ weight · ln(own concept's share of the pull + forgiven)."""
    places, weights, neighbours, attractions, agrees = rows
    n_axes, n_near = places.shape[1], neighbours.shape[1]
    distances, pulls, gradient = np.empty(n_near, f32), np.empty(n_near, f32), np.empty_like(positions)
    for _ in range(_STEPS):
        gradient[:] = 0
        for row in range(len(places)):
            least, total, own = f32(np.inf), f32(0), f32(0)
            for near in range(n_near):
                prototype, distance = neighbours[row, near], f32(1)
                for axis in range(n_axes):
                    distance += abs(places[row, axis] - positions[prototype, axis])
                distances[near], least = distance, min(least, distance)
            for near in range(n_near):
                pulls[near] = attractions[row, near] * max(least / distances[near], f32(1e-3)) ** 8
                total += pulls[near]
                own += pulls[near] * agrees[row, near]
            share = own / total
            for near in range(n_near):
                slope = weights[row] * pulls[near] * (agrees[row, near] - share)
                slope /= (share + f32(FORGIVEN)) * total * distances[near]
                prototype = neighbours[row, near]
                for axis in range(n_axes if abs(slope) > f32(1e-4) else 0):
                    gap = places[row, axis] - positions[prototype, axis]
                    gradient[prototype, axis] += slope * (f32(gap > 0) - f32(gap < 0))
        for prototype in range(len(positions)):
            for axis in range(n_axes):
                step = min(max(pace[prototype] * gradient[prototype, axis], f32(-1)), f32(1))
                positions[prototype, axis] += spread[axis] * step
