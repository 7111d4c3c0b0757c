"""Finding each class's nearest box, for many cases at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.regions.hyperbox_geometry import TOLERANCE, Boxes, Metric, count_bits, misses, outside

#: Keeps scores finite, and small enough for a tie-break to show.
_FARTHEST = 1e5
_TIE_BREAK = 1e-9
#: Rows are scanned together against as many boxes as stay in the fastest cache.
_TILE_ROWS, _TILE_BOXES = 16, 128


class Nearest(NamedTuple):
    #: (rows, classes): the gap to each class's nearest box.
    gaps: Floats
    #: (rows, classes): minus the gaps, with a trace added that settles ties.
    scores: Floats
    #: (rows,): the box that wins.
    winners: Ints


class Scanner:
    """Boxes packed for scanning. ``labels`` run from 0 without a break, in any order.

    A tie goes to the box whose centre is nearest or, ``by_count``, to the class whose tied boxes hold
    the most examples.
    """

    def __init__(self, boxes: Boxes, labels: Ints, counts: Ints, metric: Metric, by_count: bool) -> None:
        self._order = np.argsort(labels, kind="stable")
        self._boxes = Boxes(*(kernel_array(part[self._order], part.dtype) for part in boxes))
        self._tiles = Boxes(*(_tiled(part) for part in self._boxes))
        self._bounds = np.cumsum([0, *np.bincount(labels)], dtype=np.int64)
        self._counts = kernel_array(counts[self._order], np.int64)
        self._metric, self._by_count = metric, by_count

    def __call__(self, cases: Boxes) -> Nearest:
        gaps, claims = np.zeros((2, len(cases.lower), len(self._bounds) - 1))
        winners = np.zeros(len(gaps), np.int64)
        packed = self._boxes, self._tiles, self._bounds, self._counts, self._metric, self._by_count
        _scan(cases, *packed, gaps, claims, winners)
        claims /= claims.max(axis=1, keepdims=True)
        return Nearest(gaps, _TIE_BREAK * claims - gaps, self._order[winners])


def labels_of(sizes: Sequence[int]) -> Ints:
    """The label of each box, when the classes' boxes follow each other."""
    return np.repeat(np.arange(len(sizes)), sizes)


def _tiled(part: np.ndarray) -> np.ndarray:
    """(boxes, columns) as (tiles, columns, boxes of a tile), so that loops run along the boxes."""
    padded = np.pad(part, ((0, -len(part) % _TILE_BOXES), (0, 0)))
    tiles = padded.reshape(len(padded) // _TILE_BOXES, _TILE_BOXES, part.shape[1])
    return tiles.transpose(0, 2, 1).copy()


@exact_kernel
def _scan(
    cases: Boxes,
    boxes: Boxes,
    tiles: Boxes,
    bounds: Ints,
    counts: Ints,
    metric: Metric,
    by_count: bool,
    gaps: Floats,
    claims: Floats,
    winners: Ints,
) -> None:
    each = np.empty((_TILE_ROWS, len(tiles.lower) * _TILE_BOXES))
    # As in ``gap``, comparing bits lets the minimum vectorise.
    bits, least = each.view(np.int64), gaps.view(np.int64)
    for first in range(0, len(gaps), _TILE_ROWS):
        n_rows = min(_TILE_ROWS, len(gaps) - first)
        _all_gaps(cases, first, n_rows, tiles, bounds[-1], metric, each)
        for at in range(n_rows):
            row, best = first + at, _FARTHEST
            for label in range(len(bounds) - 1):
                own = bits[at, bounds[label] : bounds[label + 1]]
                lowest = own[0]
                for box in range(len(own)):
                    lowest = min(lowest, own[box])
                least[row, label] = lowest
                best = gaps[row, label] if label == 0 else min(best, gaps[row, label])
            strongest = -1.0
            for label in range(len(bounds) - 1):
                if gaps[row, label] <= best + TOLERANCE:
                    for box in range(bounds[label], bounds[label + 1]):
                        if each[at, box] <= best + TOLERANCE:
                            if by_count:  # A case that repeats a lone example belongs with it.
                                lone = best == 0 and counts[box] == 1
                                claims[row, label] += 1e12 if lone else max(counts[box], 0.5)
                            else:
                                claim = 1 / (1 + min(_off_centre(cases, row, boxes, box), _FARTHEST))
                                claims[row, label] = max(claims[row, label], claim)
                            if claims[row, label] > strongest:
                                strongest, winners[row] = claims[row, label], box
                gaps[row, label] = min(gaps[row, label], _FARTHEST)


@exact_kernel
def _all_gaps(
    cases: Boxes, first: int, n_rows: int, tiles: Boxes, n_boxes: int, metric: Metric, each: Floats
) -> None:
    """The same as ``gap`` for every pair, with the boxes in the inner loop."""
    lower, upper, sets, last = tiles.lower, tiles.upper, tiles.sets, len(metric.slopes) - 1
    for tile in range(len(lower)):
        width = min(_TILE_BOXES, (n_boxes - tile * _TILE_BOXES + 15) // 16 * 16)
        for at in range(n_rows):
            row, out = first + at, each[at, tile * _TILE_BOXES :]
            for box in range(width):
                out[box] = 0.0
            if metric.summed:
                for a in range(last + 1):
                    low, high = cases.lower[row, a], cases.upper[row, a]
                    slope, cap = metric.slopes[a], metric.caps[a]
                    for box in range(width):
                        part = slope * outside(low, high, lower[tile, a, box], upper[tile, a, box])
                        out[box] += part if part < cap else cap
            else:
                for a in range(0, last + 1, 2):  # Two sides at a time halve the writes.
                    b = min(a + 1, last)
                    low_a, high_a, slope_a = cases.lower[row, a], cases.upper[row, a], metric.slopes[a]
                    low_b, high_b, slope_b = cases.lower[row, b], cases.upper[row, b], metric.slopes[b]
                    for box in range(width):
                        one = slope_a * outside(low_a, high_a, lower[tile, a, box], upper[tile, a, box])
                        two = slope_b * outside(low_b, high_b, lower[tile, b, box], upper[tile, b, box])
                        part = one if one > two else two
                        out[box] = part if part > out[box] else out[box]
            for a in range(len(metric.penalties)):
                wanted, penalty = cases.sets[row, a], metric.penalties[a]
                for box in range(width):
                    out[box] += penalty if misses(wanted, sets[tile, a, box]) else 0.0


@exact_kernel
def _off_centre(cases: Boxes, row: int, boxes: Boxes, box: int) -> float:
    """The Manhattan distance between the centres. A set's centre is an even mix of its categories."""
    total = 0.0
    for side in range(cases.lower.shape[1]):
        twice = (
            cases.lower[row, side] + cases.upper[row, side] - boxes.lower[box, side] - boxes.upper[box, side]
        )
        total += abs(twice) / 2 if twice == twice else 0.0
    for at in range(cases.sets.shape[1]):
        wanted, held = cases.sets[row, at], boxes.sets[box, at]
        if wanted and held:
            total += 1 - count_bits(wanted & held) / count_bits(held)
    return total
