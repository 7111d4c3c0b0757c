"""From held-out examples' distances to each concept's quantiles of distance, which give its p-values."""

import numpy as np
from scipy.special import ndtr, ndtri

from conceptspace._typing import Floats, Ints
from conceptspace.concepts.extent import DEVIATES

#: A concept's own quantile counts as much as the pooled one once this many of its examples lie beyond it.
_EXAMPLES_IN_TAIL = 3.0
#: Likewise for its mean, once it has this many examples.
_EXAMPLES_FOR_MEAN = 3.0
#: The deviation of log distances that is assumed before any example, and the least that is ever allowed.
_PRIOR_DEVIATION, _LEAST_DEVIATION = 0.3, 0.03
#: With no example to hold out, log distances are taken to spread this widely.
_UNCHECKED_DEVIATION = 0.55
#: A wild example moves a mean no more than one that is this far from the median.
_WILD = 2.5


def distance_quantiles(
    logs: Floats, labels: Ints, weights: Floats, units: Ints, n_concepts: int, n_axes: int
) -> Floats:
    """Quantiles (concepts, DEVIATES) of the log distances of new cases, from those of held-out examples.

    A concept's own examples give the quantiles that they are enough to show. For the rest, its mean is
    added to the quantiles of all examples' departures from their concepts' means.
    """
    if not len(logs):
        return np.tile(np.log(n_axes) / 2 + _UNCHECKED_DEVIATION * DEVIATES, (n_concepts, 1))
    members = [np.flatnonzero(labels == k) for k in range(n_concepts)]
    counts = np.array([independent_count(weights[rows], units[rows]) for rows in members])
    means, departures = _means_and_departures(logs, labels, weights, units, counts)
    quantiles = means[:, None] + _quantiles(departures, weights, independent_count(weights, units))
    for k in np.flatnonzero(counts):
        in_tail = counts[k] * ndtr(-np.abs(DEVIATES))
        own = _quantiles(logs[members[k]], weights[members[k]], counts[k])
        quantiles[k] += (own - quantiles[k]) * in_tail**2 / (in_tail**2 + _EXAMPLES_IN_TAIL**2)
    rise = _LEAST_DEVIATION * DEVIATES
    return np.maximum.accumulate(quantiles - rise, axis=1) + rise


def independent_count(weights: Floats, units: Ints) -> float:
    """Kish's effective number of units."""
    totals = np.bincount(np.unique(units, return_inverse=True)[1], weights)
    return float(totals.sum() ** 2 / (totals @ totals)) if len(totals) else 0.0


def conformal_quantile(values: Floats, weights: Floats, count: float, shares: Floats | float) -> Floats:
    """What a new value stays below with each chance. ``count`` values are worth so many independent ones."""
    order = np.argsort(values)
    return np.asarray(np.interp(shares, _positions(weights[order], count), values[order]))


def _positions(weights: Floats, count: float) -> Floats:
    """For equal weights, Weibull's i / (n + 1): the new value is as likely to take any rank."""
    below = (np.cumsum(weights) - weights / 2) / weights.sum()
    return (below * count + 0.5) / (count + 1)


def _quantiles(values: Floats, weights: Floats, count: float) -> Floats:
    """At ``DEVIATES``. Beyond the extremes each tail goes on as a normal one, with a margin."""
    order = np.argsort(values)
    values, weights = values[order], weights[order]
    seen = ndtri(_positions(weights, count))
    quantiles, median = np.interp(DEVIATES, seen, values), np.interp(0, seen, values)
    for side, end in ((-1, 0), (1, -1)):
        square = np.average(np.maximum(side * (values - median), 0) ** 2, weights=weights)
        deviation = np.sqrt((2 * count * square + _PRIOR_DEVIATION**2) / (count + 1)) * (1 + 2 / count)
        beyond = side * (DEVIATES - seen[end]) > 0
        start = max(side * (values[end] - median), side * seen[end] * deviation * (count < 20))
        quantiles[beyond] = median + side * start + (DEVIATES[beyond] - seen[end]) * deviation
    return quantiles


def _means_and_departures(
    logs: Floats, labels: Ints, weights: Floats, units: Ints, counts: Floats
) -> tuple[Floats, Floats]:
    """Each concept's mean, drawn towards that of all; and each example's gap from it without its own unit."""
    tamed = np.clip(logs, np.median(logs) - _WILD, np.median(logs) + _WILD)
    overall = np.average(tamed, weights=weights)
    totals = np.bincount(labels, weights, len(counts))
    # In these weights, a concept's examples add up to its number of independent ones.
    shares = weights * counts[labels] / totals[labels]
    sums = np.bincount(labels, shares * (tamed - overall), len(counts))
    cells = np.unique(units * len(counts) + labels, return_inverse=True)[1]
    own_sum, own_count = (np.bincount(cells, part)[cells] for part in (shares * (tamed - overall), shares))
    without = (sums[labels] - own_sum) / (counts[labels] - own_count + _EXAMPLES_FOR_MEAN)
    return overall + sums / (counts + _EXAMPLES_FOR_MEAN), logs - overall - without
