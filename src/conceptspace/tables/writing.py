"""Writing results so that a crash loses nothing and users' text stays text."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from conceptspace._files import replacing
from conceptspace.errors import InputError

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL_CHARACTERS = 1_048_576, 16_384, 32_767

# Control characters, and the marks that reverse the direction of the text after them.
_UNSAFE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_FORMULA = r"^\s*[-+=@]"
_HARMLESS = r"^([-+]+|[-+][0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?%?)$"


def printable(text: str) -> str:
    """Put text on one line and spell out its control characters, so that a terminal only shows it.

    Rich markup is left alone: print the result as ``rich.text.Text``.
    """
    if text.isprintable():
        return text
    line = re.sub("[\t\n\r\u2028\u2029]+", " ", text)
    return re.sub(f"[{_UNSAFE}\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], line)


def beside(given: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    """The user's columns, then ours. One of theirs that has the name of one of ours gains ``input_``."""
    return given.rename(lambda name: f"input_{name}" if name in results.columns else name).hstack(results)


def check_format(path: Path) -> None:
    """Refuse a suffix that ``write_table`` does not know, before any long job starts."""
    if path.suffix.lower() not in _WRITERS:
        known = ", ".join(filter(None, _WRITERS))
        raise InputError(f"Cannot write {path}: the name must end in one of {known}.")


def write_table(batches: Iterable[pl.DataFrame], path: Path | None) -> None:
    """Write batches of like columns in the format of the path's suffix, or as CSV to standard output."""
    if path is None:
        sys.stdout.flush()
        _stream_delimited(map(_without_controls, batches), sys.stdout.buffer, ",")
        return
    check_format(path)
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](batches, scratch)


def _map_text(batch: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """Change every text cell and column name."""
    names = change(pl.Series(batch.columns, dtype=pl.String))
    texts = (pl.String, pl.Categorical, pl.Enum)
    columns = (change(cells.cast(pl.String)) if cells.dtype in texts else cells for cells in batch)
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def _without_controls(batch: pl.DataFrame) -> pl.DataFrame:
    return _map_text(batch, lambda text: text.str.replace_all(f"[{_UNSAFE}]", "\ufffd"))


def _defuse(text: pl.Series) -> pl.Series:
    """Put an apostrophe before what a spreadsheet would run. A signed number or a bare sign is safe."""
    risky = text.str.contains(_FORMULA)
    if not risky.any():
        return text
    return ("'" + text).zip_with((risky & ~text.str.contains(_HARMLESS)).fill_null(False), text)


def _stream_delimited(batches: Iterable[pl.DataFrame], file: IO[bytes], separator: str) -> None:
    for index, batch in enumerate(batches):
        # Python does the writing, so that a closed pipe or a full disk raises its usual error.
        text = _map_text(batch, _defuse).write_csv(separator=separator, include_header=index == 0)
        file.write(text.encode())
        file.flush()


def _write_delimited(batches: Iterable[pl.DataFrame], path: Path, separator: str) -> None:
    with path.open("wb") as file:
        _stream_delimited(batches, file, separator)


def _write_json_lines(batches: Iterable[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for batch in batches:
            file.write(batch.write_ndjson().encode())


def _write_parquet(batches: Iterable[pl.DataFrame], path: Path) -> None:
    """Polars cannot append to Parquet, so the batches wait on disk and are joined by a streaming query."""
    with tempfile.TemporaryDirectory(prefix=".parts", dir=path.parent) as folder:
        parts = []
        try:
            for index, batch in enumerate(batches):
                parts.append(Path(folder, f"{index}.parquet"))
                batch.write_parquet(parts[-1], compression="lz4")
            (pl.scan_parquet(parts, glob=False) if parts else pl.LazyFrame()).sink_parquet(path)
        except pl.exceptions.ComputeError as error:
            raise OSError(str(error)) from error


def _write_excel(batches: Iterable[pl.DataFrame], path: Path) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "constant_memory": True,
            "tmpdir": folder,
            "nan_inf_to_errors": True,
            "remove_timezone": True,
            "default_date_format": "yyyy-mm-dd hh:mm:ss",
        }
        try:
            with xlsxwriter.Workbook(path, settings) as book:
                sheet = book.add_worksheet()
                sheet.freeze_panes(1, 0)
                # Left to itself, write() turns some text into formulas and links.
                sheet.add_write_handler(str, type(sheet).write_string)
                row = 0
                for batch in batches:
                    if row == 0:
                        sheet.write_row(0, 0, batch.columns, book.add_format({"bold": True}))
                        for at, column in enumerate(batch.head(200)):
                            longest = max(len(str(cell)) for cell in (column.name, *column))
                            sheet.set_column(at, at, min(longest + 2, 120))
                        row = 1
                    _check_fits_excel(batch, row)
                    for cells in batch.fill_nan(None).iter_rows():
                        sheet.write_row(row, 0, cells)
                        row += 1
        except xlsxwriter.exceptions.XlsxFileError as error:
            raise OSError(str(error)) from error


def _check_fits_excel(batch: pl.DataFrame, rows_before: int) -> None:
    too_long = any(
        (cells.str.len_chars() > EXCEL_CELL_CHARACTERS).any() for cells in batch if cells.dtype == pl.String
    )
    if too_long or rows_before + batch.height > EXCEL_ROWS or batch.width > EXCEL_COLUMNS:
        raise InputError(
            f"An Excel sheet holds at most {EXCEL_ROWS:,} rows, {EXCEL_COLUMNS:,} columns and "
            f"{EXCEL_CELL_CHARACTERS:,} characters in a cell. Write CSV or Parquet instead."
        )


_WRITERS: dict[str, Callable[[Iterable[pl.DataFrame], Path], None]] = {
    **dict.fromkeys((".csv", ""), partial(_write_delimited, separator=",")),
    **dict.fromkeys((".tsv", ".txt"), partial(_write_delimited, separator="\t")),
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
    **dict.fromkeys((".jsonl", ".ndjson"), _write_json_lines),
}
