"""Learning each concept's usual values."""

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.concepts.usual import FEW_EXAMPLES, Usual
from conceptspace.learn.anonymity import coarse_step
from conceptspace.learn.training import Training
from conceptspace.space import Category, Circular, Linear, Space
from conceptspace.space.limits import LEAST_ROWS
from conceptspace.space.rounding import round_step, rounded_to

_SHARES = np.array([0.005, 0.05, 0.5, 0.95, 0.995])
#: Turns the distance from the median to the outer quantile into that to the inner one, for a normal variable.
_INNER_PER_OUTER = 1.645 / 2.576
#: Half of the tail that a usual range leaves out.
_DOUBTFUL_SHARE = 0.025
#: About how many steps of rounding a usual range spans: if its ends are extremes, and if not.
_COARSE_STEPS, _FINE_STEPS = 6, 300


def learn_usual(training: Training, anonymous: bool = False) -> list[Usual]:
    """One for each concept. If ``anonymous``, the quantiles of few examples are rounded outwards."""
    space, values = training.space, training.points.values
    members = [np.flatnonzero(training.labels == k) for k in range(training.n_concepts)]
    own = [
        (_unwrapped(space, values[rows], training.weights[rows]), training.weights[rows]) for rows in members
    ]
    quantiles = np.array([weighted_quantiles(part, weights, _SHARES) for part, weights in own])
    measured = np.array([(~np.isnan(part)).sum(axis=0) for part, _ in own], dtype=float)
    if anonymous:
        quantiles = _rounded_off(quantiles, [part for part, _ in own], measured, space)
    least, low, middle, high, most = quantiles.transpose(1, 0, 2)
    reaches = np.stack([[middle - low, high - middle], [middle - least, most - middle]])
    sides = np.nan_to_num(np.maximum(reaches[0], _INNER_PER_OUTER * reaches[1]))
    sides = np.maximum(sides, sides.mean(axis=0) * 0.6)
    # A concept with few examples borrows its spread from the others, and none is quite without one.
    trust = np.maximum(measured - 1, 0)
    pooled = (sides * trust).sum(axis=1) / np.maximum(trust.sum(axis=0), 1)
    overall = _overall_spread(space, quantiles)
    pooled = np.where(trust.sum(axis=0) > 0, pooled, overall)[:, None]
    spreads = np.maximum((sides * trust + 4 * pooled) / (trust + 4), np.maximum(0.1 * pooled, 0.02 * overall))
    usuals = []
    uppers = {at: d.levels[1] for at, d in enumerate(space.dimensions) if isinstance(d, Linear) and d.levels}
    for k, (part, weights) in enumerate(own):
        frequencies = {}
        for at, dimension in enumerate(space.dimensions):
            if isinstance(dimension, Category):
                known = part[:, at] >= 0
                counts = np.bincount(part[known, at].astype(int), weights[known], len(dimension.categories))
                measured[k, at] = known.sum()
                frequencies[at] = counts / max(counts.sum(), 1e-300)
                low[k, at] = middle[k, at] = high[k, at] = counts.argmax() if known.any() else np.nan
        upper_shares = {
            at: float(np.clip(weights @ (part[:, at] == upper) / (weights @ ~np.isnan(part[:, at])), 0, 1))
            for at, upper in uppers.items()
            if measured[k, at]
        }
        ends = np.array([low[k], middle[k], high[k]])
        censored = {
            at: _censored_sides(ends[:, at], part[:, at], sides[members[k]], weights)
            for at, sides in training.points.censored.items()
            if sides[members[k]].any()
        }
        spans_all = len(part) < FEW_EXAMPLES and weights.min() >= _SHARES[1] * weights.sum()
        n_spanned = len(part) if spans_all else 0
        usuals.append(
            Usual(
                low[k],
                high[k],
                middle[k],
                spreads[:, k],
                measured[k],
                frequencies,
                upper_shares,
                censored,
                n_spanned,
            )
        )
    return usuals


