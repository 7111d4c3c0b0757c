"""Numerical analysis of a curve, given landmarks: points that include its jumps and resolve its bends."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from conceptspace._typing import Bools, Floats
from conceptspace.fuzzy._operators import DEGREE_TOLERANCE

Curve: TypeAlias = Callable[[Floats], Floats]
Intervals: TypeAlias = list[tuple[float, float]]

_EPSILON = np.finfo(np.float64).eps
_EIGHTHS = np.linspace(0, 1, 9)
# The outer probes show which way the curve leaves each end of a cell.
_PROBES = np.concatenate([[0, 1e-7], np.linspace(0, 1, 17)[1:-1], [1 - 1e-7, 1]])
# Distances beyond the landmarks, in spans. Areas are taken as far as the near tail.
_NEAR_TAIL = 2.0 ** np.arange(-3, 41)
_FAR_TAIL = 2.0 ** np.arange(45, 600, 5)


def between(low: Floats, high: Floats, shares: Floats) -> Floats:
    """Points at ``shares`` (k,) of the way along each interval (n,): shape (n, k)."""
    return np.minimum(low[:, None] + (high - low)[:, None] * shares, high[:, None])


def climb(curve: Curve, samples: Floats) -> tuple[Floats, Floats]:
    """The place and value of the peak near the best of each row of sorted ``samples`` (n, k)."""
    rows = np.arange(len(samples))
    top, place = np.full(len(samples), -np.inf), samples[:, 0]
    for _ in range(28):  # Each round narrows the search fourfold.
        values = curve(samples)
        best = values.argmax(axis=1)
        place = np.where(values[rows, best] > top, samples[rows, best], place)
        top = np.maximum(top, values[rows, best])
        left, right = np.maximum(best - 1, 0), np.minimum(best + 1, samples.shape[1] - 1)
        samples = between(samples[rows, left], samples[rows, right], _EIGHTHS)
    return place, top


def boundary(inside: Callable[[Floats], Bools], inner: Floats, outer: Floats) -> Floats:
    """The last point that is ``inside`` on the way from each ``inner`` to its ``outer``."""
    for _ in range(64):
        middle = (inner + outer) / 2
        holds = inside(middle)
        inner, outer = np.where(holds, middle, inner), np.where(holds, outer, middle)
    return inner


def with_tails(landmarks: Floats) -> Floats:
    """The landmarks in order, continued in growing steps to both sides."""
    points = np.unique(landmarks) if len(landmarks) else np.zeros(1)
    tail = (np.ptp(points) or 1.0) * _NEAR_TAIL
    return np.unique(np.concatenate([points[0] - tail, points, points[-1] + tail]))


def _cells(knots: Floats) -> tuple[Floats, Floats]:
    """The ends of the open intervals between knots, which leave the jumps out."""
    low, high = np.nextafter(knots[:-1], np.inf), np.nextafter(knots[1:], -np.inf)
    return low[low < high], high[low < high]


def _turning_points(curve: Curve, knots: Floats) -> Floats:
    """The peaks of the curve that lie strictly between knots."""
    samples = between(*_cells(knots), _PROBES)
    values = curve(samples)
    rise = values[:, 1:-1] - values[:, :-2]
    fall = values[:, 1:-1] - values[:, 2:]
    noise = DEGREE_TOLERANCE * np.abs(values[:, 1:-1])
    cell, probe = np.nonzero((rise >= 0) & (fall >= 0) & (rise + fall > noise))
    if not len(cell):
        return np.empty(0)
    place, top = climb(curve, samples[cell[:, None], probe[:, None] + np.arange(3)])
    # A peak that merely equals the end of its cell is the knot itself.
    end = np.select([probe == 0, probe == rise.shape[1] - 1], [values[cell, 0], values[cell, -1]], -np.inf)
    return place[top - end > 4 * _EPSILON * np.abs(top)]


@dataclass(frozen=True)
class Trace:
    """Points ``x`` between which a curve is monotone, and its values ``y`` there.

    ``knots`` are the points that matter; ``x`` adds the floats next to them, which expose jumps.
    """

    knots: Floats
    x: Floats
    y: Floats
    span: float

    @classmethod
    def of(cls, curve: Curve, landmarks: Floats) -> "Trace":
        span = float(np.ptp(landmarks)) if len(landmarks) else 0.0
        knots = with_tails(landmarks)
        turns = _turning_points(curve, knots), _turning_points(lambda x: -curve(x), knots)
        knots = np.unique(np.concatenate([knots, *turns]))
        with np.errstate(over="ignore"):
            far = (span or 1.0) * _FAR_TAIL
        far = far[far < 1e300]
        beside = np.nextafter(knots, -np.inf), np.nextafter(knots, np.inf)
        x = np.unique(np.concatenate([knots[0] - far, knots, *beside, knots[-1] + far]))
        return cls(knots, x, curve(x), span or 1.0)

    def where(self, inside: Callable[[Floats], Bools]) -> Intervals:
        """The ends of the intervals on which a condition on the curve's value holds."""
        holds = inside(self.x)
        change = np.flatnonzero(holds[1:] != holds[:-1])
        inner, outer = self.x[change + holds[change + 1]], self.x[change + holds[change]]
        noise = 2 * _EPSILON * np.maximum(np.abs(inner), np.abs(outer))
        ends = list(map(self._tidy, boundary(inside, inner, outer).tolist(), noise))
        ends = [-np.inf] * int(holds[0]) + ends + [np.inf] * int(holds[-1])
        return list(zip(ends[::2], ends[1::2], strict=True))

    def _tidy(self, end: float, noise: float) -> float:
        """Prefer a knot or a short decimal that only rounding separates from ``end``."""
        knot = float(self.knots[np.abs(self.knots - end).argmin()])
        if abs(knot - end) <= max(noise, np.spacing(abs(end))):
            return knot
        short = round(end, -int(np.floor(np.log10(noise))) - 2) + 0.0 if noise else end
        return short if abs(short - end) <= noise else end


