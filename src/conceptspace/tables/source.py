"""Opening a table of any format."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from conceptspace.errors import InputError
from conceptspace.tables.delimited import open_delimited
from conceptspace.tables.layout import Grid, Header
from conceptspace.tables.options import ReadOptions

BATCH_CELLS = 1_000_000

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_table(path: Path, options: ReadOptions, wanted: Collection[str], notes: list[str]) -> Grid:
    """Open a file by what it holds, whatever its suffix. ``wanted`` helps to find the sheet and header."""
    if not path.is_file():
        problem = "is not an ordinary file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PAR1" or path.suffix.lower() == ".parquet":
        scan = pl.scan_parquet(path.absolute(), glob=False)
        header = Header.of(scan.collect_schema().names())
        return Grid(header, _parquet_batches(scan, header))
    if signature in _WORKBOOK_SIGNATURES:
        from conceptspace.tables.workbook import open_workbook

        return open_workbook(path, options, wanted, notes)
    return open_delimited(path, options, wanted, notes)


def _parquet_batches(scan: pl.LazyFrame, header: Header) -> Iterator[pl.DataFrame]:
    """Many small queries, because one streaming query would read far ahead of a slow consumer."""
    size = max(BATCH_CELLS // max(len(header.names), 1), 1)
    # A query decodes whole pages, so a wide table's short batches are fetched several at a time.
    fetched = size * min(max(20_000 // size, 1), 32)
    for start in range(0, scan.select(pl.len()).collect().item(), fetched):
        rows = scan.slice(start, fetched).collect()
        rows.columns = list(header.names)
        yield from rows.iter_slices(size)


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn the failures of reading a file into errors for the user."""
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"Cannot read {path}: {cause}.") from error
