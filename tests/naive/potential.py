"""The fuzzy Newton potential, one point at a time in fuzzy arithmetic, and random pairs to try it on."""

import numpy as np

from conceptspace.fuzzy import FuzzyNumber, Pairs


def potential(case, prototype, metric, exponent=1.0, softening=0.0):
    total = FuzzyNumber.crisp(0)
    for at, mass in enumerate(prototype.masses):
        point = prototype.pairs[at]
        total += mass * (metric(case, point) + softening) ** -exponent * point.values
    return total


def random_pairs(rng, count, axes=2, levels=(0, 0.2, 0.7, 1), decimals=12):
    """Numbers within [0, 1]. Few ``decimals`` give plateaus, vertical sides and shared corners."""
    ends = np.sort(rng.uniform(0.1, 1, (count, 2 * len(levels))).round(decimals))
    lower, upper = np.split(ends, 2, axis=1)
    return Pairs(rng.uniform(-3, 3, (count, axes)), FuzzyNumber(lower, upper[:, ::-1], levels))
