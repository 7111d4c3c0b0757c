"""Exclusion boxes: where the boxes of two classes intersect."""

import itertools
from collections.abc import Sequence

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import exact_kernel
from conceptspace._typing import Bools
from conceptspace.regions.hyperbox_geometry import Boxes, holds, joined, pick

MAX_INTERSECTIONS = 50_000


def exclusion_boxes(classes: Sequence[Boxes]) -> dict[tuple[int, int], Boxes]:
    """By pair of classes, the intersections of their boxes that lie within no other such intersection."""
    unbounded, found = [_unbounded(boxes) for boxes in classes], {}
    for one, other in itertools.combinations(range(len(classes)), 2):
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
    parts, count = [], 0
    for lower, upper, sets in zip(*ones, strict=True):
        every = Boxes(np.maximum(lower, others.lower), np.minimum(upper, others.upper), sets & others.sets)
        parts.append(pick(every, (every.lower <= every.upper).all(axis=1) & (every.sets != 0).all(axis=1)))
        count += len(parts[-1].lower)
        require(count <= MAX_INTERSECTIONS, f"Two classes intersect in over {MAX_INTERSECTIONS:,} boxes.")
    return joined(parts)


@exact_kernel
def _outermost(boxes: Boxes) -> Bools:
    kept = np.ones(len(boxes.lower), np.bool_)
    for box in range(len(kept) - 1, -1, -1):
        for other in range(len(kept)):
            if other != box and kept[other] and holds(boxes, other, boxes, box):
                kept[box] = False
                break
    return kept
