"""The polyline that takes a column's numbers to coordinates."""

from typing import Literal, TypeAlias

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.space.limits import LEAST_ROWS
from conceptspace.space.rounding import round_step, rounded_to

#: ``robust`` is halfway between a z-score and a rank; ``range`` maps the extremes to 0 and 1.
#: ``anonymous`` is robust, but keeps no value or category that fewer than three rows have.
Scaling: TypeAlias = Literal["anonymous", "robust", "standard", "range", "none"]

SAMPLE_ROWS = 20_000
_SHARES = np.unique(np.r_[np.linspace(0, 1, 25), 0.005, 0.02, 0.98, 0.995])
#: Deviations from the mean at which knots are put in the gap before a wild value, or in place of an extreme.
_OUTPOSTS = np.outer([-1, 1], 4.0 ** np.arange(1, 12)).ravel()
_COARSE_ENDS = np.sort(np.outer([-1, 1], np.r_[1, 1.5, 2, 3, 2.0 ** np.arange(2, 40)]).ravel())
#: Fewer numbers have too few triples to give a polyline.
_LEAST_FOR_TRIPLES = 4 * LEAST_ROWS
#: Below this, a slope would overflow.
_TINY = 1e-290


def spread_rows(count: int, most: int) -> slice | Ints:
    """At most ``most`` rows, drawn alike on every call."""
    return (
        slice(None) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))
    )


def learn_scale(numbers: Floats, scaling: Scaling) -> tuple[Floats, Floats, float]:
    """The knots, heights and slope of a ``Linear`` dimension."""
    low, high = float(numbers.min()), float(numbers.max())
    if scaling == "none":
        return np.zeros(1), np.zeros(1), 1.0
    constant = high - low <= max(1e-12 * abs(low), _TINY)
    if scaling == "anonymous" and len(numbers) < LEAST_ROWS:
        size = abs(low) if constant else high - low
        step = float(round_step(size / 2)) if size > _TINY else 1.0
        return rounded_to([low / 2 + high / 2], step), np.zeros(1), 1 / step
    if constant:
        return np.array([low]), np.zeros(1), 1 / abs(low) if abs(low) > _TINY else 1.0
    if scaling == "range":
        return np.array([low, high]), np.array([0.0, 1.0]), 1 / (high - low)
    # Squares of very small numbers would vanish. Dividing by a power of two is exact.
    unit = 2.0 ** np.frexp(high - low)[1]
    numbers, two_valued = numbers / unit, ((numbers == low) | (numbers == high)).all()
    # Two values that several rows each have give nobody away.
    shared = two_valued and min(np.count_nonzero(numbers == end / unit) for end in (low, high)) >= LEAST_ROWS
    anonymous = scaling == "anonymous" and not shared
    if scaling == "standard" or (anonymous and len(numbers) < _LEAST_FOR_TRIPLES):
        return numbers.mean(keepdims=True) * unit, np.zeros(1), float(1 / numbers.std() / unit)
    ordered = np.sort(np.r_[numbers[spread_rows(len(numbers), SAMPLE_ROWS)], low / unit, high / unit])
    knots, heights, slope = _robust(ordered, two_valued, anonymous)
    return knots * unit, heights, slope / unit


def _robust(ordered: Floats, two_valued: bool, anonymous: bool) -> tuple[Floats, Floats, float]:
    low, high, last = ordered[0], ordered[-1], len(ordered) - 1
    # A few wild values must not set the scale of the rest.
    trim = max(2, last // 200) if last > 12 else 0
    body = (
        np.clip(ordered, ordered[trim], ordered[last - trim])
        if ordered[trim] < ordered[last - trim]
        else ordered
    )
    middle, spread = body.mean(), body.std()
    if anonymous:
        knots = _anonymous_knots(ordered[1:-1], middle + spread * _COARSE_ENDS)
    else:
        # Without knots of its own, the gap before a wild value would be level, and hide what lies in it.
        outposts = middle + spread * _OUTPOSTS
        knots = np.union1d(_quantiles(ordered), outposts[(outposts > low) & (outposts < high)])
    ranks = (np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, "right")) / (2 * len(ordered))
    rank_spread = max(np.interp(ordered, knots, ranks).std(), 1e-9)
    heights = 3 * np.arcsinh((knots - middle) / (3 * spread)) + (ranks - 0.5) / rank_spread
    placed = np.interp(body, knots, heights)
    unit = (np.ptp(np.interp([low, high], knots, heights)) / 2 if two_valued else placed.std()) or 1.0
    return knots, (heights - placed.mean()) / unit, 2 / (high - low) if two_valued else float(1 / spread)


def _quantiles(ordered: Floats) -> Floats:
    return np.unique(ordered[np.round(_SHARES * (len(ordered) - 1)).astype(int)])


def _anonymous_knots(ordered: Floats, ends: Floats) -> Floats:
    """Quantiles of the means of triples, and then as many of the ``ends`` as take in the extremes."""
    low, high = ordered[0], ordered[-1]
    # The outermost triples are left out, since their means would show a wild value.
    triples = ordered[: len(ordered) // LEAST_ROWS * LEAST_ROWS].reshape(-1, LEAST_ROWS)[1:-1]
    means = np.where(triples[:, 0] == triples[:, -1], triples[:, 0], triples.mean(axis=1))
    shared = [end for end in (low, high) if np.count_nonzero(ordered == end) >= LEAST_ROWS]
    knots = np.union1d(_quantiles(means), shared)
    ends = ends[max(np.searchsorted(ends, low, "right") - 1, 0) : np.searchsorted(ends, high) + 1]
    outer = ends[((ends < knots[0]) & (low < knots[0])) | ((ends > knots[-1]) & (high > knots[-1]))]
    # What is never negative gets no negative knot.
    knots = np.union1d(knots, outer.clip(0) if low >= 0 else outer)
    return knots[np.r_[True, np.diff(knots) > 1e-12 * np.abs(knots[1:])]]
