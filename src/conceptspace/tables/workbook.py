"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import IO

import fastexcel
import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.limits import check_width
from conceptspace.space.text import find_name, fold
from conceptspace.tables.layout import HEAD_ROWS, Grid, Header, find_table
from conceptspace.tables.options import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, ReadOptions
from conceptspace.tables.rows import without_empty_rows


def open_workbook(path: Path, options: ReadOptions, wanted: Collection[str], notes: list[str]) -> Grid:
    """Read one sheet whole."""
    try:
        _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheet, text = _choose_sheet(book, options.sheet, wanted)
        if len(book.sheet_names) > 1 and options.sheet is None:
            notes.append(
                f"Read the sheet {sheet!r}, one of {len(book.sheet_names)} (--sheet chooses another)."
            )
        head = text.head(HEAD_ROWS + (options.header_row or 0)).fill_null("").rows()
        cells, start = find_table(head, options.header_row, wanted, notes)
        body = _with_exact_numbers(book, sheet, text[start:], start)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"{path} is a damaged workbook, is locked by a password, or is another kind of file."
        ) from error
    header = Header.of(cells)
    body.columns = list(header.names)
    return Grid(header, iter([without_empty_rows(body, notes)]))


def _check_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path} unpacks to more than the limit of {MAX_WORKBOOK_BYTES / 1e6:,.0f} MB. "
                "Save the sheet as CSV."
            )
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    _check_extent(sheet)


def _check_extent(sheet: IO[bytes]) -> None:
    """fastexcel holds the whole rectangle of cells, so one stray far-off cell would exhaust the memory."""
    chunk = sheet.read(1 << 16)
    declared = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"', chunk)
    if declared is None or _column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
        return
    rows = columns = 0
    while chunk:  # The declared extent also counts cells that only have a format.
        for letters, row in re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>', chunk):
            rows, columns = max(rows, int(row)), max(columns, _column_number(letters))
        if rows * columns > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet spans {rows:,} rows and {columns:,} columns, and the limit is {MAX_SHEET_CELLS:,} "
                "cells. Delete any stray cells far from the table, or save the sheet as CSV."
            )
        more = sheet.read(1 << 20)
        chunk = more and chunk[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(
    book: fastexcel.ExcelReader, asked: str | None, wanted: Collection[str]
) -> tuple[str, pl.DataFrame]:
    """The sheet asked for, or else the first visible one that is a table and has the most wanted names."""
    names = book.sheet_names
    if asked is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1) if asked not in names}
        names = [numbered.get(asked) or find_name(asked, names, "sheet")]
    keys = {fold(name) for name in wanted}
    best, best_score = ("", pl.DataFrame()), (False, False, -1)
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        check_width(sheet.width)
        text = sheet.to_polars()
        found = keys.intersection(fold(cell) for row in text.head(HEAD_ROWS).rows() for cell in row if cell)
        score = (sheet.visible == "visible", min(text.shape) > 1, len(found))
        if score > best_score:
            best, best_score = (name, text), score
        if score == (True, True, len(keys)):
            break
    return best


def _with_exact_numbers(
    book: fastexcel.ExcelReader, sheet: str, text: pl.DataFrame, start: int
) -> pl.DataFrame:
    """Put back the stored numbers, which fastexcel rounds to nine decimals when it gives them as text."""
    if text.is_empty():
        return text
    typed = book.load_sheet(sheet, header_row=None, skip_rows=start, schema_sample_rows=None).to_polars()
    columns = [exact if exact.dtype.is_numeric() else cells for exact, cells in zip(typed, text, strict=True)]
    mixed = [
        at
        for at, cells in enumerate(columns)
        if cells.dtype == pl.String and cells.cast(pl.Float64, strict=False).count()
    ]
    if mixed:
        stored = book.load_sheet(sheet, header_row=None, skip_rows=start, dtypes="float").to_polars()
        for at in mixed:
            rounded = (columns[at].cast(pl.Float64, strict=False) != stored[:, at]).fill_null(False)
            columns[at] = stored[:, at].cast(pl.String).zip_with(rounded, columns[at])
    return pl.DataFrame({str(at): cells for at, cells in enumerate(columns)})
