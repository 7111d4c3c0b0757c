"""Which rows of a table are data, and what they are called."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.text import fold
from conceptspace.tables.layout import Grid
from conceptspace.tables.words import as_text

NO_ROWS = "The table has column names but no rows."

_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|mean|average")
_FOOTNOTE = re.compile(r"^[#*`]|\w: |(\S+ ){3}")


def row_ids(frame: pl.DataFrame, id_column: str | None, rows_before: int = 0) -> pl.Series:
    """The id column as text, or the rows' numbers."""
    if id_column is not None:
        return as_text(frame[id_column])
    return pl.int_range(rows_before + 1, rows_before + frame.height + 1, eager=True).rename("row")


def rows_to_learn(grid: Grid, notes: list[str]) -> pl.DataFrame:
    """The whole table without empty rows, repeats of the header, footnotes and totals."""
    batches = [without_empty_rows(batch, notes) for batch in grid.batches]
    if not any(batch.height for batch in batches):
        raise InputError(NO_ROWS)
    frame = pl.concat(batches)
    repeats = _header_repeats(frame, grid.header.unnamed)
    if 0 < repeats.sum() < frame.height:
        notes.append(f"Skipped {_rows(int(repeats.sum()))} where the column names come again.")
        frame = frame.filter(~repeats)
    height = frame.height
    while frame.height > max(1, height - 20) and _is_footnote(frame.row(-1)):
        frame = frame.head(-1)
    if frame.height < height:
        notes.append(f"Skipped {_rows(height - frame.height)} of remarks below the table.")
    if ends_with_total(frame):
        notes.append("Skipped the last row, which sums up the others.")
        frame = frame.head(-1)
    return frame


def without_empty_rows(frame: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Skip every row that has nothing in any cell."""
    empty = _empty(frame)
    if not empty.any():
        return frame
    notes.append(f"Skipped {_rows(int(empty.sum()))} with nothing in any cell.")
    return frame.filter(~empty)


def without_padding(batches: Iterable[pl.DataFrame], notes: list[str]) -> Iterator[pl.DataFrame]:
    """Skip the rows of bare separators that spreadsheets leave below a table.

    Those inside it, or with no table above them, are cases with nothing measured.
    """
    waiting, started = 0, False
    for batch in batches:
        filled = (~_empty(batch)).arg_true()
        end = filled[-1] + 1 if filled.len() else 0 if started else batch.height
        if end < batch.height:
            notes.append("Skipped the empty rows below the table.")
        if end:
            yield pl.concat([batch.clear(waiting), batch[:end]]) if waiting else batch[:end]
            waiting, started = 0, True
        waiting += batch.height - end


def ends_with_total(frame: pl.DataFrame) -> bool:
    """Whether the last row starts with a word such as Total that its column has nowhere else."""
    for cells in frame if frame.height > 2 else ():
        if (last := cells[-1]) is not None:
            is_word = isinstance(last, str) and _TOTAL.fullmatch(fold(last).rstrip(":"))
            return bool(is_word) and (cells == last).sum() == 1
    return False


def _empty(frame: pl.DataFrame) -> pl.Series:
    empty = pl.repeat(True, frame.height, eager=True)
    for cells in frame:
        empty &= cells.str.strip_chars().fill_null("") == "" if cells.dtype == pl.String else cells.is_null()
        if not empty.any():
            break
    return empty


def _header_repeats(frame: pl.DataFrame, unnamed: frozenset[str]) -> pl.Series:
    """Files joined end to end keep their headers."""
    named = [cells for cells in frame if cells.name not in unnamed]
    repeats = pl.repeat(len(named) > 1, frame.height, eager=True)
    for cells in named:
        repeats &= cells.dtype == pl.String and cells.str.strip_chars().eq_missing(cells.name)
        if not repeats.any():
            break
    return repeats


def _is_footnote(row: tuple[object, ...]) -> bool:
    filled = [cell for cell in row if cell is not None]
    return len(row) > 1 and len(filled) == 1 and isinstance(row[0], str) and bool(_FOOTNOTE.search(row[0]))


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
