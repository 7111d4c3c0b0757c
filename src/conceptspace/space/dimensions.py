"""The kinds of dimension. Each reads its column into values, and places values on one or more axes."""

from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from conceptspace._checks import require, require_array, require_positive
from conceptspace._record import Record
from conceptspace._typing import Floats, Ints
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.space.censoring import Censored
from conceptspace.space.columns import Column, cell_text
from conceptspace.space.text import fold

#: A category's value is its position. The i-th one never seen in learning is ``UNSEEN - i``.
UNSEEN = -1
MAX_FUZZY_LEVELS = 33
#: Coordinates have a deviation of at most about 1, so nearly all examples lie this near to 0.
_BODY = 2.0

_TRUTH = dict.fromkeys(["true", "t", "y", "1"], "yes") | dict.fromkeys(["false", "f", "n", "0"], "no")


class Linear(Record, tag="linear", frozen=True):
    """A number or a date, on one axis, through a strictly rising polyline with straight tails."""

    name: str
    #: The polyline's corners, as values and as coordinates.
    knots: np.ndarray
    heights: np.ndarray
    #: Coordinates per unit of value beyond the knots.
    slope: float
    #: ``whole`` if every value was an integer. The values of a ``date`` are days since 1970.
    form: Literal["real", "whole", "date"] = "real"
    #: For a date or year that says when a case was collected, the last and the first in learning. Such a
    #: year tells no concept from another, and such a date does so only between these two.
    #: With no ``earliest``, a later one is placed at the latest.
    latest: float | None = None
    earliest: float | None = None
    #: Limits of detection, beyond which learning saw only censored values. All that lie beyond are alike.
    floor: float | None = None
    ceiling: float | None = None
    #: If learning saw just two values, as in a column of 0 and 1, those two.
    levels: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        require_array(self.knots, (None,), "knots")
        require_array(self.heights, self.knots.shape, "heights")
        rising = (self.knots[1:] > self.knots[:-1]).all() and (np.diff(self.heights) > 0).all()
        require(len(self.knots) and rising, "A dimension's knots must rise.")
        require_positive(self.slope, "slope")
        ends = (self.latest, self.earliest, self.floor, self.ceiling, *(self.levels or ()))
        require(all(abs(end or 0) <= 1e150 for end in ends), "A dimension's limits are out of range.")

    @classmethod
    def plain(cls, name: str, origin: float = 0.0, unit: float = 1.0) -> "Linear":
        """The dimension whose coordinate is (value - origin) / unit."""
        return cls(name, np.array([float(origin)]), np.zeros(1), 1 / float(unit))

    @property
    def n_axes(self) -> int:
        return 1

    def read(self, column: Column) -> Floats:
        return column.as_numbers(dates=self.form == "date")

    @property
    def span(self) -> tuple[float, float]:
        """The values beyond which the coordinate no longer changes."""
        low = self.latest if self.earliest is not None and self.form == "whole" else self.floor
        high = self.ceiling if self.latest is None else self.latest
        return -np.inf if low is None else low, np.inf if high is None else high

    def within(self, low: float, high: float) -> "Linear":
        """The same between two values, with its straight tails starting there."""
        if len(self.knots) <= 2 or not low < high or (low <= self.knots[0] and high >= self.knots[-1]):
            return self
        ends = np.clip([low, high], self.knots[0], self.knots[-1])
        knots = np.r_[ends[0], self.knots[(self.knots > ends[0]) & (self.knots < ends[1])], ends[1]]
        heights = np.interp(knots, self.knots, self.heights)
        return self.replace(knots=knots, heights=heights) if (np.diff(heights) > 0).all() else self

    def open_sides(self, limits: Floats, sides: Ints) -> Ints:
        """The ``sides`` of the bounds that leave the coordinate open, and 0 for the rest."""
        low, high = self.span
        return np.where(np.where(sides < 0, limits > low, limits < high), sides, 0)

    def beyond(self, coordinates: Floats, sides: Ints) -> Floats:
        """From the coordinates of bounds to the middle of the examples that lie beyond them."""
        low, high = np.clip(self.heights[[0, -1]], -_BODY, _BODY)
        ends = np.where(sides < 0, np.minimum(coordinates, low), np.maximum(coordinates, high))
        return np.where(sides == 0, coordinates, (coordinates + ends) / 2)

    def value_at(self, coordinates: Floats) -> Floats:
        """Values (rows,) at coordinates (rows, 1)."""
        height = coordinates[:, 0]
        beyond = height - np.clip(height, self.heights[0], self.heights[-1])
        return np.interp(height, self.heights, self.knots) + beyond / self.slope


