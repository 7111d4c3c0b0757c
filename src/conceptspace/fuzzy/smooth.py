"""Curved membership functions."""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from conceptspace._checks import choose, scalar, unit
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy.sets import PARTIAL, FuzzySet

#: The sides of an L-R set, as functions of the distance from the centre in widths.
SIDES: MappingProxyType[str, Callable[[Floats], Floats]] = MappingProxyType(
    {
        "linear": lambda t: np.maximum(0.0, 1 - t),
        "elliptic": lambda t: np.sqrt(np.maximum(0.0, 1 - t**2)),
        "gaussian": lambda t: np.exp(-(t**2) / 2),
        "cubic": lambda t: np.exp(-(t**3)),
    }
)
_ENDLESS_SIDES = ("gaussian", "cubic")
_WIDTHS = np.linspace(0, 8, 33)


@dataclass(frozen=True)
class Gaussian(FuzzySet):
    """exp(-((x - centre) / sigma)² / 2)."""

    centre: float
    sigma: float

    def __post_init__(self) -> None:
        assign(self, centre=scalar(self.centre, "The centre"), sigma=scalar(self.sigma, "Sigma", above=0))

    def _degrees(self, x: Floats) -> Floats:
        return SIDES["gaussian"]((x - self.centre) / self.sigma)

    def _landmarks(self) -> Floats:
        return self.centre + self.sigma * np.append(-_WIDTHS, _WIDTHS)

    def _grades(self, x: Floats) -> Floats:
        return np.where(x == self.centre, 1.0, PARTIAL)


@dataclass(frozen=True)
class Bell(FuzzySet):
    """The generalised bell, 1 / (1 + |(x - centre) / width|^(2 slope)). It crosses 0.5 at centre ± width."""

    width: float
    slope: float
    centre: float

    def __post_init__(self) -> None:
        width, slope = scalar(self.width, "The width", above=0), scalar(self.slope, "The slope", above=0)
        assign(self, width=width, slope=slope, centre=scalar(self.centre, "The centre"))

    def _degrees(self, x: Floats) -> Floats:
        return 1 / (1 + np.abs((x - self.centre) / self.width) ** (2 * self.slope))

    def _landmarks(self) -> Floats:
        flank = np.exp(np.clip(np.linspace(-8, 8, 17) / self.slope, -8, 2))
        distances = np.append(_WIDTHS, flank)
        return self.centre + self.width * np.append(-distances, distances)

    def _grades(self, x: Floats) -> Floats:
        return np.where(x == self.centre, 1.0, PARTIAL)


@dataclass(frozen=True)
class Sigmoid(FuzzySet):
    """1 / (1 + exp(-slope (x - centre))): open to the right if ``slope`` is positive, else to the left."""

    slope: float
    centre: float

    def __post_init__(self) -> None:
        assign(self, slope=scalar(self.slope, "The slope"), centre=scalar(self.centre, "The centre"))
        if self.slope == 0:
            raise InputError("The slope of a sigmoid cannot be 0. Use Constant(0.5) for a level set.")

    def _logit(self, x: Floats) -> Floats:
        return self.slope * (x - self.centre)

    def _degrees(self, x: Floats) -> Floats:
        return _logistic(self._logit(x))

    def _landmarks(self) -> Floats:
        return self.centre + np.linspace(-40, 40, 41) / self.slope

    def _grades(self, x: Floats) -> Floats:
        return np.full(x.shape, PARTIAL)


def _logistic(logit: Floats) -> Floats:
    return 1 / (1 + np.exp(-logit))


@dataclass(frozen=True)
class _TwoSigmoids(FuzzySet):
    first_slope: float
    first_centre: float
    second_slope: float
    second_centre: float

    def __post_init__(self) -> None:
        first, second = self._parts()
        assign(self, first_slope=first.slope, first_centre=first.centre)
        assign(self, second_slope=second.slope, second_centre=second.centre)

    def _parts(self) -> tuple[Sigmoid, Sigmoid]:
        return Sigmoid(self.first_slope, self.first_centre), Sigmoid(self.second_slope, self.second_centre)

    def _landmarks(self) -> Floats:
        return np.concatenate([part._landmarks() for part in self._parts()])

    def _grades(self, x: Floats) -> Floats:
        return np.full(x.shape, PARTIAL)


class SigmoidProduct(_TwoSigmoids):
    """The product of two sigmoids: a hill if the first slope is positive and the second negative."""

    def _degrees(self, x: Floats) -> Floats:
        first, second = self._parts()
        return first._degrees(x) * second._degrees(x)


class SigmoidDifference(_TwoSigmoids):
    """The absolute difference of two sigmoids: a hill if their slopes are equal."""

    def _degrees(self, x: Floats) -> Floats:
        u, v = (part._logit(x) for part in self._parts())
        # s(u) - s(v), in a form that does not cancel where both are near 1.
        return np.abs(_logistic(u) * _logistic(-v) - _logistic(v) * _logistic(-u))

    def _landmarks(self) -> Floats:
        return np.append(super()._landmarks(), self._meeting())

    def _meeting(self) -> list[float]:
        """Where the sigmoids cross, if they do."""
        gap = self.first_slope - self.second_slope
        offset = self.first_slope * self.first_centre - self.second_slope * self.second_centre
        return [offset / gap] if gap else []

    def _grades(self, x: Floats) -> Floats:
        first, second = self._parts()
        return np.where(np.isin(x, self._meeting()) | (first == second), 0.0, PARTIAL)


@dataclass(frozen=True)
class LeftRight(FuzzySet):
    """left((centre - x) / left_width) up to the centre, and right((x - centre) / right_width) beyond.

    A side is a name from ``SIDES``, or a vectorised function that falls from 1 at 0.
    """

    centre: float
    left_width: float
    right_width: float
    left: str | Callable[[Floats], Floats] = "elliptic"
    right: str | Callable[[Floats], Floats] = "cubic"

    def __post_init__(self) -> None:
        assign(
            self,
            centre=scalar(self.centre, "The centre"),
            left_width=scalar(self.left_width, "The left width", above=0),
            right_width=scalar(self.right_width, "The right width", above=0),
        )
        for side in self._sides():
            degrees = unit(side(_WIDTHS), "The degrees of a side")
            if degrees.shape != _WIDTHS.shape or degrees[0] != 1 or (np.diff(degrees) > 0).any():
                raise InputError("A side must give a degree for each distance, be 1 at 0, and never rise.")

    def _sides(self) -> list[Callable[[Floats], Floats]]:
        return [side if callable(side) else choose(SIDES, side, "side") for side in (self.left, self.right)]

    def _degrees(self, x: Floats) -> Floats:
        left, right = self._sides()
        distance = np.abs(x - self.centre)
        return np.where(
            x <= self.centre, left(distance / self.left_width), right(distance / self.right_width)
        )

    def _landmarks(self) -> Floats:
        return self.centre + np.append(-self.left_width * _WIDTHS, self.right_width * _WIDTHS)

    def _grades(self, x: Floats) -> Floats:
        def of_side(side: object, width: float) -> Floats:
            if callable(side):
                return FuzzySet._grades(self, x)
            reach = np.inf if side in _ENDLESS_SIDES else width
            return np.where(x == self.centre, 1.0, PARTIAL * (np.abs(x - self.centre) < reach))

        left, right = of_side(self.left, self.left_width), of_side(self.right, self.right_width)
        return np.where(x <= self.centre, left, right)
