"""Where the centres start."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.learn.clustering.rows import Sample
from conceptspace.learn.clustering.sums import Objective


def spread_seeds(sample: Sample, count: int, objective: Objective, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: draw a few rows in proportion to their gaps, and keep the one that helps most.

    Gaps count only up to the noise cluster's, so that outliers are not favoured.
    """
    gaps = np.full(len(sample), objective.noise)
    chances, chosen = sample.weights, []
    for _ in range(count):
        bounds = np.cumsum(chances if chances.any() else sample.weights)
        drawn = np.searchsorted(bounds, rng.random(2 + int(np.log(count))) * bounds[-1])
        trials = np.minimum(sample.block.gaps(sample.places[drawn], objective.tchebyschev), gaps)
        best = (trials @ sample.weights).argmin()
        chosen.append(drawn[best])
        gaps = trials[best]
        chances = gaps * sample.weights
    return sample.places[chosen]


def random_seeds(sample: Sample, count: int, objective: Objective, rng: np.random.Generator) -> Floats:
    """Different rows, drawn alike."""
    return rng.choice(np.unique(sample.places, axis=0), count, replace=False)
