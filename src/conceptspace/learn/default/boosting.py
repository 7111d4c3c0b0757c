"""Kernels that grow grids of cuboids one after another, each on what the earlier ones got wrong.

A grid is an oblivious tree: all its cuboids at one depth are cut by the same test. Tests are chosen on a few
random contrasts of the concepts, so that many concepts cost little more than four do.
"""

from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints
from conceptspace.regions.attraction import LN2, exp2
from conceptspace.space.limits import LEAST_ROWS

f32 = np.float32
N_CONTRASTS = 3
#: Holds a cuboid's gain near 0 as strongly as examples of this total curvature would.
_PENALTY = f32(1.5)
#: The greatest Newton step, in log odds.
_LONGEST_STEP = 4.0
#: What sorting a category by its own gradient adds to a test's merit by chance: about 2 / π of a chi-square.
_CHANCE_MERIT = 0.6


class Binned(NamedTuple):
    """Examples in a random order."""

    #: (features, rows)
    bins: np.ndarray
    sizes: Ints
    #: The features from this one on are categories, whose bins have no order.
    first_nominal: int
    labels: Ints
    weights: Floats


@kernel
def set_probabilities(scores: Floats, out: Floats) -> None:
    """Both are (concepts, rows)."""
    highest, totals = scores[0].copy(), np.zeros(scores.shape[1], f32)
    for k in range(1, len(scores)):
        for row in range(len(highest)):
            highest[row] = max(highest[row], scores[k, row])
    for k in range(len(scores)):
        for row in range(len(highest)):
            out[k, row] = exp2((scores[k, row] - highest[row]) * f32(1 / LN2))
            totals[row] += out[k, row]
    for k in range(len(scores)):
        for row in range(len(highest)):
            out[k, row] /= totals[row]


@kernel
def _sketch(examples: Binned, probabilities: Floats, contrasts: Floats, first: int, out: Floats) -> None:
    """Set out (contrasts + 1, rows from ``first``) to the gradient along each, then their mean curvature."""
    count = out.shape[1]
    labels, weights, curvature = examples.labels[first:], examples.weights[first:], out[len(contrasts)]
    curvature[:] = 0
    for c in range(len(contrasts)):
        means = out[c]
        means[:] = 0
        for k in range(len(probabilities)):
            own, value = probabilities[k, first:], contrasts[c, k]
            for row in range(count):
                means[row] += own[row] * value
                curvature[row] += own[row] * value * value
        for row in range(count):
            curvature[row] -= means[row] * means[row]
            means[row] = weights[row] * (contrasts[c, labels[row]] - means[row])
    for row in range(count):
        curvature[row] = weights[row] * max(curvature[row], f32(1e-6)) / len(contrasts)


@kernel
def _histogram(bins: np.ndarray, cuboids: Ints, sketch: Floats, out: Floats) -> None:
    """Set out (bins, sketch's rows, cuboids) to the sums of the sketch."""
    out[:] = 0
    if len(sketch) == 2:
        for row in range(len(bins)):
            own, cuboid = bins[row], cuboids[row]
            out[own, 0, cuboid] += sketch[0, row]
            out[own, 1, cuboid] += sketch[1, row]
    else:
        for row in range(len(bins)):
            own, cuboid = bins[row], cuboids[row]
            for c in range(N_CONTRASTS + 1):
                out[own, c, cuboid] += sketch[c, row]


@kernel
def _nominal_order(histogram: Floats, totals: Floats) -> tuple[Ints, float]:
    """The categories by their gradient along the first contrast, and the merit that this gives by chance."""
    keys, chance = np.empty(len(histogram)), np.float64(0)
    for own in range(len(histogram)):
        gradient = curvature = np.float64(0)
        for cuboid in range(totals.shape[1]):
            mean = totals[0, cuboid] / (totals[-1, cuboid] + 1e-9)
            gradient += histogram[own, 0, cuboid] - histogram[own, -1, cuboid] * mean
            curvature += histogram[own, -1, cuboid]
        keys[own] = gradient / (curvature + 2 * _PENALTY)
        chance += _CHANCE_MERIT * curvature / (curvature + 2 * _PENALTY)
    return np.argsort(keys), chance


@kernel
def _best_cut(histogram: Floats, totals: Floats, order: Ints) -> tuple[float, int]:
    """The greatest merit of a cut in the bins' order, and how many bins fail it."""
    below, last, best, n_failing = np.zeros_like(totals), len(totals) - 1, f32(-1), len(order)
    for place in range(len(order) - 1):
        own, merit = order[place], f32(0)
        for cuboid in range(totals.shape[1]):
            below[last, cuboid] += histogram[own, last, cuboid]
        for c in range(last):
            for cuboid in range(totals.shape[1]):
                low = below[c, cuboid] + histogram[own, c, cuboid]
                below[c, cuboid], high = low, totals[c, cuboid] - low
                lower = below[last, cuboid] + _PENALTY
                upper = max(totals[last, cuboid] - below[last, cuboid], f32(0)) + _PENALTY
                merit += (low * low * upper + high * high * lower) / (lower * upper)
        if merit > best:
            best, n_failing = merit, place + 1
    return float(best), n_failing


