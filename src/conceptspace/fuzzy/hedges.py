"""Complements (fuzzy "not") and hedges ("very", "somewhat") on arrays of degrees.

Each maps [0, 1] one-to-one onto itself. Like the norms they do not check the degrees, and NaN stays NaN.
"""

from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import choose, floats, scalar
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError

#: The power that each hedge raises a degree to. ``indeed`` does so from both ends, towards 0.5.
HEDGES = MappingProxyType(
    {"very": 2.0, "extremely": 3.0, "somewhat": 0.5, "more or less": 0.5, "indeed": 2.0}
)

_PARAMETER_FLOORS = {"standard": None, "sugeno": -1.0, "yager": 0.0}


@dataclass(frozen=True)
class Complement:
    """``standard``: 1 - a. ``sugeno``: (1 - a) / (1 + s a), s > -1. ``yager``: (1 - a^w)^(1/w), w > 0."""

    name: str = "standard"
    parameter: float | None = None

    def __post_init__(self) -> None:
        floor = choose(_PARAMETER_FLOORS, self.name, "complement")
        if (floor is None) != (self.parameter is None):
            raise InputError(f"The {self.name} complement takes {'no' if floor is None else 'a'} parameter.")
        if floor is not None:
            assign(self, parameter=scalar(self.parameter, f"The {self.name} parameter", above=floor))

    def __call__(self, degrees: ArrayLike) -> Floats:
        a = floats(degrees, "Degrees")
        if self.parameter is None:
            return 1 - a
        if self.name == "sugeno":
            return (1 - a) / (1 + self.parameter * a)
        return (1 - a**self.parameter) ** (1 / self.parameter)

    def derivative(self, degrees: ArrayLike) -> Floats:
        """The slope at each degree. Yager's is infinite at one end, unless w is 1."""
        a = floats(degrees, "Degrees")
        if self.name == "yager" and self.parameter is not None:
            with np.errstate(divide="ignore"):
                return np.where(np.isnan(a), a, -((a / self(a)) ** (self.parameter - 1)))[()]
        s = self.parameter or 0.0
        return -(1 + s) / (1 + s * a) ** 2


@dataclass(frozen=True)
class Hedge:
    """A name from ``HEDGES``, or a positive power p for a^p.

    ``indeed`` sharpens the contrast: 2a² up to 0.5, and 1 - 2(1 - a)² above.
    """

    name: str | float

    def __post_init__(self) -> None:
        if isinstance(self.name, str):
            choose(HEDGES, self.name, "hedge")
        else:
            assign(self, name=scalar(self.name, "A hedge's power", above=0))

    @property
    def power(self) -> float:
        return HEDGES[self.name] if isinstance(self.name, str) else self.name

    def __call__(self, degrees: ArrayLike) -> Floats:
        a = floats(degrees, "Degrees")
        if self.name == "indeed":
            return np.where(a <= 0.5, 2 * a**self.power, 1 - 2 * (1 - a) ** self.power)[()]
        return a**self.power

    def derivative(self, degrees: ArrayLike) -> Floats:
        """The slope at each degree. For powers below 1 it is infinite at 0."""
        a = floats(degrees, "Degrees")
        if self.name == "indeed":
            return 4 * np.minimum(a, 1 - a)
        with np.errstate(divide="ignore"):
            return np.where(np.isnan(a), a, self.power * a ** (self.power - 1))[()]


Modifier: TypeAlias = Complement | Hedge
