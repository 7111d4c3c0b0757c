"""Finding the series in a table that has a row per reading, or a row per series."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.errors import InputError


class TableSeries(NamedTuple):
    """Series in the order of their first rows."""

    #: A row per series: its id, its label and whatever else does not change within it.
    details: pl.DataFrame
    #: Each is (channels, samples).
    readings: list[Floats]
    channels: list[str]
    #: Samples per unit of the time column; per second if it holds dates.
    rate: float


def wide_series(table: pl.DataFrame, samples: Sequence[str]) -> TableSeries:
    """A row per series, with its readings in the columns ``samples``."""
    _require_numbers(table, samples)
    return TableSeries(table.drop(samples), list(table.select(samples).to_numpy().astype(float)), [""], 1.0)


def long_series(
    table: pl.DataFrame, id_column: str, time: str | None, channels: Sequence[str]
) -> TableSeries:
    """A row per reading. Without ``time`` the rows are in order, and evenly spaced."""
    _require_numbers(table, channels)
    for name in filter(None, [id_column, time]):
        require(not table[name].null_count(), f"Some rows have no {name!r}.")
    if time is not None and table[time].dtype.is_temporal():
        table = table.with_columns(pl.col(time).dt.epoch("us") / 1e6)
    groups = table.partition_by(id_column, maintain_order=True)
    steady = [
        name for name in table.columns if name not in (time, *channels) and is_steady(table, id_column, name)
    ]
    details = table.select(steady).unique(id_column, keep="first", maintain_order=True)
    if time is None:
        return TableSeries(details, [g.select(channels).to_numpy().T for g in groups], list(channels), 1.0)
    _require_numbers(table, [time])
    groups = [group.sort(time) for group in groups]
    gaps = np.concatenate([np.diff(group[time].to_numpy()) for group in groups])
    require(
        len(gaps) and gaps.min() > 0, f"Each series needs several rows, with a different {time!r} in each."
    )
    step = float(np.median(gaps))
    require(
        gaps.sum() / step < 20 * table.height,
        f"The series have very long gaps in {time!r}. Split them there.",
    )
    return TableSeries(details, [_evenly(g, time, channels, step) for g in groups], list(channels), 1 / step)


def is_steady(table: pl.DataFrame, id_column: str, name: str) -> bool:
    """Whether a column has one value in each series."""
    return name == id_column or table.select(id_column, name).n_unique() == table[id_column].n_unique()


def _evenly(group: pl.DataFrame, time: str, channels: Sequence[str], step: float) -> Floats:
    times = group[time].to_numpy()
    even = np.linspace(times[0], times[-1], round((times[-1] - times[0]) / step) + 1)
    return np.array([np.interp(even, times, group[name].cast(pl.Float64).to_numpy()) for name in channels])


def _require_numbers(table: pl.DataFrame, names: Sequence[str]) -> None:
    require(names, "The table has no column of readings.")
    for name in names:
        if not table[name].dtype.is_numeric():
            raise InputError(f"The column {name!r} must hold numbers.")
