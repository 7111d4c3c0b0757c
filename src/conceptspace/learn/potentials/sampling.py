"""Standing in for many examples by a sample of them."""

import numpy as np

from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import Sources
from conceptspace.learn.training import rank_within


def sampled_sources(examples: Examples, most: int, rng: np.random.Generator) -> Sources:
    """At most ``most`` examples, among them one of each concept."""
    if len(examples) <= most:
        return Sources(examples.coordinates, examples.labels, examples.weights)
    # Priority sampling: an example under the cut-off carries the weight of those that it displaced.
    priority = examples.weights / (1 - rng.random(len(examples)))
    firsts = rank_within(examples.labels, 1 / (1 + priority + 1e-9)) == 0
    order = np.argsort(-np.where(firsts, np.inf, priority))
    kept, cutoff = order[:most], priority[order[most]]
    masses = np.maximum(examples.weights[kept], cutoff)
    masses *= (examples.totals / np.bincount(examples.labels[kept], masses))[examples.labels[kept]]
    return Sources(examples.coordinates[kept], examples.labels[kept], masses)
