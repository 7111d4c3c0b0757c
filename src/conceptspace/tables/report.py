"""Telling the user how each column was read."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from conceptspace.space.limits import MAX_CATEGORIES
from conceptspace.space.text import fold
from conceptspace.tables.cells import Column
from conceptspace.tables.options import Kind

Role: TypeAlias = Literal["used", "label", "id", "group", "weight", "ignored", "left out"]

_SHOWN = 5
_LEAST_TO_JUDGE = 20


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
    blanks = column.cells.null_count() - strays
    summary = _summary(column.values.drop_nulls())
    if column.signs is not None:
        summary += f"; {column.signs.count():,} only as a bound"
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


def misspelling_notes(labels: pl.Series) -> list[str]:
    """Point out a label of one or two rows that is spelt almost as a common one is."""
    counts = dict(labels.drop_nulls().rename("label").value_counts().sort("label").iter_rows())
    common, pairs = [label for label, count in counts.items() if count >= 5], []
    for label in [label for label, count in counts.items() if count <= 2][:200]:
        # Labels such as "plot 11" and "plot 12" are meant to be alike.
        twins = [twin for twin in common if re.findall(r"\d", twin) == re.findall(r"\d", label)]
        for twin in difflib.get_close_matches(label, twins, 1, 0.85):
            if fold(twin).rstrip(".,;") != fold(label).rstrip(".,;"):
                pairs.append(f"{_shorten(label)!r} for {_shorten(twin)!r}")
    return [f"These labels may be misspelt, but are kept apart: {listing(pairs)}."] if pairs else []


def wild_value_notes(features: pl.DataFrame) -> list[str]:
    """Point out a lone number that lies far beyond the others of its column, as a slipped point does."""
    numbers = features.select(pl.col(pl.Float64))
    if numbers.height < _LEAST_TO_JUDGE or not numbers.width:
        return []
    values, found = numbers.to_numpy(), []
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    sample = values[:: len(values) // 200 + 1]
    # Most columns can be cleared by a sample, without their second least and greatest.
    with np.errstate(invalid="ignore", over="ignore"):
        middle = ((sample > lows + (highs - lows) / 10) & (sample < highs - (highs - lows) / 10)).any(axis=0)
    for at in np.flatnonzero(~middle).tolist():
        ordered = np.sort(values[~np.isnan(values[:, at]), at]).tolist()
        for wild, rest in ((ordered[-1], ordered[:-1]), (ordered[0], ordered[1:])) if ordered else ():
            varied = len(set(rest[:: len(rest) // 200 + 1])) >= _LEAST_TO_JUDGE / 2
            if varied and max(wild - rest[-1], rest[0] - wild) > 10 * (rest[-1] - rest[0]):
                found.append(
                    f"{wild:g} in {numbers.columns[at]!r} (the rest are {rest[0]:g} to {rest[-1]:g})"
                )
    return [f"These were used, but may be typing errors: {listing(found)}."] if found else []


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
