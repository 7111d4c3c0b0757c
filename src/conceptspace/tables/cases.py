"""Reading a table to classify, in batches, by the kinds that a model learnt."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.tables.cells import CellReader, Column
from conceptspace.tables.labels import tidy_labels
from conceptspace.tables.matching import match_columns, renamed
from conceptspace.tables.options import Conventions, Kind, ReadOptions
from conceptspace.tables.report import stray_note
from conceptspace.tables.rows import NO_ROWS, ends_with_total, row_ids, without_empty_rows, without_padding
from conceptspace.tables.source import open_table, plain_errors


@dataclass(frozen=True)
class Cases:
    """Consecutive rows of a table."""

    #: The id column as text, or ``row`` counting from 1 through the whole file.
    ids: pl.Series
    #: The model's columns, under its names and in its order.
    features: pl.DataFrame
    #: Int64 if every label in the batch is an integer, and text otherwise.
    labels: pl.Series | None
    #: What no earlier batch has said.
    notes: tuple[str, ...]
    #: The columns that were asked for as they are written.
    copied: pl.DataFrame | None = None
    #: Where each row speaks for a case whose parts voted, the scores (rows, concepts) of those votes.
    votes: Floats | None = None
    #: Where each row was measured from a file of its own, those files.
    files: Sequence[Path] = ()


def read_cases(
    path: str | os.PathLike[str],
    kinds: Mapping[str, Kind],
    *,
    id_column: str | None = None,
    label: str | None = None,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    conventions: Conventions | None = None,
    copy: Sequence[str] = (),
) -> Iterator[Cases]:
    """Yield a table's rows in order, in at least one batch. Memory does not grow with CSV or Parquet files.

    ``kinds`` and ``conventions`` are those of the ``Examples`` that the model learnt from.
    """
    notes: list[str] = []
    said: set[str] = set()
    learnt = conventions or Conventions()
    wanted = [*kinds, *(name for name in (id_column, label, *copy) if name is not None)]
    with plain_errors(Path(path)):
        grid = open_table(Path(path), options, wanted, notes)
        advice = f"{grid.header.advice} If a column was not measured, add it with empty cells."
        found = match_columns(kinds, replace(grid.header, advice=advice.strip()))
        for name in wanted[len(kinds) :]:
            found |= match_columns([name], grid.header)
        grid.header.check_distinct(set(found.values()))
        reader = CellReader(options, learnt, grid.separator, notes)
        batches = grid.batches
        if grid.separator and id_column is None:
            batches = without_padding(batches, notes)
        elif grid.separator:
            batches = (without_empty_rows(batch, notes) for batch in batches)
        rows = 0
        for batch in batches:
            if batch.is_empty():
                continue
            ids = row_ids(batch, None if id_column is None else found[id_column], rows)
            if ends_with_total(batch):
                notes.append(f"Row {rows + batch.height} seems to sum up the others, but was read as a case.")
            cells = renamed(batch, found)
            reader.start(cells)
            features = []
            for name, kind in kinds.items():
                column = reader.read(cells[name], kind, learnt.units.get(name), learnt.literal.get(name, ()))
                if column.strays:
                    if rows == 0:
                        _check_kind(column)
                    notes.append(stray_note(column, rows))
                features.append(column.cells)
            labels = None
            if label is not None:
                text = reader.read(cells[label], "category", literal=learnt.literal.get(label, ())).values
                labels = tidy_labels(text, notes)
            fresh = tuple(note for note in dict.fromkeys(notes) if note not in said)
            said.update(fresh)
            notes.clear()
            rows += batch.height
            copied = batch[list(dict.fromkeys(found[name] for name in copy))] if copy else None
            yield Cases(ids, pl.DataFrame(features), labels, fresh, copied)
    if rows == 0:
        raise InputError(NO_ROWS)


def _check_kind(column: Column) -> None:
    """Refuse a column that plainly holds something else than it did in learning."""
    if len(column.strays) > 4 * column.values.count() and len(set(column.strays)) >= 3:
        what = "yes or no" if column.kind == "boolean" else f"{column.kind}s"
        raise InputError(
            f"The model learnt {column.values.name!r} as {what}, but here it holds {column.strays[0]!r} "
            f"(row {column.stray_positions[0] + 1}) and the like."
        )
