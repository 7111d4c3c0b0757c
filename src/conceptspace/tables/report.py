"""Telling the user how each column was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import polars as pl

from conceptspace.space.limits import MAX_CATEGORIES
from conceptspace.space.text import fold
from conceptspace.tables.cells import Column
from conceptspace.tables.options import Kind

Role: TypeAlias = Literal["used", "label", "id", "group", "ignored", "left out"]

_SHOWN = 5


@dataclass(frozen=True)
class ColumnReport:
    """How one column of the file was read."""

    name: str
    kind: Kind
    role: Role
    #: Why it was left out, as a clause such as "it counts the rows"; empty for the other roles.
    reason: str
    blanks: int
    #: How many cells were not understood, and so count as not measured.
    not_understood: int
    #: The first of those cells, as (row of data from 1, text).
    not_understood_cells: tuple[tuple[int, str], ...]
    #: The range, or the commonest values.
    summary: str


def report_column(column: Column, role: Role, reason: str = "") -> ColumnReport:
    """Describe a column that has been read."""
    strays = len(column.strays)
    cells = tuple(
        (at + 1, cell) for at, cell in zip(column.stray_positions[:100], column.strays, strict=False)
    )
    blanks = column.values.null_count() - strays
    summary = _summary(column.values.drop_nulls())
    return ColumnReport(column.values.name, column.kind, role, reason, blanks, strays, cells, summary)


def stray_note(column: Column, rows_before: int = 0) -> str:
    """A sentence that names the cells that were not understood."""
    first_rows: dict[str, int] = {}
    for position, cell in zip(column.stray_positions, column.strays, strict=True):
        first_rows.setdefault(cell, rows_before + position + 1)
    shown = listing([f"{_shorten(cell)!r} (row {row})" for cell, row in first_rows.items()])
    what = "yes or no" if column.kind == "boolean" else f"a {column.kind}"
    cells = "1 cell is" if len(column.strays) == 1 else f"{len(column.strays):,} cells are"
    return f"In {column.values.name!r}, {cells} not {what} and taken as not measured: {shown}."


def lookalike_notes(categories: pl.Series) -> list[str]:
    """Point out categories that differ only by a closing mark or the width of their letters."""
    distinct = categories.drop_nulls().unique(maintain_order=True)
    first: dict[str, str] = {}
    pairs = []
    for value in distinct if distinct.len() <= MAX_CATEGORIES else ():
        twin = first.setdefault(fold(value).rstrip(".,;"), value)
        if fold(twin) != fold(value):
            pairs.append(f"{_shorten(twin)!r} and {_shorten(value)!r}")
    return (
        [f"In {categories.name!r}, these look alike but are kept apart: {listing(pairs)}."] if pairs else []
    )


def listing(items: Sequence[str]) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(items[:_SHOWN]) + more


def _summary(values: pl.Series) -> str:
    if values.is_empty():
        return ""
    if values.dtype == pl.Float64:
        return f"{values.min():.6g} to {values.max():.6g}"  # type: ignore[str-bytes-safe]
    if values.dtype == pl.Datetime:
        return " to ".join(values.sort().gather([0, -1]).dt.to_string("%Y-%m-%d"))
    if values.dtype == pl.Boolean:
        return f"{values.sum():,} yes, {(~values).sum():,} no"
    counts = values.rename("value").value_counts().sort(["count", "value"], descending=[True, False])
    shown = ", ".join(f"{_shorten(str(value))} ({count:,})" for value, count in counts.head(3).rows())
    return shown + (f" and {counts.height - 3:,} more" if counts.height > 3 else "")


def _shorten(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
