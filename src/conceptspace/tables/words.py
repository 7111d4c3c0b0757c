"""The spellings of blanks and booleans, and the tidying of text cells."""

from collections.abc import Collection

import polars as pl

from conceptspace.space.text import fold

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV")

_MARKS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "?", "-", "--", "–", "—", ".")

#: Blank among categories, in exactly these letters: Na is sodium, and None is an answer.
BLANK_WORDS = _MARKS + _SPREADSHEET_ERRORS

#: Blank among numbers, dates and booleans, in any letter case.
BLANK_VALUES = (*{word.lower() for word in BLANK_WORDS}, "none", "nat", "n.a.", "missing")

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí"), True),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso"), False),
}


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as text without the spaces around them; null where there is none. A stored 7.0 is ``7``."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
        return pl.Series(
            cells.name, [cell if cell is None else str(cell) for cell in cells.to_list()], pl.String
        )
    text = cells.cast(pl.String).str.strip_chars(" \t\r\n\0\xa0\u200b\u202f\u3000\ufeff")
    return without(text, [""])


def without(text: pl.Series, blanks: Collection[str]) -> pl.Series:
    """Blank out the cells spelt exactly so."""
    found = text.is_in(list(blanks))
    return text.set(found.fill_null(False), None) if found.any() else text


def without_blank_values(text: pl.Series) -> pl.Series:
    """Blank out every spelling of a missing number, date or boolean."""
    return text.set(text.str.to_lowercase().is_in(BLANK_VALUES).fill_null(False), None)


def only_blanks_lost(cells: pl.Series, values: pl.Series) -> bool:
    """Whether every cell that gave no value is a spelling of a blank."""
    if values.null_count() == cells.null_count():
        return True
    lost = cells.filter(values.is_null())
    return not any(without_blank_values(part.unique()).count() for part in (lost.head(100), lost))


def merge_spellings(text: pl.Series) -> tuple[pl.Series, dict[str, str]]:
    """Give values that differ only by case or spaces their commonest spelling; also return the changes."""
    counts = text.drop_nulls().to_frame("value").group_by("value", maintain_order=True).len()
    commonest: dict[str, str] = {}
    changes = {}
    for value in counts.sort("len", descending=True, maintain_order=True)["value"]:
        if (kept := commonest.setdefault(fold(value), value)) != value:
            changes[value] = kept
    return (text.replace(changes) if changes else text), changes


def booleans(text: pl.Series) -> pl.Series:
    """Read yes and no in their usual spellings, 1 and 0 among them. Null for anything else."""
    spellings = _TRUTHS | {"1": True, "1.0": True, "0": False, "0.0": False}
    return text.str.to_lowercase().replace_strict(spellings, default=None, return_dtype=pl.Boolean)


def are_booleans(values: Collection[str]) -> bool:
    """Whether the distinct values of a column are yes and no. T and N, for tumour and normal, are not."""
    words = {value.lower() for value in values}
    letters = {word for word in words if len(word) == 1}
    return bool(words) and words <= _TRUTHS.keys() and (letters <= {"t", "f"} or letters <= {"y", "n"})