def _rounded_off(quantiles: Floats, members: list[Floats], measured: Floats, space: Space) -> Floats:
    """The quantiles (concepts, shares, dimensions) as round numbers, unless a few examples share them.

    An end goes outwards, coarsely, if it is the most extreme example's own. Otherwise only digits are lost
    that no sentence shows.
    """
    shared = np.array(
        [[(part == row).sum(axis=0) for row in own] for part, own in zip(members, quantiles, strict=True)]
    )
    numeric = np.array([not isinstance(dimension, Category) for dimension in space.dimensions])
    whole = np.array([getattr(dimension, "form", "real") != "real" for dimension in space.dimensions])
    tails = np.minimum(np.minimum(_SHARES, 1 - _SHARES), _SHARES[1])
    few = measured[:, None] * tails[:, None] <= 1 + 1e-9
    widths = (quantiles[:, -2] - quantiles[:, 1])[:, None]
    varied = (measured[:, None] >= LEAST_ROWS) & (widths > 0)
    widths = np.where(varied, widths, _COARSE_STEPS * np.array(list(map(coarse_step, space.dimensions))))
    steps = np.where(
        few | ~varied, round_step(widths / _COARSE_STEPS), round_step(widths / _FINE_STEPS, (1,))
    )
    outwards = np.sign(_SHARES - 0.5)[:, None] * few
    rounded = rounded_to(quantiles, np.maximum(steps, whole), outwards)
    return np.sort(np.where(numeric & (shared < LEAST_ROWS), rounded, quantiles), axis=1)


def _censored_sides(quantiles: Floats, values: Floats, sides: Ints, weights: Floats) -> tuple[int, int, int]:
    """A quantile of the limits is only a bound if enough censored examples could lie either side of it."""
    least = _DOUBTFUL_SHARE * (weights @ ~np.isnan(values))
    below = ((values >= quantiles[:, None]) & (sides < 0)) @ weights
    above = ((values <= quantiles[:, None]) & (sides > 0)) @ weights
    low, middle, high = (np.sign(above - below) * (np.maximum(below, above) >= least)).astype(int).tolist()
    return low, middle, high


def weighted_quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    """(shares, columns), each a value that occurs. Blanks are skipped, and an empty column gives NaN."""
    if weights.min() == weights.max():
        ordered = np.sort(values, axis=0)
        ranks = np.ceil(shares[:, None] * (~np.isnan(values)).sum(axis=0) - 1e-9).astype(int) - 1
    else:
        order = np.argsort(values, axis=0)
        ordered = np.take_along_axis(values, order, axis=0)
        below = np.cumsum(weights[order] * ~np.isnan(ordered), axis=0)
        ranks = np.array([(below < (share - 1e-12) * below[-1]).sum(axis=0) for share in shares])
    return np.take_along_axis(ordered, np.maximum(ranks, 0), axis=0)


def _unwrapped(space: Space, values: Floats, weights: Floats) -> Floats:
    """Lay circular values out on a line around their mean direction."""
    values = np.array(values, dtype=float)
    for at, dimension in enumerate(space.dimensions):
        if isinstance(dimension, Circular):
            mean = dimension.value_at((weights @ np.nan_to_num(dimension.place(values[:, at])))[None])
            values[:, at] = mean + dimension.offset(values[:, at], mean)
    return values


def _overall_spread(space: Space, quantiles: Floats) -> Floats:
    """A positive length on each dimension: half of what the concepts' usual ranges span together."""
    (least, low, *_), (*_, high, most) = np.fmin.reduce(quantiles), np.fmax.reduce(quantiles)
    width = np.where(high > low, high - low, most - least) / 2
    unit = np.array([1 / d.slope if isinstance(d, Linear) else 1.0 for d in space.dimensions])
    return np.where(width > 0, width, unit)
