"""CSV and its relatives, as batches of text cells."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.limits import check_width
from conceptspace.tables.encoding import choose_encoding, open_text
from conceptspace.tables.layout import HEAD_ROWS, Grid, Header, find_table
from conceptspace.tables.options import MAX_LINE_CHARACTERS, ReadOptions

BLOCK_CHARACTERS = 4_000_000

# A decimal comma makes commas as regular as the true separator, so the comma comes last.
_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"|["\']')


def open_delimited(path: Path, options: ReadOptions, wanted: Collection[str], notes: list[str]) -> Grid:
    """Open a text table. Notes about later rows are added as the batches are read."""
    encoding = options.encoding or choose_encoding(path, notes)
    with open_text(path, encoding) as stream:
        lines = list(islice(_lines(stream), HEAD_ROWS + (options.header_row or 0)))
        hint = re.fullmatch(r'"?sep=([\t -~])"?\s*', lines[0]) if lines else None
        separator = options.separator or (hint[1] if hint else _sniff(lines))
        if hint:
            lines[0] = "\n"
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        head, ends = [], [0]
        with suppress(csv.Error):  # The same row fails again, with its line number, among the batches.
            for row in reader:
                check_width(len(row))
                head.append(row)
                ends.append(reader.line_num)
    cells, start = find_table(head, options.header_row, wanted, notes)
    if separator != "," and _has_row_names(len(cells), head[start:]):
        notes.append("Every row has one cell more than the header, so the first was taken as the row's name.")
        cells = ["", *cells]
    header = Header.of(cells)
    return Grid(header, _batches(path, encoding, separator, header.names, ends[start], notes), separator)


def _lines(stream: TextIO) -> Iterator[str]:
    for line in iter(partial(stream.readline, MAX_LINE_CHARACTERS + 1), ""):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"A line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
        yield line


def _sniff(lines: list[str]) -> str:
    """Ask the standard library about ten lines at a time, moving down past any title."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    plain = [line for line in _QUOTED.sub("x", "".join(lines)).split("\n") if line.strip()]
    plain = [line for line in plain if not line.startswith("#")] or plain
    for start in range(len(plain)):
        if any(separator in plain[start] for separator in _SEPARATORS):
            with suppress(csv.Error):
                return sniffer.sniff("\n".join(plain[start : start + 10]), _SEPARATORS).delimiter
    return ","


def _has_row_names(width: int, rows: list[list[str]]) -> bool:
    """R's ``write.table`` gives the column of row names no cell in the header."""
    rows = [row for row in rows if row]
    if any(len(row) != width + 1 for row in rows):
        return False
    return any(row[-1].strip() for row in rows) and len({row[0] for row in rows}) == len(rows)


def _batches(
    path: Path, encoding: str, separator: str, names: tuple[str, ...], line: int, notes: list[str]
) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(names, pl.String)
    with open_text(path, encoding) as stream:
        rest = _lines(stream)
        for _ in range(line):
            next(rest)
        while block := stream.read(BLOCK_CHARACTERS):
            block += next(rest, "")
            count = block.count("\n") + (not block.endswith("\n"))
            frame = _regular_rows(block.encode(), separator, schema)
            if frame is None:
                lines = chain(StringIO(block), rest)
                rows, count = _irregular_rows(lines, count, line, separator, len(names), notes)
                frame = pl.DataFrame(rows, schema=schema, orient="row")
            line += count
            yield frame


def _regular_rows(block: bytes, separator: str, schema: dict[str, type[pl.String]]) -> pl.DataFrame | None:
    """Parse a block with Polars, or return None if it has ragged rows, empty lines or loose quotes."""
    quoted = b'"' in block
    if quoted and (block.count(b'"') % 2 or any(f'{edge} "'.encode() in block for edge in (separator, " "))):
        return None
    if separator == " ":  # Columns are aligned with runs of spaces.
        return None
    try:
        frame = pl.read_csv(block, has_header=False, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    if frame[:, -1].has_nulls():  # Polars pads a short row without a word.
        separators = block.count(separator.encode())
        if quoted:
            separators -= sum(frame.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
        if separators != frame.height * (frame.width - 1):
            return None
    return frame


def _irregular_rows(
    lines: Iterable[str], count: int, before: int, separator: str, width: int, notes: list[str]
) -> tuple[list[list[str | None]], int]:
    """Parse ``count`` lines, and more if a quoted cell runs on. Return the rows and the lines taken."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str | None]] = []
    short = []
    while reader.line_num < count:
        line = before + reader.line_num + 1
        try:
            row = next(reader)
        except csv.Error as error:
            raise InputError(
                f"The row at line {line} has a quotation mark that is not closed or is out of place, "
                f"or a cell that is too long ({error})."
            ) from error
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"Line {line} has {len(row)} cells, but the header has {width}. Put quotation marks around "
                f"cells that contain {separator!r}, or give --separator or --header-row."
            )
        if width > 1 and len(row) < 2 and not "".join(row).strip("` \t\x1a"):
            continue
        if len(row) < width and any(row):
            short.append(line)
        rows.append([cell or None for cell in row[:width]] + [None] * (width - len(row)))
    if short:
        others = f" and {len(short) - 1:,} more have" if len(short) > 1 else " has"
        notes.append(
            f"Line {short[0]}{others} fewer cells than the header; the last columns are blank there."
        )
    return rows, reader.line_num
