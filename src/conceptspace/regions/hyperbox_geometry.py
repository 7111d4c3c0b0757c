"""Boxes as arrays, cases as boxes, and how far one box lies from another."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.space import Category, Circular, Points, Space
from conceptspace.space.dimensions import Fuzzy

#: How the sides' gaps make one: the greatest, Simpson's mean over both faces, or the plain mean.
Pooling: TypeAlias = Literal["greatest", "simpson", "mean"]

#: Sizes and gaps that differ by less than this are equal.
TOLERANCE = 1e-12
#: The categories from this position on, which are the rarest, share one bit.
LAST_BIT = 62


class Boxes(NamedTuple):
    """A box has a range on each side and a set on each category dimension. A case is a box too.

    A number is one side, and a circular dimension two. What was never measured is NaN or the empty set,
    and puts no limit on anything.
    """

    #: (boxes, sides), as coordinates.
    lower: Floats
    upper: Floats
    #: (boxes, category dimensions), with a bit for each category.
    sets: Ints


class Metric(NamedTuple):
    """A box's membership is 1 - gap, where gap = pool_i(slope_i · d_i) + Σ penalties of missed categories.

    d_i = max(0, case's upper_i - box's upper_i, box's lower_i - case's lower_i).
    """

    slopes: Floats
    #: The most that one side adds to a sum.
    caps: Floats
    penalties: Floats
    #: Whether the sides are summed. Otherwise the greatest counts.
    summed: bool


def pick(boxes: Boxes, which: slice | Ints | Bools) -> Boxes:
    return Boxes(*(kernel_array(part[which], part.dtype) for part in boxes))


def joined(parts: list[Boxes]) -> Boxes:
    lower, upper, sets = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return Boxes(kernel_array(lower), kernel_array(upper), kernel_array(sets, np.int64))


def layout(space: Space) -> tuple[Ints, Ints]:
    """The dimension that each side belongs to, and the category dimensions."""
    sides = [0 if isinstance(d, Category) else 1 + isinstance(d, Circular) for d in space.dimensions]
    return np.repeat(np.arange(len(space)), sides), np.flatnonzero(np.equal(sides, 0))


def as_boxes(points: Points) -> Boxes:
    """A fuzzy number counts as its support, and a category that learning never saw as a blank."""
    space, coordinates = points.space, points.coordinates
    owners, categories = layout(space)
    codes = points.values[:, categories]
    sets = np.where(codes >= 0, 1 << np.fmin(np.abs(codes), LAST_BIT).astype(np.int64), 0)
    lower = upper = coordinates
    if len(owners) != space.n_axes:
        axes = space.starts[owners] + np.r_[False, np.diff(owners) == 0][: len(owners)]
        to_upper = np.array([len(d.levels) if isinstance(d, Fuzzy) else 0 for d in space.dimensions])
        lower, upper = coordinates[:, axes], coordinates[:, axes + to_upper[owners]]
    return Boxes(kernel_array(lower), kernel_array(upper), kernel_array(sets, np.int64))


def metric_of(space: Space, gamma: Floats, pooling: Pooling) -> Metric:
    """``gamma`` is how steeply membership falls along each dimension."""
    owners, categories = layout(space)
    slopes = gamma[owners]
    share = 1 / max({"greatest": 1, "simpson": 2 * len(owners), "mean": len(owners)}[pooling], 1)
    caps = np.minimum(slopes, 1) if pooling == "simpson" else np.ones(len(owners))
    penalties = gamma[categories] / max(len(categories), 1)
    return Metric(slopes * share, caps * share, penalties, pooling != "greatest")


@exact_kernel
def outside(low: float, high: float, box_low: float, box_high: float) -> float:
    """How far a range sticks out of a box's range. NaN gives 0."""
    above, below = high - box_high, box_low - low
    farther = above if above > below else below
    return farther if farther > 0 else 0.0


@exact_kernel
def misses(wanted: int, held: int) -> bool:
    """Whether a box's set of categories lacks one of a case's."""
    return (held != 0) & (wanted & ~held != 0)


@exact_kernel
def gap(cases: Boxes, row: int, boxes: Boxes, box: int, metric: Metric) -> float:
    total, greatest = 0.0, np.int64(0)
    for side in range(len(metric.slopes)):
        part = metric.slopes[side] * outside(
            cases.lower[row, side], cases.upper[row, side], boxes.lower[box, side], boxes.upper[box, side]
        )
        if metric.summed:
            total += min(part, metric.caps[side])
        else:  # The bits of numbers that are not negative order as they do, and integers vectorise.
            bits = np.float64(part).view(np.int64)
            greatest = bits if bits > greatest else greatest
    total += np.int64(greatest).view(np.float64)
    for at in range(len(metric.penalties)):
        total += metric.penalties[at] * misses(cases.sets[row, at], boxes.sets[box, at])
    return total


@exact_kernel
def holds(boxes: Boxes, box: int, cases: Boxes, row: int) -> bool:
    """Whether taking in the case would leave the box as it is."""
    inside = True
    for side in range(boxes.lower.shape[1]):
        low, high = cases.lower[row, side], cases.upper[row, side]
        inside &= (low != low) | ((boxes.lower[box, side] <= low) & (high <= boxes.upper[box, side]))
    for at in range(boxes.sets.shape[1]):
        inside &= cases.sets[row, at] & ~boxes.sets[box, at] == 0
    return inside


@exact_kernel
def count_bits(bits: int) -> int:
    count = 0
    while bits:  # LLVM turns this loop into one instruction.
        bits &= bits - 1
        count += 1
    return count
