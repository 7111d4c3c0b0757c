"""Where the centres start.

Rows are drawn, and each gives way to the mean of the rows nearest it. A centre left on a row would be held
there when m is high, since that row's degree is 1 and all others' powers are tiny.
"""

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
    return sample.crisp_means(sample.places[chosen], objective)[0]


def random_seeds(sample: Sample, count: int, objective: Objective, rng: np.random.Generator) -> Floats:
    """Different rows, drawn alike."""
    drawn = rng.choice(np.unique(sample.places, axis=0), count, replace=False)
    return sample.crisp_means(drawn, objective)[0]
