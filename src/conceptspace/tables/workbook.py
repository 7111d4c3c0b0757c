"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection
from pathlib import Path

import fastexcel
import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.text import find_name, fold
from conceptspace.tables.layout import HEAD_ROWS, Grid, Header, find_table
from conceptspace.tables.options import MAX_WORKBOOK_BYTES, ReadOptions, check_width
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
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is a damaged workbook, is locked by a password, or is another kind of file."
        ) from error
    header = Header.of(cells)
    body.columns = list(header.names)
    return Grid(header, iter([without_empty_rows(body, notes)]))


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path} unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_WORKBOOK_BYTES / 1e6:,.0f} MB. "
                "Save the sheet as CSV."
            )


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
