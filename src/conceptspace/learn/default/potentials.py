"""Masses for each concept, and the salience weights and exponent under which they predict best."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.pooling import Layer
from conceptspace.regions.attraction import (
    GROUP,
    LN2,
    QUICK_EXPONENT,
    TILE,
    add_axis_moments,
    attract,
    buffer,
    log2,
    tiled,
    tiled_distances,
)
from conceptspace.regions.masses import Masses

_BATCH = 96
#: Holds the log weights near their start, as strongly as this many examples would.
_PENALTY = 3.0
#: Bounds the loss of an example that lies among another concept's, so that it cannot steer the metric.
FORGIVEN = 0.02
#: Axes that together make up less than this share of the distance get no weight.
_NEGLIGIBLE = 0.03


class Effort(NamedTuple):
    steps: int
    rate: float
    most_masses: int


THOROUGH = Effort(40, 0.15, 3_000)
#: As good where the exponent is fixed and other regions share the work.
QUICK = Effort(28, 0.2, 2_000)


@dataclass(frozen=True)
class Sources:
    """Points that attract: (masses, axes), with a concept and a mass each."""

    positions: Floats
    labels: Ints
    masses: Floats


def learn_metric(
    examples: Examples, rng: np.random.Generator, sources: Sources | None = None, free_exponent: bool = True
) -> Floats:
    """The logarithms of the axes' weights, then that of the exponent.

    Without ``sources`` the examples attract each other, each left out of its own prediction.
    """
    steps, rate, most_masses = THOROUGH if free_exponent else QUICK
    chosen = rng.permutation(len(examples))[:most_masses]
    queries, labels, weights = examples.coordinates[chosen], examples.labels[chosen], examples.weights[chosen]
    leave_out = sources is None
    sources = sources or Sources(queries, labels, weights)
    start = np.sqrt(examples.relevance + 0.1) * examples.credence**2
    deviations = np.abs(queries - queries.mean(axis=0)).mean(axis=0)
    start = np.log(np.append(6 * start / (start @ deviations + 1e-9), QUICK_EXPONENT))
    metric, momentum, energy = start.copy(), np.zeros(len(start)), np.zeros(len(start))
    tiles, masses = tiled(sources.positions), kernel_array(sources.masses, np.float32)
    owners, labels = kernel_array(sources.labels, np.int32), kernel_array(labels, np.int32)
    rounds = -(-steps * _BATCH // len(queries))
    order = np.concatenate([rng.permutation(len(queries)) for _ in range(rounds)])
    size = min(_BATCH, len(queries))
    for step in range(1, steps + 1):
        batch = order[(step - 1) * size : step * size]
        gradient = np.zeros(len(metric))
        add_metric_gradient(
            queries, labels, weights, batch, tiles, owners, masses, leave_out, metric, gradient
        )
        drift = (metric - start)[:-1]
        gradient /= size
        gradient[-1] *= free_exponent
        gradient[:-1] += _PENALTY * (drift - drift.mean()) / len(examples)
        momentum += 0.2 * (gradient - momentum)
        energy += 0.05 * (gradient**2 - energy)
        noise = np.sqrt(energy / (1 - 0.95**step))
        # Sharing part of the step size keeps axes with faint gradients from wandering.
        pace = (
            rate
            * min(1, 2 * (1 - (step - 1) / steps))
            / (noise + 0.3 * np.sqrt(noise @ noise / len(noise)) + 1e-7)
        )
        metric -= pace * momentum / (1 - 0.8**step)
    return metric


def sparse_metric(examples: Examples, rng: np.random.Generator, sources: Sources | None = None) -> Floats:
    """As ``learn_metric``, but quick to apply: at a fixed exponent, and without the faintest axes."""
    metric = learn_metric(examples, rng, sources, free_exponent=False)
    parts = np.exp(metric[:-1]) * examples.coordinates.std(axis=0)
    order = np.argsort(parts)
    metric[order[np.cumsum(parts[order]) < _NEGLIGIBLE * parts.sum()]] = -np.inf
    return metric


def masses_of(examples: Examples, sources: Sources, metric: Floats) -> Layer:
    """A region for each concept. Sources at one place become one mass."""
    weights, exponent = np.exp(metric[:-1]).astype(np.float32), float(np.float32(np.exp(metric[-1])))
    regions, totals = [], np.bincount(sources.labels, sources.masses, examples.n_concepts)
    for k, total in enumerate(totals):
        own = kernel_array(sources.positions[sources.labels == k], np.float32)
        # Sorting also forgets the order of the training rows.
        _, first, place = np.unique(
            own.view(f"V{own[0].nbytes}")[:, 0], return_index=True, return_inverse=True
        )
        masses = np.bincount(place, sources.masses[sources.labels == k]) / total
        regions.append(
            Masses(examples.axes, own[first], np.maximum(masses, 1e-12).astype(np.float32), weights, exponent)
        )
    return Layer([*regions], np.log(totals), work=len(sources.masses) * int(np.count_nonzero(weights)))


@kernel
def add_metric_gradient(
    queries: Floats,
    labels: Ints,
    weights: Floats,
    batch: Ints,
    tiles: Floats,
    owners: Ints,
    masses: Floats,
    leave_out: bool,
    metric: Floats,
    gradient: Floats,
) -> None:
    """Add the gradient of -Σ weight · ln(own concept's share of the pull + forgiven) by ``metric``."""
    n_axes, n_masses, padded = tiles.shape[1], len(masses), len(tiles) * TILE
    exponent = float(np.float32(np.exp(metric[n_axes])))
    points, stretched = buffer(len(batch), n_axes), buffer(len(tiles) * n_axes, TILE).reshape(tiles.shape)
    for a in range(n_axes):
        stretch = np.float32(np.exp(metric[a]))
        for at in range(len(batch)):
            points[at, a] = queries[batch[at], a] * stretch
        for at in range(len(tiles)):
            for j in range(TILE):
                stretched[at, a, j] = tiles[at, a, j] * stretch
    group, pulls = buffer(GROUP, padded), buffer(1, padded)[0]
    pulls[:] = 0
    for at, row in enumerate(batch):
        if at % GROUP == 0:
            tiled_distances(points[at : at + GROUP], stretched, False, 1.0, group)
        distances = group[at % GROUP, :n_masses]
        if leave_out:
            distances[row] = 1e30
        attract(distances, masses, exponent, pulls)
        label, total, own = labels[row], np.float32(0), np.float32(0)
        for j in range(n_masses):
            total += pulls[j]
            own += pulls[j] * np.float32(owners[j] == label)
        share = np.float32(own / total)
        scale = np.float32(-exponent * weights[row] / ((share + FORGIVEN) * total))
        steepening = np.float32(0)
        for j in range(n_masses):
            slope = scale * pulls[j] * (share - np.float32(owners[j] == label))
            slope = slope if abs(slope) > np.float32(1e-12) else np.float32(0)
            steepening += slope * log2(distances[j])
            pulls[j] = slope / distances[j]
        gradient[n_axes] += LN2 * steepening
        add_axis_moments(points[at], stretched, pulls, gradient)
