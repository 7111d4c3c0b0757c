"""Standing in for many examples by fewer masses."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import Sources
from conceptspace.learn.training import rank_within


def sampled_sources(examples: Examples, doubt: Floats, most: int, rng: np.random.Generator) -> Sources:
    """At most ``most`` examples. Those near a border are kept first, and the rest stand in for more."""
    if len(examples) <= most:
        return Sources(examples.coordinates, examples.labels, examples.weights)
    appeal = (0.1 + np.sqrt(doubt)) * examples.weights
    # Priority sampling: an example under the cut-off carries the weight of those that it displaced.
    priority = appeal / (1 - rng.random(len(examples)))
    firsts = rank_within(examples.labels, 1 / (1 + priority + 1e-9)) == 0
    order = np.argsort(-np.where(firsts, np.inf, priority))
    kept, cutoff = order[:most], priority[order[most]]
    masses = examples.weights[kept] * np.maximum(1, cutoff / appeal[kept])
    masses *= (examples.totals / np.bincount(examples.labels[kept], masses))[examples.labels[kept]]
    return Sources(examples.coordinates[kept], examples.labels[kept], masses)


def prototype_sources(examples: Examples, per_concept: int, rng: np.random.Generator) -> Sources:
    """At most ``per_concept`` means of clusters in each concept, by k-means on the relevant axes."""
    stretch = (np.sqrt(examples.relevance + 0.1) * examples.credence**2) ** 0.5
    positions, labels, masses = [], [], []
    for k in range(examples.n_concepts):
        own, weights = (
            examples.coordinates[examples.labels == k] * stretch,
            examples.weights[examples.labels == k],
        )
        centres = own[rng.permutation(len(own))[:per_concept]]
        for _ in range(10):
            nearest = ((centres**2).sum(axis=1) - 2 * own @ centres.T).argmin(axis=1)
            members = (nearest == np.unique(nearest)[:, None]) * weights
            centres = members @ own / members.sum(axis=1, keepdims=True)
        positions.append(centres / stretch)
        masses.append(members.sum(axis=1))
        labels += [k] * len(centres)
    return Sources(np.vstack(positions).astype(np.float32), np.array(labels), np.concatenate(masses))