def _simpson(curve: Curve, low: Floats, high: Floats, origin: float) -> tuple[Floats, Floats, Floats]:
    """Area, moment about ``origin`` and the area's error on each interval, by Simpson's rule extrapolated."""
    x = between(low, high, _EIGHTHS[::2])
    y = curve(x) * (high - low)[:, None]
    boole = np.array([7, 32, 12, 32, 7]) / 90
    return y @ boole, (y * (x - origin)) @ boole, np.abs(y @ np.array([1, -4, 6, -4, 1])) / 12


@dataclass(frozen=True)
class Area:
    """The area under a curve, in strips from ``low`` to ``high`` that are narrow enough to be exact."""

    curve: Curve
    low: Floats
    high: Floats
    strips: Floats
    centroid: float

    @classmethod
    def of(cls, curve: Curve, trace: Trace) -> "Area":
        origin = float(np.median(trace.knots))
        low, high = _cells(trace.knots)
        tolerance = 1e-13 * _simpson(curve, low, high, origin)[0].sum()
        done = []
        while len(low):
            area, moment, error = _simpson(curve, low, high, origin)
            middle = (low + high) / 2
            # The floor on the width ends the search where the curve is noisy or the floats run out.
            floor = np.maximum(1e3 * np.spacing(np.abs(middle)), 1e-13 * trace.span)
            split = (error > tolerance) & (high - low > floor) & (len(low) < 2**15)
            done.append(np.stack([low, high, area, moment])[:, ~split])
            low, high = np.append(low[split], middle[split]), np.append(middle[split], high[split])
        table = np.concatenate(done, axis=1)
        low, high, area, moment = table[:, table[0].argsort()]
        return cls(
            curve, low, high, area, float(origin + moment.sum() / area.sum()) if area.any() else np.nan
        )

    def bisector(self) -> float:
        """The point that halves the area; the middle of the gap if a whole gap does."""
        running = np.cumsum(self.strips)
        targets = running[-1] / 2 * np.array([1 - 1e-10, 1 + 1e-10])
        strip = np.searchsorted(running, targets)
        start, needed = self.low[strip], targets - (running - self.strips)[strip]
        ends = boundary(lambda x: _simpson(self.curve, start, x, 0.0)[0] <= needed, start, self.high[strip])
        return float(ends.mean())