@kernel
def _choose_test(
    examples: Binned, first: int, cuboids: Ints, level: int, sketch: Floats, tried: Ints, passing: np.ndarray
) -> int:
    """Return the best of the ``tried`` features for the rows from ``first``, and mark the bins that pass."""
    count, totals = sketch.shape[1], np.zeros((len(sketch), 2**level), f32)
    for c in range(len(sketch)):
        for row in range(count):
            totals[c, cuboids[row]] += sketch[c, row]
    spare = np.empty((len(passing), len(sketch), 2**level), f32)
    best, chosen = -np.inf, tried[0]
    for feature in tried:
        histogram = spare[: examples.sizes[feature]]
        _histogram(examples.bins[feature, first : first + count], cuboids, sketch, histogram)
        if feature >= examples.first_nominal:
            order, chance = _nominal_order(histogram, totals)
        else:
            order, chance = np.arange(len(histogram)), 0.0
        merit, n_failing = _best_cut(histogram, totals, order)
        if merit - chance > best:
            best, chosen = merit - chance, feature
            passing[:] = 0
            for own in order[n_failing:]:
                passing[own] = 1
    return chosen


@kernel
def _set_steps(examples: Binned, probabilities: Floats, cuboids: Ints, rate: float, steps: Floats) -> None:
    """Set steps (concepts, binary numbers after a 1). Each is held towards that of the cuboid around it."""
    n_concepts, n_smallest = len(steps), steps.shape[1] // 2
    gradients, curvatures, counts = np.zeros(steps.shape), np.zeros(steps.shape), np.zeros(2 * n_smallest)
    for row in range(len(cuboids)):
        counts[n_smallest + cuboids[row]] += 1
        gradients[examples.labels[row], n_smallest + cuboids[row]] += examples.weights[row]
    for k in range(n_concepts):
        gradient, curvature = gradients[k, n_smallest:], curvatures[k, n_smallest:]
        for row in range(len(cuboids)):
            expected = probabilities[k, row] * examples.weights[row]
            gradient[cuboids[row]] -= expected
            curvature[cuboids[row]] += expected * (f32(1) - probabilities[k, row])
    for node in range(n_smallest - 1, 0, -1):
        counts[node] = counts[2 * node] + counts[2 * node + 1]
    for k in range(n_concepts):
        for node in range(n_smallest - 1, 0, -1):
            gradients[k, node] = gradients[k, 2 * node] + gradients[k, 2 * node + 1]
            curvatures[k, node] = curvatures[k, 2 * node] + curvatures[k, 2 * node + 1]
        for node in range(2, 2 * n_smallest):
            steps[k, node] = around = steps[k, node // 2]
            if counts[node] >= LEAST_ROWS:
                steps[k, node] += (gradients[k, node] - curvatures[k, node] * around) / (
                    curvatures[k, node] + _PENALTY
                )
        for node in range(2 * n_smallest):
            # All concepts move at once, so each takes Friedman's share of its own step.
            steps[k, node] = (
                rate * (n_concepts - 1) / n_concepts * min(max(steps[k, node], -_LONGEST_STEP), _LONGEST_STEP)
            )


@kernel
def add_grid(
    examples: Binned,
    scores: Floats,
    probabilities: Floats,
    contrasts: Floats,
    first: int,
    sketch: Floats,
    tried: Ints,
    rate: float,
    features: Ints,
    passing: np.ndarray,
    steps: Floats,
) -> None:
    """Choose a grid's tests on as many rows from ``first`` as ``sketch`` holds, and its steps on them all.

    This sets ``features``, ``passing`` (depth, bins) and ``steps``, and adds the grid to ``scores``.
    """
    set_probabilities(scores, probabilities)
    _sketch(examples, probabilities, contrasts, first, sketch)
    cuboids = np.zeros(scores.shape[1], np.uint8)
    for level in range(len(features)):
        features[level] = _choose_test(
            examples, first, cuboids[first:], level, sketch, tried[level], passing[level]
        )
        bins, passes = examples.bins[features[level]], passing[level]
        for row in range(len(cuboids)):
            cuboids[row] = 2 * cuboids[row] + passes[bins[row]]
    _set_steps(examples, probabilities, cuboids, rate, steps)
    for k in range(len(scores)):
        own = steps[k, steps.shape[1] // 2 :]
        for row in range(len(cuboids)):
            scores[k, row] += own[cuboids[row]]
