"""The kernels that grow boxes: one case at a time, or by merging boxes with each other."""

from typing import NamedTuple

import numpy as np

from conceptspace._compute import exact_kernel
from conceptspace._typing import Floats, Ints
from conceptspace.learn.hyperbox.index import Index, set_side, touching, within_reach
from conceptspace.learn.hyperbox.overlap import contract, least, most, would_meet
from conceptspace.regions.hyperbox_geometry import TOLERANCE, Boxes, Metric, count_bits, gap, holds

#: Labels besides the classes' positions.
UNLABELLED, MERGED = -1, -2
#: What happens when a growing box meets one of another class.
ALLOW, AVOID, CONTRACT, CONTRACT_EVERY_SIDE = range(4)


class Rules(NamedTuple):
    #: The most for each side or, under a summed metric, for their mean.
    theta: float
    #: The most for the mean share of further categories in a box's sets, and what each one adds to it.
    variety: float
    category_shares: Floats
    on_overlap: int
    halfway: bool
    #: Boxes merge only when the gap from one of them to the other is at most this.
    widest_gap: float


class Pool(NamedTuple):
    """Boxes being learnt, with room for more. Unused places hold NaN."""

    boxes: Boxes
    labels: Ints
    counts: Ints
    bitmaps: Index
    #: Room for one box on trial, and for the boxes that could take in a case, with their memberships.
    trial: Boxes
    hosts: Ints
    degrees: Floats


@exact_kernel
def take_in(boxes: Boxes, index: Index, box: int, cases: Boxes, row: int) -> None:
    """Stretch a box over a case."""
    for side in range(boxes.lower.shape[1]):
        low, high = cases.lower[row, side], cases.upper[row, side]
        old_low, old_high = boxes.lower[box, side], boxes.upper[box, side]
        if low == low and not (old_low <= low and high <= old_high):
            set_side(boxes, index, box, side, least(low, old_low), most(high, old_high))
    for at in range(boxes.sets.shape[1]):
        boxes.sets[box, at] |= cases.sets[row, at]


@exact_kernel
def place_all(pool: Pool, boxes: Boxes) -> None:
    for box in range(len(boxes.lower)):
        take_in(pool.boxes, pool.bitmaps, box, boxes, box)


@exact_kernel
def present(pool: Pool, n_boxes: int, cases: Boxes, labels: Ints, metric: Metric, rules: Rules) -> int:
    """Learn the cases in order. Return the new number of boxes, or -1 if there is no room for one."""
    boxes, index = pool.boxes, pool.bitmaps
    nobody = int(np.int64(-1))  # A literal would compile the search a second time.
    for row in range(len(labels)):
        label = labels[row]
        host = _holder(pool, n_boxes, cases, row, label)
        if host < 0:
            host = _best_host(pool, n_boxes, cases, row, label, metric, rules, nobody)
            grows = host >= 0
            if not grows:
                if n_boxes == len(pool.labels):
                    return -1
                host = n_boxes
                n_boxes += 1
            take_in(boxes, index, host, cases, row)
            pool.labels[host] = max(pool.labels[host], label)
            if grows and rules.on_overlap >= CONTRACT:
                every_side = rules.on_overlap == CONTRACT_EVERY_SIDE
                for at in range(touching(index, n_boxes, boxes, host)):
                    other = index.found[at]
                    rival = pool.labels[other] != pool.labels[host] or pool.labels[host] == UNLABELLED
                    if rival and other != host and would_meet(boxes, host, boxes, host, other):
                        contract(boxes, index, host, other, every_side, rules.halfway)
        pool.counts[host] += 1
    return n_boxes


@exact_kernel
def merge(pool: Pool, n_boxes: int, first: int, last: int, metric: Metric, rules: Rules) -> None:
    """Let each box from ``first`` to before ``last`` take in its most similar partner."""
    for box in range(first, last):
        if pool.labels[box] != MERGED:
            partner = _best_host(pool, n_boxes, pool.boxes, box, pool.labels[box], metric, rules, box)
            if partner >= 0:
                take_in(pool.boxes, pool.bitmaps, box, pool.boxes, partner)
                pool.counts[box] += pool.counts[partner]
                pool.labels[partner] = MERGED


