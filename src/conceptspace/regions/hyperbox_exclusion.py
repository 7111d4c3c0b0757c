"""Exclusion boxes: where the boxes of two classes intersect."""

from collections.abc import Sequence

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import exact_kernel
from conceptspace._typing import Bools, Ints
from conceptspace.regions.hyperbox_geometry import Boxes, holds, pick

MAX_INTERSECTIONS = 50_000


def exclusion_boxes(classes: Sequence[Boxes]) -> dict[tuple[int, int], Boxes]:
    """By pair of classes, the intersections of their boxes that lie within no other such intersection."""
    unbounded, found = [_unbounded(boxes) for boxes in classes], {}
    lows = np.array([boxes.lower.min(axis=0) for boxes in unbounded])
    highs = np.array([boxes.upper.max(axis=0) for boxes in unbounded])
    reaches = np.array([(low <= highs).all(axis=1) for low in lows])
    for one, other in np.argwhere(np.triu(reaches & reaches.T, 1)).tolist():
        shared = _intersections(unbounded[one], unbounded[other])
        if len(shared.lower):
            lower, upper, sets = pick(shared, _outermost(shared))
            lower[np.isinf(lower)], upper[np.isinf(upper)], sets[sets < 0] = np.nan, np.nan, 0
            found[one, other] = Boxes(lower, upper, sets)
    return found


def _unbounded(boxes: Boxes) -> Boxes:
    """What was never measured spans everything, as it does for membership."""
    never = np.isnan(boxes.lower)
    lower, upper = np.where(never, -np.inf, boxes.lower), np.where(never, np.inf, boxes.upper)
    return Boxes(lower, upper, np.where(boxes.sets == 0, -1, boxes.sets))


def _intersections(ones: Boxes, others: Boxes) -> Boxes:
    pairs = _meeting(ones, others, MAX_INTERSECTIONS + 1)
    require(len(pairs) <= MAX_INTERSECTIONS, f"Two classes intersect in over {MAX_INTERSECTIONS:,} boxes.")
    one, other = pick(ones, pairs // len(others.lower)), pick(others, pairs % len(others.lower))
    return Boxes(
        np.maximum(one.lower, other.lower), np.minimum(one.upper, other.upper), one.sets & other.sets
    )


@exact_kernel
def _meeting(ones: Boxes, others: Boxes, most: int) -> Ints:
    """At most so many pairs of boxes that share a point, each as one · len(others) + other."""
    pairs, count = np.empty(min(most, len(ones.lower) * len(others.lower)), np.int64), 0
    for one in range(len(ones.lower)):
        for other in range(len(others.lower)):
            meet = count < len(pairs)
            for side in range(ones.lower.shape[1]):
                meet &= ones.lower[one, side] <= others.upper[other, side]
                meet &= others.lower[other, side] <= ones.upper[one, side]
            for at in range(ones.sets.shape[1]):
                meet &= ones.sets[one, at] & others.sets[other, at] != 0
            if meet:
                pairs[count] = one * len(others.lower) + other
                count += 1
    return pairs[:count]


@exact_kernel
def _outermost(boxes: Boxes) -> Bools:
    kept = np.ones(len(boxes.lower), np.bool_)
    for box in range(len(kept) - 1, -1, -1):
        for other in range(len(kept)):
            if other != box and kept[other] and holds(boxes, other, boxes, box):
                kept[box] = False
                break
    return kept
