"""Turning a column of cells into values of one kind, the same way in learning and in classifying."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.censoring import SIGN, UNDETECTED
from conceptspace.tables import dates, numbers, words
from conceptspace.tables.options import Conventions, Kind, ReadOptions

#: How many cells of each column are asked how the file writes numbers and dates.
_SAMPLE_ROWS = 2_000


@dataclass(frozen=True)
class Column:
    """The values of a column, null where a cell is blank or was not understood."""

    kind: Kind
    values: pl.Series
    #: The cells that were not understood, and their positions from 0.
    strays: Sequence[str] = ()
    stray_positions: Sequence[int] = ()
    #: If any number is only a limit: "<" or ">" for those, and null for the rest.
    signs: pl.Series | None = None

    @property
    def cells(self) -> pl.Series:
        """The values as a model takes them. With a censored one among them they are text, such as <0.02."""
        if self.signs is None:
            return self.values
        text = self.values.cast(pl.String)
        return (self.signs + text.fill_null("LOD")).fill_null(text).rename(self.values.name)


class CellReader:
    """Reads the columns of one file, batch by batch, and keeps what they show about how it is written."""

    def __init__(self, options: ReadOptions, learnt: Conventions, separator: str, notes: list[str]) -> None:
        self.options = options
        self.learnt = learnt
        self.separator = separator
        self.notes = notes
        self.blank = tuple(dict.fromkeys(word.strip() for word in (*learnt.blank, *options.blank)))
        self.decimal: str | None = None
        self.date_order: str | None = None
        self._blank_numbers = numbers.parse(pl.Series(self.blank, dtype=pl.String), ".").drop_nulls()
        self._cast = pl.DataFrame()
        self._settled: dict[str, pl.Series | None] = {}
        self._sample = pl.Series(dtype=pl.String)
        self._has_commas = False
        self._noted: set[str] = set()
        self._shown: dict[str, str | None] = {}

    def start(self, batch: pl.DataFrame) -> None:
        """Take the next batch, whose columns may then be read."""
        # One query casts every column at once, on all cores. Clean numbers need nothing more.
        self._cast = batch.select(pl.col(pl.String).cast(pl.Float64, strict=False))
        self._settled = {}
        head = batch.head(_SAMPLE_ROWS).select(pl.col(pl.String))
        if self._sample.is_empty() and head.width:
            self._sample = pl.concat(head.get_columns(), rechunk=True).drop_nulls()
            marked = self._sample.filter(self._sample.str.contains(",", literal=True))
            self._has_commas = bool(marked.len() and numbers.marks_shown(marked)[","])

    def read(
        self, cells: pl.Series, kind: Kind, unit: str | None = None, literal: Sequence[str] = ()
    ) -> Column:
        """Read a column as ``kind``. Its numbers may carry ``unit``; ``literal`` spellings are not blank."""
        if kind == "category":
            blanks = [word for word in words.BLANK_WORDS if word not in literal]
            written = cells if cells.dtype == pl.String else words.as_text(cells)
            distinct = written.unique().drop_nulls()
            tidy = words.without(self.text(distinct), blanks).str.replace(r"^(-?[0-9]+)\.0+$", "${1}")
            return Column(kind, written if tidy.equals(distinct) else written.replace(distinct, tidy))
        if kind == "date" and cells.dtype in (pl.Date, pl.Datetime):
            return Column(kind, cells.cast(pl.Datetime("us")))
        if kind == "number" and (plain := self.plain_numbers(cells)) is not None:
            return Column(kind, self._without_blank_numbers(plain))
        text = words.without_blank_values(self.text(cells))
        if kind == "number":
            return self._number_column(text, unit)
        values = self._dates(text) if kind == "date" else words.booleans(text)
        missed = (values.is_null() & text.is_not_null()).arg_true()
        return Column(kind, values, text.gather(missed).to_list(), missed.to_list())

    def _number_column(self, text: pl.Series, unit: str | None) -> Column:
        undetected = text.str.contains(UNDETECTED).fill_null(False)
        values = self._numbers(text.str.replace(SIGN, ""), unit)
        missed = (values.is_null() & text.is_not_null() & ~undetected).arg_true()
        values = self._without_blank_numbers(values)
        censored = undetected | (text.str.contains(SIGN).fill_null(False) & values.is_not_null())
        signs = None
        if censored.any():
            signs = text.str.contains("^[>≥]").replace_strict({True: ">", False: "<"}).set(~censored, None)
        return Column("number", values, text.gather(missed).to_list(), missed.to_list(), signs)

    def text(self, cells: pl.Series) -> pl.Series:
        """The cells as tidy text, null where empty or named by --blank."""
        text = words.as_text(cells)
        return words.without(text, self.blank) if self.blank else text

    def plain_numbers(self, cells: pl.Series) -> pl.Series | None:
        """The column's values, if each cell is blank or a finite number that can be read in only one way."""
        if cells.dtype.is_numeric():
            values = cells.cast(pl.Float64).fill_nan(None)
            return None if values.is_infinite().any() else values
        if cells.dtype != pl.String:
            return None
        if cells.name not in self._settled:
            self._settled[cells.name] = self._quick_numbers(cells)
        return self._settled[cells.name]

    def _quick_numbers(self, cells: pl.Series) -> pl.Series | None:
        values = numbers.finite(self._cast[cells.name])
        if words.only_blanks_lost(cells, values):
            commas = self._has_commas or "," in (self.options.decimal, self._learnt_decimal)
            doubtful = (commas or self.separator == ";") and cells.str.contains(numbers.TWO_WAY).any()
            return None if doubtful else values
        if self._has_commas and self.options.decimal != ".":
            swapped = numbers.with_decimal_commas(cells)
            if swapped is not None and words.only_blanks_lost(cells, swapped):
                self.decimal = ","
                return swapped
        return None

    @property
    def _learnt_decimal(self) -> str | None:
        return self.learnt.decimal if self.learnt.separator == self.separator else None

    def _without_blank_numbers(self, values: pl.Series) -> pl.Series:
        if self._blank_numbers.is_empty():
            return values
        return values.set(values.is_in(self._blank_numbers.to_list()).fill_null(False), None)

    def _numbers(self, cells: pl.Series, unit: str | None) -> pl.Series:
        text = numbers.tidy(cells)
        if unit := unit or numbers.unit_in_name(cells.name):
            bare = text.str.replace(unit, "", literal=True).str.strip_chars()
            text = bare.zip_with((numbers.units_of(text) == unit).fill_null(False), text)
        point, comma = numbers.parse(text, "."), numbers.parse(text, ",")
        votes = Counter({".": point.count(), ",": comma.count()})
        both = int((point.is_not_null() & comma.is_not_null()).sum())
        mark = self.options.decimal or numbers.clear_winner(votes - Counter({".": both, ",": both}))
        if (two_way := text.filter(point != comma)).len():
            mark = mark or self._decimal_elsewhere(two_way)
            grouped = two_way.filter(~two_way.str.contains(mark, literal=True))
            if grouped.len() and not self.options.decimal:
                self._note_reading(grouped, mark)
        if mark and text.str.contains(",", literal=True).any():
            self.decimal = mark
        values = comma.fill_null(point) if mark == "," else point.fill_null(comma)
        if values.count() == 0:  # A column of 1 and 0 may have been saved as TRUE and FALSE.
            return words.booleans(text).cast(pl.Float64)
        return values

    def _decimal_elsewhere(self, two_way: pl.Series) -> str:
        """The decimal mark for a column that does not show its own."""
        if "decimal" not in self._shown:
            self._shown["decimal"] = numbers.clear_winner(numbers.marks_shown(self._sample))
        commas = two_way.filter(two_way.str.contains(",", literal=True))
        cell = (commas if commas.len() else two_way)[0]
        # In a comma-separated file, a stray 1,5 in a remark is no reason to read 1.286 as 1286.
        if self.separator == "," and commas.is_empty() and self._learnt_decimal != ",":
            return "."
        if shown := self._shown["decimal"]:
            return shown
        mark = self._learnt_decimal or (None if commas.len() else ".")
        if mark is None:
            raise InputError(
                f"{cell!r} in the column {two_way.name!r} could be {cell.replace(',', '.')} or "
                f"{cell.replace(',', '')}. Give --decimal comma for the first, or --decimal point."
            )
        self._note_reading(two_way, mark)
        return mark

    def _note_reading(self, two_way: pl.Series, mark: str) -> None:
        if two_way.name not in self._noted:
            self._noted.add(two_way.name)
            value = numbers.parse(two_way.head(1), mark)[0]
            self.notes.append(
                f"Read {two_way[0]!r} in {two_way.name!r} as {value:g} (--decimal changes that)."
            )

    def _dates(self, text: pl.Series) -> pl.Series:
        distinct = text.drop_nulls().unique(maintain_order=True)
        order = self.options.date_order or numbers.clear_winner(dates.orders_shown(distinct))
        if order is None:
            two_way = distinct.filter(dates.parse(distinct, "dmy") != dates.parse(distinct, "mdy"))
            order = self._date_order_elsewhere(two_way) if two_way.len() else None
        self.date_order = order or self.date_order
        values = dates.parse(distinct, order or "dmy")
        if (serials := dates.from_serials(distinct)).count():
            self.notes.append(
                f"Read the numbers in {text.name!r} as a spreadsheet's dates (45292 is 2024-01-01)."
            )
            values = values.fill_null(serials)
        if distinct.is_empty():
            return text.cast(pl.Datetime("us"))
        return text.replace_strict(distinct, values, default=None)

    def _date_order_elsewhere(self, two_way: pl.Series) -> str:
        """The order of day and month for a column that does not show its own."""
        if "order" not in self._shown:
            self._shown["order"] = numbers.clear_winner(dates.orders_shown(self._sample))
        if shown := self._shown["order"]:
            return shown
        if (order := self.learnt.date_order) is None:
            raise InputError(
                f"The date {two_way[0]!r} in the column {two_way.name!r} could be day or month first. "
                "Give --date-order dmy or --date-order mdy."
            )
        self.notes.append(
            f"Read {two_way[0]!r} in {two_way.name!r} with the {'day' if order == 'dmy' else 'month'} first, "
            "as in learning (--date-order changes that)."
        )
        return order


def read_weights(cells: pl.Series, reader: CellReader) -> pl.Series:
    """A column that says how much each row counts."""
    weights = reader.read(cells, "number").values
    if (bad := (weights < 0).fill_null(True).arg_true()).len():
        raise InputError(
            f"The weight {cells.name!r} must be a number from 0, but is not in row {bad[0] + 1}."
        )
    return weights