@exact_kernel
def _holder(pool: Pool, n_boxes: int, cases: Boxes, row: int, label: int) -> int:
    """The oldest box of the case's class that holds it already, or -1."""
    for at in range(touching(pool.bitmaps, n_boxes, cases, row)):
        box = pool.bitmaps.found[at]
        if (label == UNLABELLED or pool.labels[box] == label) and holds(pool.boxes, box, cases, row):
            return box
    return -1


@exact_kernel
def _best_host(
    pool: Pool, n_boxes: int, cases: Boxes, row: int, label: int, metric: Metric, rules: Rules, itself: int
) -> int:
    """The box of highest membership, and then the oldest, that may take in the case; or -1.

    In merging, the case is the box ``itself``, and membership counts in whichever direction is higher.
    """
    boxes, labels, hosts, degrees, found = (
        pool.boxes,
        pool.labels,
        pool.hosts,
        pool.degrees,
        pool.bitmaps.found,
    )
    reach = (rules.theta + 2 * TOLERANCE) * (len(metric.slopes) if metric.summed else 1)
    n_hosts = 0
    for at in range(within_reach(pool.bitmaps, n_boxes, cases, row, reach * (1 + 1e-9))):
        box = hosts[n_hosts] = found[at]
        n_hosts += ((label == UNLABELLED) | (labels[box] == label) | (labels[box] == UNLABELLED)) & (
            box != itself
        )
    for at in range(n_hosts):
        distance = gap(cases, row, boxes, hosts[at], metric)
        if itself >= 0:
            distance = min(distance, gap(boxes, hosts[at], cases, row, metric))
        allowed = itself < 0 or distance <= rules.widest_gap + TOLERANCE
        # Under a summed metric the index rules out few boxes, so the size test comes first.
        allowed = allowed and (not metric.summed or _fits(boxes, hosts[at], cases, row, metric.summed, rules))
        degrees[at] = 1 - distance if allowed else -np.inf
    while True:
        best, highest = -1, -np.inf
        for at in range(n_hosts):
            if degrees[at] > highest:
                best, highest = at, degrees[at]
        if best < 0:
            return -1
        degrees[best] = -np.inf
        if not _fits(boxes, hosts[best], cases, row, metric.summed, rules):
            continue
        blocker = _blocker(pool, n_boxes, hosts[best], cases, row) if rules.on_overlap == AVOID else -1
        if blocker < 0:
            return hosts[best]
        # A box that is in the way of one host is usually in the way of many.
        n_left = 0
        for at in range(n_hosts):
            hosts[n_left], degrees[n_left] = hosts[at], degrees[at]
            n_left += not would_meet(boxes, hosts[at], cases, row, blocker)
        n_hosts = n_left


@exact_kernel
def _fits(boxes: Boxes, box: int, cases: Boxes, row: int, summed: bool, rules: Rules) -> bool:
    """Whether the box would stay within the size limits."""
    n_sides, total, small = boxes.lower.shape[1], 0.0, True
    for side in range(n_sides):
        high = most(cases.upper[row, side], boxes.upper[box, side])
        length = high - least(cases.lower[row, side], boxes.lower[box, side])
        total += length if length > 0 else 0.0
        small &= not length > rules.theta + TOLERANCE
    variety = 0.0
    for at in range(boxes.sets.shape[1]):
        variety += rules.category_shares[at] * max(
            count_bits(boxes.sets[box, at] | cases.sets[row, at]) - 1, 0
        )
    if summed:
        small = total <= n_sides * rules.theta + TOLERANCE
    return small and variety <= rules.variety + TOLERANCE


@exact_kernel
def _blocker(pool: Pool, n_boxes: int, box: int, cases: Boxes, row: int) -> int:
    """A box of another class that this one would touch once it had taken in the case, or -1."""
    boxes, labels, trial = pool.boxes, pool.labels, pool.trial
    for side in range(boxes.lower.shape[1]):
        trial.lower[0, side] = least(cases.lower[row, side], boxes.lower[box, side])
        trial.upper[0, side] = most(cases.upper[row, side], boxes.upper[box, side])
    for at in range(touching(pool.bitmaps, n_boxes, trial, 0)):
        other = pool.bitmaps.found[at]
        if (
            labels[other] != labels[box]
            and labels[other] != MERGED
            and would_meet(boxes, box, cases, row, other)
        ):
            return other
    return -1