class Circular(Record, tag="circular", frozen=True):
    """An angle, a hue or a time of day, on two axes, so that the end of its period meets the start."""

    name: str
    period: float
    radius: float = 1.0

    def __post_init__(self) -> None:
        require_positive(self.period, f"period of {self.name!r}")
        require_positive(self.radius, "radius")

    @property
    def n_axes(self) -> int:
        return 2

    def read(self, column: Column) -> Floats:
        numbers = column.as_numbers(dates=column.kind == "date")
        return np.mod(numbers, self.period, out=numbers.copy(), where=np.isfinite(numbers))

    def place(self, values: Floats) -> Floats:
        angles = values * (2 * np.pi / self.period)
        return self.radius * np.column_stack([np.cos(angles), np.sin(angles)])

    def value_at(self, coordinates: Floats) -> Floats:
        turns = np.arctan2(coordinates[:, 1], coordinates[:, 0]) / (2 * np.pi)
        return np.round(turns, 12) % 1 * self.period

    def offset(self, values: Floats, origin: Floats | float) -> Floats:
        """The shorter way from ``origin`` to each value, with its sign."""
        return (values - origin + self.period / 2) % self.period - self.period / 2


class Category(Record, tag="category", frozen=True):
    """Words without an order, commonest first. Each of the first ``n_axes`` has an axis of its own."""

    name: str
    categories: tuple[str, ...]
    n_axes: int
    #: The coordinate of a category on its own axis; it is 0 on the others.
    height: float = 1.0
    boolean: bool = False
    #: Whether learning saw further categories, each too seldom to be named.
    has_rare: bool = False

    def __post_init__(self) -> None:
        require(1 <= self.n_axes <= len(self.categories), "A category dimension has too many or no axes.")
        require_positive(self.height, "height")

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {fold(category): code for code, category in enumerate(self.categories)}

    def read(self, column: Column) -> tuple[Floats, tuple[str, ...]]:
        """Values, and the spellings of the categories that learning never saw."""
        codes, distinct = column.coded()
        unseen: list[str] = []
        values = np.full(len(distinct), np.nan)
        for at, cell in enumerate(distinct):
            if cell is not None:
                text = cell_text(cell)
                key = fold(text)
                if self.boolean:
                    key = _TRUTH.get(key, key)
                elif isinstance(cell, bool) and key not in self._codes:
                    key = fold(str(cell))
                values[at] = self._codes.get(key, UNSEEN - len(unseen))
                if values[at] < 0:
                    unseen.append(text)
        return values[codes], tuple(unseen)

    def value_at(self, coordinates: Floats) -> Floats:
        rest = self.height - coordinates.sum(axis=1) if self.n_axes < len(self.categories) else -np.inf
        return np.column_stack([coordinates, np.broadcast_to(rest, len(coordinates))]).argmax(axis=1) * 1.0


class Fuzzy(Record, tag="fuzzy", frozen=True):
    """Fuzzy numbers. The value is the centre of gravity, and the axes are the cut ends at ``levels``."""

    name: str
    levels: np.ndarray
    origin: float = 0.0
    slope: float = 1.0

    def __post_init__(self) -> None:
        require_array(self.levels, (None,), "levels")
        FuzzyNumber.crisp(0).resample(self.levels)  # Refuses levels that do not rise from 0 to 1.
        require_positive(self.slope, "slope")

    @property
    def n_axes(self) -> int:
        return 2 * len(self.levels)

    def read(self, column: Column) -> tuple[Floats, FuzzyNumber]:
        """Values, and the numbers. A blank is NaN and a crisp 0."""
        if column.batch is not None:
            numbers = column.batch.resample(self._levels_for([column.batch]))
            return numbers.centroid(), numbers
        codes, distinct = column.coded()
        cells = [*(0.0 if cell is None else cell for cell in distinct), 0.0]
        try:
            numbers = FuzzyNumber.stack(cells, self._levels_for(cells))
            require(numbers.ndim == 1, "A cell holds one number, not a batch.")
        except InputError as error:
            raise InputError(f"The column {self.name!r} must hold fuzzy or plain numbers. {error}") from None
        blank = np.array([cell is None for cell in distinct], dtype=bool)
        return np.where(blank, np.nan, numbers.centroid()[:-1])[codes], numbers[codes]

    def _levels_for(self, cells: list[Any]) -> Floats:
        """This dimension's levels, and evenly spaced ones too if they would flatten a number's sides."""
        own = {cell.levels.tobytes(): cell.levels for cell in cells if isinstance(cell, FuzzyNumber)}
        if all(np.isin(levels, self.levels).all() for levels in own.values()):
            return self.levels
        return np.union1d(self.levels, np.linspace(0, 1, MAX_FUZZY_LEVELS))

    def place(self, numbers: FuzzyNumber) -> Floats:
        numbers = numbers.resample(self.levels)
        return (np.hstack([numbers.lower, numbers.upper]) - self.origin) * self.slope

    def value_at(self, coordinates: Floats) -> Floats:
        return coordinates.mean(axis=1) / self.slope + self.origin


Dimension: TypeAlias = Linear | Circular | Category | Fuzzy


def cell_at(dimension: Dimension, value: float) -> Any:
    """A value as the user would write it: a number, a date, a word or a truth value; None for a blank."""
    if value != value:
        return None
    if isinstance(value, Censored):
        return value.text
    if isinstance(dimension, Category):
        word = dimension.categories[int(value)]
        return word == "yes" if dimension.boolean else word
    if isinstance(dimension, Linear) and dimension.form == "date":
        seconds = round(min(max(value, -719_162), 2_932_896) * 86_400)  # The years 1 to 9999.
        moment = np.datetime64(seconds, "s").item()
        return moment if seconds % 86_400 else moment.date()
    return float(value)
