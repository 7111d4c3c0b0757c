"""Users' arrays and DataFrames, column by column, whatever library they come from."""

import datetime as dt
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from conceptspace._checks import is_missing
from conceptspace._typing import Floats, Ints, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber, Pairs
from conceptspace.space.censoring import Censored, read_censored, side_of
from conceptspace.space.text import fold

ColumnKind = Literal["number", "date", "boolean", "category", "fuzzy"]

#: As pandas, Polars and Arrow spell them. pandas' nullable types share Polars' spelling, and give objects.
_PLAIN_TYPES = {"float64", "float32", "int64", "Float64", "Float32", "Int64", "double", "float"}
_SHORT = 10_000
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64(0, "us")


@dataclass(frozen=True)
class Column:
    """One column. It holds ``numbers``, or else ``codes`` that point into its ``distinct`` cells."""

    name: str
    kind: ColumnKind
    #: NaN for a blank. Dates are days since 1970.
    numbers: Floats | None = None
    codes: Ints | None = None
    #: None stands for every kind of blank.
    distinct: Sequence[Any] = ()
    #: Fuzzy numbers that came as one batch, and need not be taken apart.
    batch: FuzzyNumber | None = None

    def coded(self) -> tuple[Ints, Sequence[Any]]:
        """The distinct cells, and which of them each row holds."""
        if self.batch is not None:
            return np.arange(len(self.batch)), list(self.batch)
        if self.codes is not None:
            return self.codes, self.distinct
        distinct, codes = np.unique(np.asarray(self.numbers), return_inverse=True)
        return codes, [None if np.isnan(number) else number for number in distinct.tolist()]

    def as_numbers(self, dates: bool = False) -> Floats:
        """The cells as numbers, or as days since 1970. A censored cell gives its limit.

        A few stray words count as blanks, with a warning.
        """
        what = "dates" if dates else "numbers"
        if self.kind == ("number" if dates else "date") and any(cell is not None for cell in self.coded()[1]):
            raise InputError(f"The column {self.name!r} must hold {what}, as it did in learning.")
        if self.numbers is not None:
            return self.numbers
        codes, distinct = self.coded()
        parsed = [np.nan if cell is None else _day(cell) for cell in distinct] if dates else self._parsed
        if strays := [str(cell) for cell, number in zip(distinct, parsed, strict=True) if number is None]:
            listed = ", ".join(map(repr, strays[:5]))
            if len(strays) >= 3 and 2 * len(strays) > len(distinct):
                raise InputError(f"The column {self.name!r} must hold {what}, but it has {listed}.")
            warnings.warn(f"In {self.name!r}, {listed} counted as not measured.", stacklevel=2)
        return np.array(parsed, dtype=float)[codes]

    def sides(self) -> Ints | None:
        """The side of its limit on which each cell lies, with 0 for the exact. None if all are exact."""
        if self.codes is None or self.kind in ("date", "fuzzy"):
            return None
        sides = np.array(list(map(side_of, self._parsed)), np.int8)
        return sides[self.codes] if sides.any() else None

    @cached_property
    def _parsed(self) -> list[float | None]:
        return [np.nan if cell is None else _number(cell) for cell in self.coded()[1]]


