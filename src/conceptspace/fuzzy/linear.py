"""Membership functions made of straight lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptspace._checks import finite, floats, fraction, scalar, unit
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy.sets import FuzzySet


def _ramp(x: Floats, foot: float, top: float) -> Floats:
    """0 up to ``foot`` and 1 from ``top``. A vertical side has degree 1."""
    return np.where(x >= top, 1.0, 0.0) if foot == top else np.clip((x - foot) / (top - foot), 0.0, 1.0)


class _Corners(FuzzySet):
    """A triangle or a trapezoid, whose fields are its corners from left to right."""

    _corners: tuple[float, ...]

    def _set_corners(self, **corners: float) -> None:
        values = floats(list(corners.values()), "The corners")
        if values.ndim != 1 or not (values[:-1] <= values[1:]).all():
            raise InputError(
                f"The corners must be numbers with {' <= '.join(corners)}, not {values.tolist()}."
            )
        a, b, c, d = values[[0, 1, -2, -1]].tolist()
        if (np.isinf(a) and b != -np.inf) or (np.isinf(d) and c != np.inf) or np.inf in (b, -c):
            raise InputError(
                "A side cannot be infinitely long. For a shoulder, make both its corners infinite."
            )
        assign(self, _corners=(a, b, c, d), **dict(zip(corners, values.tolist(), strict=True)))

    def _degrees(self, x: Floats) -> Floats:
        a, b, c, d = self._corners
        return np.minimum(_ramp(x, a, b), _ramp(-x, -d, -c)) + 0.0  # Adding 0 turns -0.0 into 0.0.

    def _landmarks(self) -> Floats:
        return np.array([corner for corner in self._corners if np.isfinite(corner)])


@dataclass(frozen=True)
class Triangle(_Corners):
    """Rises from ``a`` to 1 at ``b``, and falls to ``c``. A side may be vertical."""

    a: float
    b: float
    c: float

    def __post_init__(self) -> None:
        self._set_corners(a=self.a, b=self.b, c=self.c)


@dataclass(frozen=True)
class Trapezoid(_Corners):
    """Rises from ``a``, is 1 from ``b`` to ``c``, and falls to ``d``.

    A side may be vertical. ``Trapezoid(-inf, -inf, c, d)`` and ``Trapezoid(a, b, inf, inf)`` are shoulders.
    """

    a: float
    b: float
    c: float
    d: float

    def __post_init__(self) -> None:
        self._set_corners(a=self.a, b=self.b, c=self.c, d=self.d)


@dataclass(frozen=True)
class Singleton(FuzzySet):
    """``degree`` at ``value``, and 0 elsewhere."""

    value: float
    degree: float = 1.0

    def __post_init__(self) -> None:
        assign(self, value=scalar(self.value, "The value"), degree=fraction(self.degree, "The degree"))

    def _degrees(self, x: Floats) -> Floats:
        return np.where(x == self.value, self.degree, 0.0)

    def _landmarks(self) -> Floats:
        return np.array([self.value])


@dataclass(frozen=True)
class PiecewiseLinear(FuzzySet):
    """Straight lines through the points (``x``, ``degrees``), level beyond the first and the last.

    Giving an ``x`` twice makes a jump, at which the higher degree holds.
    """

    x: Sequence[float]
    degrees: Sequence[float]

    def __post_init__(self) -> None:
        x, degrees = finite(self.x, "x"), unit(self.degrees, "Degrees")
        if x.ndim != 1 or x.shape != degrees.shape or not len(x):
            raise InputError("x and degrees must be lists of the same length, with at least one point.")
        if (np.diff(x) < 0).any() or (x[2:] == x[:-2]).any():
            raise InputError("x must be in rising order, with no value more than twice.")
        assign(self, x=tuple(x.tolist()), degrees=tuple(degrees.tolist()))

    def _degrees(self, x: Floats) -> Floats:
        # A level piece at each end spares the cases of the first and the last point.
        knots, degrees = np.pad(self.x, 1, "edge"), np.pad(self.degrees, 1, "edge")

        def on_piece(piece: np.ndarray) -> Floats:
            start, end = knots[piece], knots[piece + 1]
            share = (np.clip(x, start, end) - start) / np.where(end > start, end - start, 1.0)
            first, last = degrees[piece], degrees[piece + 1]
            return np.where(share == 1, last, first + (last - first) * share)

        inner = knots[1:-1]
        return np.maximum(on_piece(inner.searchsorted(x, "left")), on_piece(inner.searchsorted(x, "right")))

    def _landmarks(self) -> Floats:
        return np.array(self.x)
