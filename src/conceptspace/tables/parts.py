"""A table that is kept as several files, and reading each of them alike."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from conceptspace.errors import InputError
from conceptspace.tables.cells import CellReader, read_weights
from conceptspace.tables.layout import Grid
from conceptspace.tables.matching import match_columns, renamed, stacked
from conceptspace.tables.options import Conventions, Kind, ReadOptions
from conceptspace.tables.report import stray_note
from conceptspace.tables.rows import NO_ROWS, row_ids, rows_to_learn
from conceptspace.tables.source import open_table, plain_errors
from conceptspace.tables.words import as_text

#: ``.part`` is what Dask calls the files of a folder of CSV.
SUFFIXES = (".csv", ".tsv", ".parquet", ".parq", ".pq", ".part")
#: A glimpse is made of runs of rows, so that a column that counts the rows still shows it.
_RUN_ROWS = 25


class Part(NamedTuple):
    """One file of a table."""

    #: Absolute, since another process may read it.
    path: Path
    name: str
    number: int


def is_pattern(path: Path) -> bool:
    return bool(re.search(r"[*?[]", str(path))) and not path.exists()


def find_parts(source: Path) -> list[Part]:
    """The tables in a folder at any depth, the files that a pattern matches, or the one file.

    They are sorted by name, with 2 before 10. In a folder, names that start with . or _ are left out.
    """
    if source.is_dir():
        paths = [
            path
            for path in source.rglob("*")
            if path.suffix.lower() in SUFFIXES
            and path.is_file()
            and not any(name.startswith((".", "_")) for name in path.relative_to(source).parts)
        ]
    elif is_pattern(source):
        matches = map(Path, glob.glob(str(source), recursive=True))  # noqa: PTH207 (it may be absolute)
        paths = [path for path in matches if path.is_file() and not path.name.startswith("_")]
        if not paths:
            raise InputError(f"No file matches {source}.")
    else:
        paths = [source]
    return [Part(path.absolute(), str(path), at) for at, path in enumerate(sorted(paths, key=_natural))]


def _natural(path: Path) -> tuple[list[str | int], Path]:
    pieces = re.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path


@contextmanager
def reading(part: Part) -> Iterator[None]:
    """Name the part in any error. One without rows only ends the block, as other parts may have some."""
    try:
        with plain_errors(part.path):
            yield
    except InputError as error:
        if str(error) != NO_ROWS:
            raise InputError(
                str(error) if str(part.path) in str(error) else f"{part.name}: {error}"
            ) from None


def glimpse(part: Part, options: ReadOptions, wanted: Sequence[str], rows: int, cells: int) -> Grid | None:
    """Rows from the whole length of a part, as written, up to about so many ``rows`` and ``cells``.

    Each column's extremes are among them, so that no column seems empty or constant unless it is.
    """
    with reading(part):
        grid = open_table(part.path, options, wanted, [])
        frame = rows_to_learn(grid, [])
        runs = max(min(rows, cells // frame.width) // _RUN_ROWS, 1)
        if frame.height > runs * _RUN_ROWS:
            starts = np.linspace(0, frame.height - _RUN_ROWS, runs).astype(int)
            chosen = (starts[:, None] + np.arange(_RUN_ROWS)).ravel()
            frame = frame[np.union1d(chosen, _extremes(frame, chosen))]
        return replace(grid, batches=[frame])  # type: ignore[arg-type]
    return None


def _extremes(frame: pl.DataFrame, chosen: np.ndarray) -> np.ndarray:
    """The rows of the least and greatest cell of each column that hardly varies in the ``chosen`` rows."""
    flat = (as_text(cells) for cells in frame if as_text(cells.gather(chosen)).n_unique() <= 3)
    return np.array(
        [row for text in flat for row in (text.arg_min(), text.arg_max()) if row is not None], int
    )


def joined(glimpses: Sequence[tuple[Part, Grid]]) -> Grid:
    """The glimpses as one table, with the first one's columns."""
    if not glimpses:
        raise InputError(NO_ROWS)
    header, frames = glimpses[0][1].header, []
    for part, grid in glimpses:
        with reading(part):
            (frame,), found = grid.batches, match_columns(header.names, grid.header)
            frames.append(renamed(frame, found))
    separator = next((grid.separator for _, grid in glimpses if grid.separator), "")
    return Grid(header, iter([stacked(frames)]), separator)


class PartRows(NamedTuple):
    """A part as it was read for learning. Labels and groups are text, since no part shows them all."""

    ids: pl.Series
    features: pl.DataFrame
    labels: pl.Series | None
    groups: pl.Series | None
    weights: pl.Series | None
    notes: list[str]


@dataclass(frozen=True)
class PartReader:
    """What was settled about a table as a whole, by which each part is then read."""

    kinds: Mapping[str, Kind]
    conventions: Conventions
    options: ReadOptions
    label: str | None = None
    id_column: str | None = None
    group: str | None = None
    weight: str | None = None

    def read(self, part: Part) -> PartRows | None:
        """None for a part without rows."""
        notes: list[str] = []
        roles = [name for name in (self.label, self.id_column, self.group, self.weight) if name is not None]
        with reading(part):
            grid = open_table(part.path, self.options, [*self.kinds, *roles], notes)
            found = match_columns([*self.kinds, *roles], grid.header)
            frame = rows_to_learn(grid, notes)
            cells = renamed(frame, found)
            reader = CellReader(self.options, self.conventions, grid.separator, notes)
            reader.start(cells)

            def values(name: str, kind: Kind) -> pl.Series:
                unit, literal = self.conventions.units.get(name), self.conventions.literal.get(name, ())
                column = reader.read(cells[name], kind, unit, literal)
                if column.strays:
                    notes.append(stray_note(column))
                return column.cells

            return PartRows(
                row_ids(cells, self.id_column),
                pl.DataFrame([values(name, kind) for name, kind in self.kinds.items()]),
                None if self.label is None else values(self.label, "category"),
                None if self.group is None else reader.text(cells[self.group]),
                None if self.weight is None else read_weights(cells[self.weight], reader),
                notes,
            )
        return None