class Columns:
    """A table's columns, each converted when it is asked for."""

    def __init__(self, table: Table) -> None:
        self._batch = None
        self._kept: dict[int, Column] = {}
        if is_fuzzy_batch(table):
            pairs = Pairs.of(table)
            table, self._batch = pairs.positions, pairs.values
        self._frame = as_frame(table)
        self._array = as_array(table) if self._frame is None else np.empty((0, 0))
        if self._frame is None:
            self.n_rows, self.named = len(self._array), False
            width = self._array.shape[1] + (self._batch is not None)
            self.names = [f"x{position}" for position in range(width)]
        else:
            self._headers = headers = self._frame.columns
            self.n_rows, self.named = len(self._frame), True
            self.names = [f"x{name}" if isinstance(name, Integral) else str(name) for name in headers]

    def __getitem__(self, position: int) -> Column:
        column = self._kept.get(position) or self._converted(position)
        # A long column of numbers is cheaper to convert again than to hold twice.
        if column.codes is not None or self.n_rows <= _SHORT:
            self._kept[position] = column
        return column

    def _converted(self, position: int) -> Column:
        if self._batch is not None and position == len(self.names) - 1:
            return Column(self.names[position], "fuzzy", batch=self._batch)
        if self._frame is None:
            return _from_array(self.names[position], self._array[:, position])
        return _from_series(self.names[position], self._frame.get_column(self._headers[position]))

    def prefetch(self) -> None:
        """Take a short pandas table out whole, since pandas needs longer for a column than for its cells."""
        if self._frame is not None and self.n_rows <= 16 and self._frame.implementation.is_pandas():
            self._array, self._frame = self._frame.to_native().to_numpy(dtype=object), None

    def numbers(self, positions: Sequence[int]) -> Floats | None:
        """Those columns in one step if the whole table is plain numbers, and None otherwise."""
        array = self._array
        if self._frame is not None:
            native = self._frame.to_native()
            types = native.schema.types if self._frame.implementation.is_pyarrow() else native.dtypes
            if not {str(dtype) for dtype in set(types)} <= _PLAIN_TYPES:
                return None
            array = self._frame.to_numpy() if self._frame.implementation.is_pyarrow() else native.to_numpy()
        if array.dtype.kind not in "fiu" or self._batch is not None:
            return None
        return array if list(positions) == list(range(array.shape[1])) else array[:, positions]


def is_fuzzy_batch(table: Table) -> bool:
    """Whether the table is positions with a last column of fuzzy numbers, or that column alone."""
    return isinstance(table, Pairs | FuzzyNumber) and len(table.shape) == 1


def as_frame(table: Table) -> Any:
    """The table as a narwhals DataFrame, or None if it is no kind of DataFrame."""
    if isinstance(table, np.ndarray):
        return None
    if isinstance(table, nw.DataFrame):
        return table
    try:
        frame = nw.from_native(table, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"Two columns have the same name. {error}") from None
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    return frame if isinstance(frame, nw.DataFrame) else None


def as_array(table: Table) -> np.ndarray:
    """Rows as a 2-D array, without turning the numbers of mixed rows into text."""
    if isinstance(table, list | tuple):
        array = np.array(table, dtype=object)
        if set(map(type, array.flat)) <= {int, float}:
            array = array.astype(float)
    elif isinstance(table, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(table), None, table.data)  # type: ignore[call-overload]
    else:
        array = np.asarray(Pairs.of(table) if is_fuzzy_batch(table) else table)
    if array.ndim != 2:
        raise InputError(
            f"Expected a table with a row for each case, all of one length, but got {array.ndim} "
            "dimension(s). Reshape your data: one case is [[a, b, c]], and one column is [[a], [b], [c]]."
        )
    return array


def is_blank(cell: Any) -> bool:
    """Whether a cell is None, NaN, NaT, pandas' NA or only spaces."""
    return not cell.strip() if isinstance(cell, str) else is_missing(cell)


def cell_text(cell: Any) -> str:
    """A cell as a category's name: 3.0 is "3" and True is "yes"."""
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return " ".join(str(cell).split())


def _from_array(name: str, cells: np.ndarray) -> Column:
    match cells.dtype.kind:
        case "f" | "i" | "u":
            return Column(name, "number", cells.astype(float, copy=False))
        case "b":
            return Column(name, "boolean", codes=cells.astype(np.intp), distinct=(False, True))
        case "M":
            return Column(name, "date", (cells.astype("M8[us]") - _EPOCH) / _DAY)
        case "m":
            return Column(name, "number", cells / np.timedelta64(1, "s"))
        case "c":
            raise InputError(f"Complex data not supported: the column {name!r} holds complex numbers.")
    return _from_cells(name, cells.tolist())


