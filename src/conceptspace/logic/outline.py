"""The outline of a Mamdani output set, and its reduction to a number, in one pass over straight pieces.

The universe is cut into cells within which every term is a straight line. A fired term is
min(cap, scale · line), so the corners of the whole outline can be found exactly, with no grid.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.fuzzy import DEFUZZIFIERS, FuzzySet

ACCUMULATIONS = ("maximum", "bounded", "algebraic")
_MAXIMUM, _BOUNDED, _ALGEBRAIC = range(3)
_CENTROID, _BISECTOR, _MEAN, _SMALLEST, _LARGEST = range(5)

#: A curved term is followed by straight lines to within this share of its degree, or of 0.01 below that.
_TOLERANCE = 2e-3
#: An algebraic sum of lines is curved, so it is followed in at least this many cells.
_CURVED_CELLS = 512
_NUDGE = 1e-12


@dataclass(frozen=True)
class Outline:
    """The terms of one output as straight lines in cells, from ``knots[i]`` to ``knots[i + 1]``."""

    knots: Floats
    #: (cells, terms, 2): each term's degree at the two ends of each cell.
    ends: Floats
    accumulation: str

    @classmethod
    def of(cls, terms: Sequence[FuzzySet], low: float, high: float, accumulation: str) -> "Outline":
        even = np.linspace(low, high, _CURVED_CELLS + 1 if accumulation == "algebraic" else 2)
        knots = np.unique(np.clip(np.concatenate([even, *(term._landmarks() for term in terms)]), low, high))
        while True:
            # Just inside each cell, so that a jump at a knot belongs to neither side.
            left, right = np.nextafter(knots[:-1], np.inf), np.nextafter(knots[1:], -np.inf)
            probes = left[:, None] + (right - left)[:, None] * np.linspace(0, 1, 5)
            probes[:, -1] = right
            degrees = np.stack([term(probes) for term in terms], axis=1)
            straight = np.linspace(degrees[..., 0], degrees[..., -1], 5, axis=-1)
            bent = (np.abs(degrees - straight) > _TOLERANCE * np.maximum(degrees, 0.01)).any(axis=(1, 2))
            bent &= np.diff(knots) > 1e-6 * (high - low)
            if not bent.any():
                break
            knots = np.union1d(knots, probes[bent, 2])
        # Where there is no jump, the degree at the knot itself is exact.
        exact = np.stack([term(np.column_stack([knots[:-1], knots[1:]])) for term in terms], axis=1)
        inside = degrees[..., ::4]
        return cls(knots, kernel_array(np.where(np.abs(exact - inside) < 1e-6, exact, inside)), accumulation)

    def defuzzify(self, strengths: Floats, terms: Ints, clip: bool, method: str) -> Floats:
        """A number for each row of ``strengths`` (rows, pieces), where piece j fires ``terms[j]``.

        The terms are clipped at their strengths, or else scaled by them. NaN if nothing fires.
        """
        out = np.empty(len(strengths))
        accumulation, code = ACCUMULATIONS.index(self.accumulation), DEFUZZIFIERS.index(method)
        arrays = kernel_array(strengths), kernel_array(terms, np.int64), self.knots, self.ends
        _defuzzify(*arrays, clip, accumulation, code, out)
        return out


@exact_kernel
def _defuzzify(
    strengths: Floats,
    terms: Ints,
    knots: Floats,
    ends: Floats,
    clip: bool,
    join: int,
    method: int,
    out: Floats,
) -> None:
    count = len(terms)
    room = 2 * count * (count if join == _MAXIMUM else 1) + 4
    lines, shares, heights = np.empty((count, 3)), np.empty(room), np.empty(room)
    xs, ys = np.empty(room + 64), np.empty(room + 64)
    for row in range(len(strengths)):
        size = 0
        for cell in range(len(ends)):
            n_lines = _fire(strengths, row, terms, ends, cell, clip, join, lines)
            n_corners = _corners(lines, n_lines, join, shares)
            if size + 2 * n_corners > len(xs):
                xs, ys = np.concatenate((xs, xs)), np.concatenate((ys, ys))
            for i in range(n_corners):
                heights[i] = height = _height(lines, n_lines, join, shares[i])
                start, width = knots[cell] - knots[0], knots[cell + 1] - knots[cell]
                if join == _BOUNDED and i and (heights[i - 1] - 1) * (height - 1) < 0:
                    part = (1 - heights[i - 1]) / (height - heights[i - 1])
                    xs[size], ys[size] = (
                        start + width * (shares[i - 1] + part * (shares[i] - shares[i - 1])),
                        1,
                    )
                    size += 1
                xs[size], ys[size] = start + width * shares[i], min(height, 1.0)
                size += 1
        if method == _CENTROID:
            out[row] = knots[0] + _centroid(xs, ys, size)
        elif method == _BISECTOR:
            out[row] = knots[0] + (_split(xs, ys, size, 0.5 - 1e-11) + _split(xs, ys, size, 0.5 + 1e-11)) / 2
        else:
            out[row] = knots[0] + _maxima(xs, ys, size, method)


@exact_kernel
def _fire(
    strengths: Floats, row: int, terms: Ints, ends: Floats, cell: int, clip: bool, join: int, lines: Floats
) -> int:
    """Fill ``lines`` with the two ends and the cap of each piece that shows in the cell, and count them."""
    count, floor = 0, 0.0
    for piece in range(len(terms)):
        strength, left, right = (
            strengths[row, piece],
            ends[cell, terms[piece], 0],
            ends[cell, terms[piece], 1],
        )
        if not clip:
            left, right = strength * left, strength * right
        top = min(strength, max(left, right))
        if top > floor:
            lines[count, 0], lines[count, 1], lines[count, 2] = left, right, strength
            count += 1
            if join == _MAXIMUM:
                floor = max(floor, min(strength, left, right))
    return count


@exact_kernel
def _corners(lines: Floats, count: int, join: int, shares: Floats) -> int:
    """Fill ``shares`` with the places in the cell, from 0 to 1, where the outline may bend."""
    shares[0], size = 0.0, 1
    for i in range(count):
        for j in range(0 if join == _MAXIMUM else i, count if join == _MAXIMUM else i + 1):
            for against_cap in range(0 if j < i else 1, 2):
                before = lines[i, 0] - lines[j, 2 if against_cap else 0]
                after = lines[i, 1] - lines[j, 2 if against_cap else 1]
                if min(before, after) < 0 < max(before, after):
                    # Step towards the plateau, so that rounding cannot lower its end.
                    share = before / (before - after) + (_NUDGE if after > 0 else -_NUDGE)
                    share, at = min(max(share, 0.0), 1.0), size
                    while shares[at - 1] > share:
                        shares[at] = shares[at - 1]
                        at -= 1
                    shares[at] = share
                    size += 1
    shares[size] = 1.0
    return size + 1


@exact_kernel
def _height(lines: Floats, count: int, join: int, share: float) -> float:
    total = 0.0
    for i in range(count):
        degree = min(lines[i, 2], lines[i, 0] * (1 - share) + lines[i, 1] * share)
        if join == _MAXIMUM:
            total = max(total, degree)
        else:
            total += degree if join == _BOUNDED else degree * (1 - total)
    return total


@exact_kernel
def _centroid(xs: Floats, ys: Floats, size: int) -> float:
    area = moment = 0.0
    for i in range(1, size):
        width = xs[i] - xs[i - 1]
        area += width * (ys[i - 1] + ys[i])
        moment += width * (ys[i - 1] * (2 * xs[i - 1] + xs[i]) + ys[i] * (xs[i - 1] + 2 * xs[i]))
    return moment / (3 * area)


@exact_kernel
def _split(xs: Floats, ys: Floats, size: int, share: float) -> float:
    """The place with ``share`` of the area on its left."""
    needed = 0.0
    for i in range(1, size):
        needed += share * (xs[i] - xs[i - 1]) * (ys[i - 1] + ys[i]) / 2
    for i in range(1, size):
        width, mean = xs[i] - xs[i - 1], (ys[i - 1] + ys[i]) / 2
        if width * mean >= needed > 0:
            part, first = needed / (width * mean), ys[i - 1] / mean
            return xs[i - 1] + width * 2 * part / (
                first + np.sqrt(max(first**2 + 4 * (1 - first) * part, 0.0))
            )
        needed -= width * mean
    return np.nan


@exact_kernel
def _maxima(xs: Floats, ys: Floats, size: int, method: int) -> float:
    """Plateaus count by their length. Lone peaks count only if there is no plateau."""
    top, sliver = ys[:size].max() * (1 - 1e-14), 1e-9 * xs[size - 1]
    first = last = np.nan
    length = moment = peaks = peak_sum = 0.0
    for i in range(size):
        if ys[i] >= top > 0:
            if i and ys[i - 1] >= top:
                length += xs[i] - xs[i - 1]
                moment += (xs[i] - xs[i - 1]) * (xs[i] + xs[i - 1]) / 2
            elif not xs[i] - last <= sliver:
                peaks, peak_sum = peaks + 1, peak_sum + xs[i]
            first, last = xs[i] if np.isnan(first) else first, xs[i]
    if method == _MEAN:
        return moment / length if length > sliver else peak_sum / peaks
    return first if method == _SMALLEST else last
