"""Testing whether two boxes overlap, and contracting them until they do not."""

import numpy as np

from conceptspace._compute import exact_kernel
from conceptspace.learn.hyperbox.index import Index, set_side
from conceptspace.regions.hyperbox_geometry import Boxes


@exact_kernel
def least(one: float, other: float) -> float:
    """The lesser, ignoring NaN."""
    return other if (other < one) | (one != one) else one


@exact_kernel
def most(one: float, other: float) -> float:
    return other if (other > one) | (one != one) else one


@exact_kernel
def would_meet(boxes: Boxes, box: int, cases: Boxes, row: int, other: int) -> bool:
    """Whether a box, stretched over a case, touches another. One with an unmeasured side touches nothing."""
    touch = True
    for side in range(boxes.lower.shape[1]):
        low, high = boxes.lower[other, side], boxes.upper[other, side]
        touch &= (boxes.lower[box, side] <= high) | (cases.lower[row, side] <= high)
        touch &= (low <= boxes.upper[box, side]) | (low <= cases.upper[row, side])
    for at in range(boxes.sets.shape[1]):
        touch &= (boxes.sets[box, at] | cases.sets[row, at]) & boxes.sets[other, at] != 0
    return touch


@exact_kernel
def contract(boxes: Boxes, index: Index, grown: int, other: int, every_side: bool, halfway: bool) -> None:
    """Part two boxes that touch, on the side where they overlap least or on every side."""
    thinnest, depth = -1, np.inf
    for side in range(boxes.lower.shape[1]):
        one_way = boxes.upper[grown, side] - boxes.lower[other, side]
        other_way = boxes.upper[other, side] - boxes.lower[grown, side]
        if one_way == 0 and other_way == 0:  # Both are flat at one value, as on a constant column.
            continue
        if min(one_way, other_way) < depth:
            thinnest, depth = side, min(one_way, other_way)
    if depth > 0:
        for side in range(boxes.lower.shape[1]):
            if every_side or side == thinnest:
                _contract_side(boxes, index, grown, other, side, halfway)


@exact_kernel
def _contract_side(boxes: Boxes, index: Index, grown: int, other: int, side: int, halfway: bool) -> None:
    """Simpson's four cases. Unless they meet ``halfway``, the box that grew gives way."""
    low, high = boxes.lower[grown, side], boxes.upper[grown, side]
    other_low, other_high = boxes.lower[other, side], boxes.upper[other, side]
    if low < other_low < high < other_high:
        high = other_low = (high + other_low) / 2 if halfway else other_low
    elif other_low < low < other_high < high:
        low = other_high = (low + other_high) / 2 if halfway else other_high
    elif low <= other_low and other_high <= high:
        if other_high - low < high - other_low:
            low = other_high
        else:
            high = other_low
    elif other_high - low < high - other_low:
        other_high = low
    else:
        other_low = high
    set_side(boxes, index, grown, side, low, high)
    set_side(boxes, index, other, side, other_low, other_high)
