"""Deciding in learning whether a column holds numbers, dates, booleans or categories."""

import re

import numpy as np
import polars as pl

from conceptspace.space.censoring import SIGN, UNDETECTED
from conceptspace.space.ids import named_as_id
from conceptspace.tables import dates, numbers, words
from conceptspace.tables.cells import CellReader
from conceptspace.tables.options import Kind

#: What is written in place of a measurement. These cells do not make a column text.
_NOT_MEASURED = r"(?i)^(n\.? ?d\.?|n\.?m\.?|b\.?d\.?l?\.?|<? ?lo[dq]|trace|unknown|error|[-+]?inf(inity)?)$"
_CODE = r"^(0[0-9]+|[0-9]{16,})$"
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|day|datetime|timestamp)($|[\W_])")

_SAMPLE_ROWS = 5_000


def choose_kind(cells: pl.Series, reader: CellReader) -> tuple[Kind, str | None]:
    """Return the kind of a column, and the unit typed beside its numbers."""
    if cells.dtype in (pl.Date, pl.Datetime):
        return "date", None
    if named_as_id(cells.name) and not _sample(words.as_text(cells)).str.contains(r"[.,][0-9]*[1-9]").any():
        return "category", None
    if _DATE_NAME.search(cells.name):
        text = _filled_sample(cells, reader)
        if 0 < text.len() == dates.from_serials(text).count():
            return "date", None
    if cells.dtype.is_numeric():
        return "number", None
    if (plain := reader.plain_numbers(cells)) is not None and plain.count():
        whole = not np.any(plain.to_numpy() % 1 > 0)
        return ("category" if whole and _are_codes(_sample(cells)) else "number"), None
    text = _filled_sample(cells, reader)
    if text.is_empty():
        return "category", None
    measured = text.filter(~text.str.contains(f"{_NOT_MEASURED}|{UNDETECTED}"))
    if words.are_booleans(text.unique().to_list()) and not words.as_text(cells).is_in(["none", "None"]).any():
        return "boolean", None
    if not measured.str.contains(r"\d").any() or _are_codes(text):
        return "category", None
    bounded = measured.str.contains(SIGN)
    tidy = numbers.tidy(measured.str.replace(SIGN, ""))
    units = numbers.units_of(tidy)
    unit = units.drop_nulls().mode().sort()[0] if 2 * units.count() > tidy.len() else None
    is_number = numbers.parse(tidy, ".").is_not_null() | numbers.parse(tidy, ",").is_not_null()
    if unit is not None:
        if units.drop_nulls().n_unique() > 1 and (units != unit).sum() > 0.1 * tidy.len():
            return "category", None
        is_number |= (units == unit).fill_null(False)
    if _mostly_numbers(
        tidy.filter(is_number & ~bounded), tidy.filter(~is_number), int((is_number & bounded).sum())
    ):
        return "number", unit
    shaped = measured.filter(dates.could_be_dates(measured))
    if shaped.len() >= 0.8 * measured.len():
        understood = max(dates.parse(shaped, order).count() for order in ("dmy", "mdy"))
        if understood >= 0.8 * measured.len():
            return "date", None
    return "category", None


def literal_blanks(cells: pl.Series, na_is_blank: bool) -> tuple[str, ...]:
    """The spellings of a blank that are values here: NA among two-letter codes, and - beside +.

    ``na_is_blank`` says that the file also has NA among its numbers.
    """
    values = words.as_text(cells.unique()).drop_nulls()
    found = []
    if "NA" in values and not na_is_blank and values.len() > 1 and values.str.contains("^[A-Z]{2,4}$").all():
        found += ["NA"] if (values.str.len_chars() == 2).sum() > max(1, values.len() // 2) else []
    if values.str.contains(r"^\++$").any():
        found += [sign for sign in ("-", "--", "–") if sign in values]
    return tuple(found)


def _sample(text: pl.Series) -> pl.Series:
    """Filled cells from the whole length of a column."""
    text = text.drop_nulls()
    return text.gather_every(text.len() // _SAMPLE_ROWS + 1)


def _filled_sample(cells: pl.Series, reader: CellReader) -> pl.Series:
    """The same as tidy text without any spelling of a blank, however few such cells there are."""
    text = words.without_blank_values(reader.text(_sample(cells)))
    return _sample(text if text.count() else words.without_blank_values(reader.text(cells)))


def _are_codes(text: pl.Series) -> bool:
    """Digits with leading zeros, or too many of them for a float, name things and do not measure them."""
    return bool(text.str.contains(_CODE).any()) and not text.str.contains(r"[0-9][.,][0-9]").any()


def _mostly_numbers(figures: pl.Series, others: pl.Series, n_bounds: int) -> bool:
    if figures.is_empty():
        return False
    steps = figures.n_unique() <= 5 and figures.str.contains("^[0-9]+$").all()
    if steps and others.len() + n_bounds >= max(3, 0.03 * figures.len()):  # A scale such as 0, 1, 2, 3+.
        return False
    count = figures.len() + n_bounds
    return others.len() <= count / 4 or (others.len() < count and others.n_unique() <= 3)