def _from_series(name: str, series: Any) -> Column:
    dtype = series.dtype
    if dtype.is_numeric():
        return _from_array(name, np.asarray(series.cast(nw.Float64).to_numpy(), dtype=float))
    if dtype == nw.Datetime and dtype.time_zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if dtype in (nw.Datetime, nw.Duration) or (dtype == nw.Boolean and not series.null_count()):
        return _from_array(name, series.to_numpy())
    declared = dtype in (nw.Categorical, nw.Enum)
    if series.implementation.is_pandas() and (declared or dtype == nw.String):
        codes, cells = series.to_native().factorize(use_na_sentinel=False)
        return _from_distinct(name, cells.tolist(), codes, declared)
    return _from_cells(name, series.to_list(), declared)


def _from_cells(name: str, cells: list[Any], declared: bool = False) -> Column:
    types = set(map(type, cells))
    if types <= {float, int} and not declared:
        return Column(name, "number", np.array(cells, dtype=float))
    if FuzzyNumber in types:
        distinct = [cell if isinstance(cell, FuzzyNumber) or not is_blank(cell) else None for cell in cells]
        return Column(name, "fuzzy", codes=np.arange(len(cells)), distinct=distinct)
    if any(kind.__hash__ is None for kind in types):
        cells = [str(cell) if type(cell).__hash__ is None else cell for cell in cells]
    index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))
    return _from_distinct(name, list(index), codes, declared)


def _from_distinct(name: str, cells: list[Any], codes: Ints, declared: bool) -> Column:
    distinct = [None if is_blank(cell) else cell for cell in cells]
    return Column(name, "category" if declared else _kind_of(distinct, codes), codes=codes, distinct=distinct)


def _kind_of(distinct: list[Any], codes: Ints) -> ColumnKind:
    counts = np.bincount(codes, minlength=len(distinct))
    filled = {code: cell for code, cell in enumerate(distinct) if cell is not None}
    if filled and all(isinstance(cell, bool | np.bool_) for cell in filled.values()):
        return "boolean"
    if filled and all(isinstance(cell, dt.date | np.datetime64) for cell in filled.values()):
        return "date"
    numbers = {code: _number(cell) for code, cell in filled.items()}
    numeric = [code for code, number in numbers.items() if number is not None]
    exact = [filled[code] for code in numeric if not isinstance(numbers[code], Censored)]
    if len(exact) < len(numeric) and len(exact) <= 5 and all(str(cell).isdigit() for cell in exact):
        return "category"  # Classes such as <30 and >=30, or a scale such as 0, 1, 2, >2.
    mostly = (
        len(numeric) >= max(5, len(filled) / 2) and counts[numeric].sum() >= 0.8 * counts[[*filled]].sum()
    )
    if mostly or len(numeric) == len(filled):
        return "number"
    written_as_dates = all(isinstance(cell, str) and len(cell) >= 10 for cell in filled.values())
    return (
        "date" if written_as_dates and all(_day(cell) is not None for cell in filled.values()) else "category"
    )


def _number(cell: Any) -> float | None:
    if isinstance(cell, dt.timedelta):
        return cell.total_seconds()
    if isinstance(cell, dt.time):
        return cell.hour + cell.minute / 60 + cell.second / 3600
    if isinstance(cell, str) and (bound := read_censored(cell)) is not None:
        return bound
    if isinstance(cell, str) and ("_" in cell or "inf" in fold(cell)):  # float() would take both.
        return None
    try:
        return float(cell) if isinstance(cell, str | Real | Decimal | np.bool_) else None
    except (ValueError, OverflowError):
        return None


def _day(cell: Any) -> float | None:
    try:
        moment = dt.datetime.fromisoformat(str(cell).strip())
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=dt.UTC)).timestamp() / 86_400
