"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import fastexcel
import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.limits import check_width
from conceptspace.space.text import find_name, fold
from conceptspace.tables.layout import HEAD_ROWS, Grid, Header, find_table
from conceptspace.tables.matching import match_columns, renamed, stacked
from conceptspace.tables.options import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, ReadOptions
from conceptspace.tables.report import listing
from conceptspace.tables.rows import without_empty_rows

#: With several sheets, this column holds each row's, so that it can be the label or the group.
SHEET_COLUMN = "sheet"


def open_workbook(path: Path, options: ReadOptions, wanted: Collection[str], notes: list[str]) -> Grid:
    """Read one sheet whole, or several as one table."""
    asked = (options.sheet,) if isinstance(options.sheet, str) else options.sheet or ()
    try:
        _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = {
            name: _read_sheet(book, name, text, options, wanted, notes)
            for name, text in _choose_sheets(book, asked, wanted).items()
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"{path} is a damaged workbook, is locked by a password, or is another kind of file."
        ) from error
    header, body = _joined(sheets, wanted)
    advice, others = "", [repr(name) for name in book.sheet_names if name not in sheets]
    if others and asked in ((), ("all",)):
        read = f"sheet{'s' * (len(sheets) > 1)} {listing([*map(repr, sheets)])}"
        advice = f"Read the {read}, and not {listing(others)} (--sheet chooses another, several or `all`)."
        notes.append(advice)
    if len(sheets) > 1 and SHEET_COLUMN not in header.names:
        advice += f" If each sheet is a concept, give --label {SHEET_COLUMN}."
    return Grid(replace(header, advice=advice.strip()), iter([without_empty_rows(body, notes)]))


def _read_sheet(
    book: fastexcel.ExcelReader,
    name: str,
    text: pl.DataFrame,
    options: ReadOptions,
    wanted: Collection[str],
    notes: list[str],
) -> tuple[Header, pl.DataFrame]:
    head = text.head(HEAD_ROWS + (options.header_row or 0)).fill_null("").rows()
    cells, start = find_table(head, options.header_row, wanted, notes)
    header, body = Header.of(cells), _with_exact_numbers(book, name, text[start:], start)
    body.columns = list(header.names)
    return header, body


def _joined(
    sheets: dict[str, tuple[Header, pl.DataFrame]], wanted: Collection[str]
) -> tuple[Header, pl.DataFrame]:
    """The sheets' rows, under the first one's columns."""
    (header, first), *rest = sheets.values()
    if not rest:
        return header, first
    frames = []
    for name, (own, body) in sheets.items():
        frame = renamed(
            without_empty_rows(body, []),
            match_columns(header.names, replace(own, advice=f"That is in the sheet {name!r}.")),
        )
        if SHEET_COLUMN in map(fold, wanted) and SHEET_COLUMN not in map(fold, header.names):
            frame = frame.with_columns(pl.lit(name).alias(SHEET_COLUMN))
        frames.append(frame)
    return replace(header, names=tuple(frames[0].columns)), stacked(frames)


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


def _choose_sheets(
    book: fastexcel.ExcelReader, asked: Sequence[str], wanted: Collection[str]
) -> dict[str, pl.DataFrame]:
    """The cells of the sheets asked for, or else of the best: visible, with the wanted names, and large."""
    names, numbered = book.sheet_names, {str(number): name for number, name in enumerate(book.sheet_names, 1)}
    every = list(asked) == ["all"] and "all" not in names
    if asked and not every:
        split = [part.strip() for text in asked for part in ([text] if text in names else text.split(","))]
        chosen = [
            name if name in names else numbered.get(name) or find_name(name, names, "sheet") for name in split
        ]
        return {name: _cells(book, name)[0] for name in chosen}
    keys, sheets, scores = {fold(name) for name in wanted}, {}, {}
    for name in names:
        sheets[name], visible = _cells(book, name)
        found = keys & _head_words(sheets[name])
        scores[name] = (visible, min(sheets[name].shape) > 1, len(found))
        if keys and not every and scores[name] == (True, True, len(keys)):
            break
    best = max(scores, key=lambda name: (*scores[name], sheets[name].height * sheets[name].width))
    if not every:
        return {best: sheets[best]}
    head = sheets[best].head(HEAD_ROWS).fill_null("").rows()
    columns = {fold(cell) for cell in find_table(head, None, wanted, [])[0] if cell}
    return {
        name: text
        for name, text in sheets.items()
        if name == best or (scores[name][0] and 2 * len(columns & _head_words(text)) > len(columns))
    }


def _cells(book: fastexcel.ExcelReader, name: str) -> tuple[pl.DataFrame, bool]:
    """A sheet as text, and whether it is visible."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    check_width(sheet.width)
    return sheet.to_polars(), sheet.visible == "visible"


def _head_words(text: pl.DataFrame) -> set[str]:
    return {fold(cell) for row in text.head(HEAD_ROWS).rows() for cell in row if cell}


def _with_exact_numbers(
    book: fastexcel.ExcelReader, sheet: str, text: pl.DataFrame, start: int
) -> pl.DataFrame:
    """Put back the stored numbers, which fastexcel rounds to nine decimals when it gives them as text."""
    if text.is_empty():
        return text
    # Left to guess the type of an empty column, fastexcel logs a warning.
    empty: Any = {at: "string" for at, cells in enumerate(text) if not cells.count()}
    typed = book.load_sheet(
        sheet, header_row=None, skip_rows=start, schema_sample_rows=None, dtypes=empty or None
    ).to_polars()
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
