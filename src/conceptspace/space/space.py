"""The space of named dimensions, and cases as points in it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from conceptspace._checks import require, require_array, require_indices
from conceptspace._compute import kernel_array
from conceptspace._record import Record
from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.space._placing import fill_blanks, place_categories, place_linear
from conceptspace.space.censoring import Censored
from conceptspace.space.columns import Columns
from conceptspace.space.dimensions import UNSEEN, Category, Circular, Dimension, Fuzzy, Linear, cell_at
from conceptspace.space.text import find_name, fold


class Filling(Record, frozen=True):
    """How blanks are estimated from what was measured, for regions that need every coordinate."""

    #: The mean of each axis.
    centre: np.ndarray
    #: The axes that inform each other, and each one's regression on the rest.
    linked: np.ndarray
    regression: np.ndarray

    def __post_init__(self) -> None:
        require_array(self.centre, (None,), "centres")
        require_indices(self.linked, len(self.centre), "linked axes")
        require(len(set(self.linked.tolist())) == len(self.linked), "An axis is linked twice.")
        require_array(self.regression, (len(self.linked),) * 2, "regressions")

    @classmethod
    def of(cls, centre: Floats, linked: Ints, precision: Floats) -> "Filling":
        """From the inverse covariance of the linked axes."""
        return cls(centre, linked, np.eye(len(linked)) - precision / precision.diagonal()[:, None])

    @cached_property
    def _slots(self) -> Ints:
        slots = np.full(len(self.centre), -1, dtype=np.int64)
        slots[self.linked] = np.arange(len(self.linked))
        return slots

    def __call__(self, coordinates: Floats) -> Floats:
        filled = np.empty(coordinates.shape, np.float32)
        fill_blanks(
            coordinates, kernel_array(self.centre), self._slots, kernel_array(self.regression), filled
        )
        return filled


class Space(Record, frozen=True):
    """Named dimensions. It turns a user's table into :class:`Points`, and coordinates back into values.

    Each dimension has one or more consecutive axes. After them all comes an axis for each dimension in
    ``marked``, which is 1 where that dimension is blank.
    """

    dimensions: tuple[Dimension, ...] = ()
    #: Named groups of dimensions that belong together.
    domains: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    marked: tuple[int, ...] = ()
    filling: Filling | None = None
    #: Whether columns are matched by name. Arrays are always matched by position.
    named: bool = True
    #: The positions of the training table's columns that became no dimension.
    skipped: tuple[int, ...] = ()
    #: The first and last dimension of each band of neighbouring channels, as in a spectrum.
    bands: tuple[tuple[int, int], ...] = ()

    def __post_init__(self) -> None:
        require(len(set(self.names)) == len(self), "Two dimensions have the same name.")
        require(all(0 <= at < len(self) for at in self.marked), "A marked dimension does not exist.")
        grouped = [name for names in self.domains.values() for name in names]
        require(set(grouped) <= set(self.names), "A domain names a dimension that does not exist.")
        require(len(set(grouped)) == len(grouped), "A dimension is in two domains.")
        width = len(self) + len(self.skipped)
        require(
            len({at for at in self.skipped if 0 <= at < width}) == len(self.skipped), "Bad skipped columns."
        )
        ends = [-1, *(end for first, last in self.bands for end in (first, last + 0.5)), len(self)]
        require(all(a < b for a, b in pairwise(ends)), "The bands are out of order.")
        require(self.filling is None or len(self.filling.centre) == self.n_axes, "The filling does not fit.")

    def __len__(self) -> int:
        return len(self.dimensions)

    def __repr__(self) -> str:
        return f"<Space of {', '.join(self.names[:12])}{', …' if len(self) > 12 else ''}>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dimension.name for dimension in self.dimensions)

    def index(self, name: str) -> int:
        """The position of the dimension that ``name`` means."""
        return self.names.index(find_name(name, self.names, "dimension"))

    @cached_property
    def starts(self) -> Ints:
        """Each dimension's first axis, and lastly the first axis that marks blanks."""
        return np.cumsum([0, *(dimension.n_axes for dimension in self.dimensions)])

    @cached_property
    def owners(self) -> Ints:
        """The dimension that each axis belongs to."""
        own = np.repeat(np.arange(len(self)), np.diff(self.starts))
        return np.concatenate([own, np.array(self.marked, dtype=own.dtype)])

    @property
    def n_axes(self) -> int:
        return len(self.owners)

    @cached_property
    def latest(self) -> Floats | None:
        """Each dimension's ``latest`` value, or infinity. None if no dimension is a date or a year."""
        own = [getattr(dimension, "latest", None) for dimension in self.dimensions]
        return None if set(own) <= {None} else np.array([np.inf if end is None else end for end in own])

    @cached_property
    def collection_dates(self) -> list[int]:
        """The dimensions that only say when a case was collected."""
        return [at for at, dimension in self._of_kind(Linear) if dimension.earliest is not None]

    @cached_property
    def spans(self) -> Floats | None:
        """The values (2, dimensions) beyond which coordinates no longer change. None if they always do."""
        spans = np.array([getattr(d, "span", (-np.inf, np.inf)) for d in self.dimensions]).T
        return spans if np.isfinite(spans).any() else None

    def by_dimension(self, amounts: Floats, axes: Ints | None = None) -> Floats:
        """Add up amounts (rows, axes) into (rows, dimensions). ``axes`` defaults to all of them."""
        owners = self.owners if axes is None else self.owners[axes]
        totals = np.zeros((len(amounts), len(self)))
        if len(owners):
            order = np.argsort(owners, kind="stable")
            present, first = np.unique(owners[order], return_index=True)
            totals[:, present] = np.add.reduceat(amounts[:, order], first, axis=1)
        return totals

    def offsets(self, values: Floats, origins: Floats) -> Floats:
        """``values - origins`` over (..., dimensions), going the shorter way round a circular dimension."""
        offsets = np.subtract(values, origins, dtype=float)
        for at, dimension in self._of_kind(Circular):
            offsets[..., at] = dimension.offset(values[..., at], origins[..., at])
        return offsets

    def encode(self, table: "Table | Points | Columns") -> "Points":
        """Read a table's rows as points. Further columns are ignored."""
        if isinstance(table, Points):
            require(table.space.names == self.names, "These points belong to another space.")
            return table if table.space is self else replace(table, space=self)
        columns = table if isinstance(table, Columns) else Columns(table)
        positions = self._match(columns)
        unseen, fuzzy, censored = {}, {}, {}
        values = columns.numbers(positions) if self._only_numbers else None
        if values is None:
            columns.prefetch()
            values = np.empty((columns.n_rows, len(self)))
            for at, (dimension, position) in enumerate(zip(self.dimensions, positions, strict=True)):
                column = columns[position]
                if isinstance(dimension, Category):
                    values[:, at], unseen[at] = dimension.read(column)
                elif isinstance(dimension, Fuzzy):
                    values[:, at], fuzzy[at] = dimension.read(column)
                else:
                    values[:, at] = dimension.read(column)
                    if (sides := column.sides()) is not None:
                        values[:, at], censored[at] = _bounds(dimension, values[:, at], sides)
        step = max(1, 2**16 // len(self))  # A mask for the whole table would not stay in the cache.
        for start in range(0, len(values), step):
            if (infinite := np.isinf(values[start : start + step])).any():
                row, at = np.argwhere(infinite)[0] + (start + 1, 0)
                raise InputError(f"{self.names[at]!r} is infinite in row {row}. Give a number or a blank.")
        return Points(self, values, unseen, fuzzy, censored)

    def decode(self, coordinates: Floats) -> Floats:
        """Values (rows, dimensions) at coordinates (rows, axes)."""
        parts = np.split(np.asarray(coordinates, dtype=float), self.starts[1:], axis=1)
        return np.column_stack([d.value_at(part) for d, part in zip(self.dimensions, parts, strict=False)])

    def place(self, values: Floats, fuzzy: Mapping[int, FuzzyNumber]) -> Floats:
        """Coordinates (rows, axes) of values. Blanks and unseen categories are NaN."""
        blank, placed = (
            np.isnan(values[:, self.marked]),
            values if self.spans is None else np.clip(values, *self.spans),
        )
        for at in self.collection_dates:
            if cast(Linear, self.dimensions[at]).form == "date":
                placed[self.out_of_season(values, at), at] = np.nan
        values = kernel_array(placed)
        coordinates = np.empty((len(values), self.n_axes))
        if self._linear:
            place_linear(values, *self._linear, coordinates)  # type: ignore[call-arg]
        if self._categories:
            place_categories(values, *self._categories, coordinates)  # type: ignore[call-arg]
        for at, dimension in self._of_kind(Circular):
            coordinates[:, self.starts[at] : self.starts[at + 1]] = dimension.place(values[:, at])
        for at, dimension in self._of_kind(Fuzzy):
            blank = np.isnan(values[:, at, None])
            ends = dimension.place(fuzzy_numbers(dimension, values[:, at], fuzzy.get(at)))
            coordinates[:, self.starts[at] : self.starts[at + 1]] = np.where(blank, np.nan, ends)
        if self.marked:
            coordinates[:, self.starts[-1] :] = blank
        return coordinates

    def out_of_season(self, values: Floats, at: int) -> Bools:
        """The rows that were collected before or after all the examples."""
        date = cast(Linear, self.dimensions[at])
        assert date.earliest is not None and date.latest is not None
        return (values[:, at] < date.earliest) | (values[:, at] > date.latest)

    def _of_kind(self, kind: type) -> list[tuple[int, Any]]:
        return self._kinds.get(kind, [])

    @cached_property
    def _kinds(self) -> dict[type, list[tuple[int, Any]]]:
        kinds: dict[type, list[tuple[int, Any]]] = {}
        for at, dimension in enumerate(self.dimensions):
            kinds.setdefault(type(dimension), []).append((at, dimension))
        return kinds

    @cached_property
    def _only_numbers(self) -> bool:
        return all(isinstance(d, Linear) and d.form != "date" for d in self.dimensions)

    @cached_property
    def _linear(self) -> tuple[np.ndarray, ...]:
        if not (linear := self._of_kind(Linear)):
            return ()
        ends = np.cumsum([len(d.knots) for _, d in linear])
        layout = [
            (at, self.starts[at], end - len(d.knots), end - 1)
            for (at, d), end in zip(linear, ends, strict=True)
        ]
        knots, heights = np.hstack([(d.knots, d.heights) for _, d in linear], dtype=float)
        return np.array(layout, np.int64), knots, heights, np.array([d.slope for _, d in linear], float)

    @cached_property
    def _categories(self) -> tuple[np.ndarray, ...]:
        if not (categories := self._of_kind(Category)):
            return ()
        layout = [(at, self.starts[at], d.n_axes) for at, d in categories]
        return np.array(layout, np.int64), np.array([d.height for _, d in categories], float)

    def _match(self, columns: Columns) -> Sequence[int]:
        """The position in the table of each dimension's column."""
        if self.named and columns.named:
            positions = {name: at for at, name in enumerate(columns.names)}
            if missing := [name for name in self.names if name not in positions]:
                own = set(self.names)
                spare = [name for name in positions if name not in own]
                counts = Counter(map(fold, spare))
                absent = [name for name in missing if not counts[fold(name)]]
                if len(absent) > 1 or not spare:
                    raise InputError(f"The table lacks these columns: {', '.join(map(repr, absent[:20]))}.")
                positions |= {name: positions[find_name(name, spare)] for name in missing}
            return [positions[name] for name in self.names]
        width = len(self) + len(self.skipped)
        if len(columns.names) == len(self):
            return range(len(self))
        if len(columns.names) != width:
            raise InputError(f"X has {len(columns.names)} features, but the model is expecting {width}.")
        return sorted(set(range(width)) - set(self.skipped))


def _bounds(dimension: Linear | Circular, limits: Floats, sides: Ints) -> tuple[Floats, Ints]:
    """A limit of detection that is not stated is the one in learning, or else the least value seen there."""
    if isinstance(dimension, Circular):  # A circle has no sides.
        return np.where(sides == 0, limits, np.nan), np.zeros_like(sides)
    least = dimension.knots[0] if dimension.floor is None else dimension.floor
    return np.where((sides != 0) & np.isnan(limits), least, limits), sides


def fuzzy_numbers(dimension: Fuzzy, values: Floats, numbers: FuzzyNumber | None) -> FuzzyNumber:
    """The numbers that were read or, for points made from values alone, crisp ones."""
    if numbers is not None:
        return numbers
    return FuzzyNumber.crisp(np.nan_to_num(values)).resample(dimension.levels)


@dataclass(frozen=True, eq=False)
class Points:
    """Cases in a space. Coordinates are worked out on first use, so take a block of rows first."""

    space: Space
    #: (rows, dimensions) in the user's units. A category is its position, and a blank is NaN.
    values: Floats
    #: By dimension, the spellings of categories that learning never saw.
    unseen: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    #: By dimension, the whole fuzzy numbers.
    fuzzy: Mapping[int, FuzzyNumber] = field(default_factory=dict)
    #: By dimension, the side of its value on which each case lies: -1 for "<0.02", and 0 where it is exact.
    censored: Mapping[int, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Points":
        fuzzy = {at: numbers[rows] for at, numbers in self.fuzzy.items()}
        censored = {at: sides[rows] for at, sides in self.censored.items()}
        part = Points(self.space, self.values[rows], self.unseen, fuzzy, censored)
        for known in {"coordinates", "filled"} & self.__dict__.keys():
            part.__dict__[known] = kernel_array(self.__dict__[known][rows], self.__dict__[known].dtype)
        return part

    # functools.cached_property is not used here: before Python 3.12 it holds one lock for all instances.
    @property
    def coordinates(self) -> Floats:
        """(rows, axes) in double precision, with NaN for blanks and unseen categories."""
        if "coordinates" not in self.__dict__:
            coordinates = self.limits.copy() if self.censored else self.space.place(self.values, self.fuzzy)
            for at, dimension, sides in self.open_bounds():
                axis = self.space.starts[at]
                coordinates[:, axis] = dimension.beyond(coordinates[:, axis], sides)
            self.__dict__["coordinates"] = coordinates
        return self.__dict__["coordinates"]

    @property
    def limits(self) -> Floats:
        """As ``coordinates``, but a censored value lies at its limit."""
        if "limits" not in self.__dict__:
            self.__dict__["limits"] = self.space.place(self.values, self.fuzzy)
        return self.__dict__["limits"]

    @property
    def filled(self) -> Floats:
        """(rows, axes) in single precision, with each blank estimated from the rest of its row."""
        if "filled" not in self.__dict__:
            filling = self.space.filling or Filling(
                np.zeros(self.space.n_axes), np.arange(0), np.empty((0, 0))
            )
            self.__dict__["filled"] = filling(self.coordinates)
        return self.__dict__["filled"]

    @property
    def completed(self) -> Floats:
        """As ``filled``, but what was measured keeps its double precision."""
        blank = np.isnan(self.coordinates)
        return np.where(blank, self.filled, self.coordinates) if blank.any() else self.coordinates

    @property
    def unmeasured(self) -> Bools:
        """Which rows are blank throughout."""
        rows = np.isnan(self.values[:, 0])
        rows[rows] = np.isnan(self.values[rows]).all(axis=1)
        return rows

    def without(self, cells: Bools) -> "Points":
        """The points with these cells (rows, dimensions) blank."""
        censored = {at: sides * ~cells[:, at] for at, sides in self.censored.items()}
        return replace(self, values=np.where(cells, np.nan, self.values), censored=censored)

    def open_bounds(self) -> Iterator[tuple[int, Linear, Ints]]:
        """Each dimension on which some bound leaves a case's place open, with the sides of those bounds."""
        for at, sides in self.censored.items():
            dimension = self.space.dimensions[at]
            if isinstance(dimension, Linear):
                sides = dimension.open_sides(self.values[:, at], sides)
                if sides.any():
                    yield at, dimension, sides

    def sides(self, at: Ints) -> Ints:
        """The side on which the cells of dimensions ``at`` (rows, places) are censored, or 0."""
        sides = np.zeros(at.shape, np.int8)
        for dimension, own in self.censored.items():
            sides += (at == dimension) * own[:, None]
        return sides

    def value(self, row: int, at: int) -> float:
        """One value, which is ``Censored`` if it is only a limit."""
        return Censored.of(self.values.item(row, at), self.censored[at][row] if at in self.censored else 0)

    @staticmethod
    def joined(parts: Sequence["Points"]) -> "Points":
        """The rows of several blocks in one space. The spellings of unseen categories are not kept."""
        fuzzy = {}
        for at, first in parts[0].fuzzy.items():
            lower, upper = zip(*(part.fuzzy[at].cut(first.levels) for part in parts), strict=True)
            fuzzy[at] = FuzzyNumber(np.vstack(lower), np.vstack(upper), first.levels)
        censored = {
            at: np.concatenate([part.censored.get(at, np.zeros(len(part), np.int8)) for part in parts])
            for at in {at for part in parts for at in part.censored}
        }
        return Points(parts[0].space, np.vstack([part.values for part in parts]), {}, fuzzy, censored)

    def cell(self, row: int, at: int) -> Any:
        """What the user wrote for dimension ``at``: a number, bound, date, word, truth or fuzzy number."""
        dimension, value = self.space.dimensions[at], self.value(row, at)
        if isinstance(dimension, Category) and value < 0:
            return self.unseen[at][UNSEEN - int(value)]
        return self.fuzzy[at][row] if at in self.fuzzy and value == value else cell_at(dimension, value)
