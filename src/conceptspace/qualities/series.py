"""Named qualities of sensor series: level, trend, spread, rhythm, peaks, and where they occur."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from conceptspace._checks import require, require_positive, require_whole
from conceptspace._compute import map_blocks
from conceptspace._typing import Floats
from conceptspace.errors import InputError

MIN_SAMPLES = 4
MAX_PARTS = 100


def series_qualities(
    series: Any,
    rate: float = 1.0,
    parts: int = 10,
    channels: Sequence[str] | None = None,
    n_jobs: int | None = None,
) -> pl.DataFrame:
    """A row of qualities for each series.

    ``series`` is (series, samples) or (series, channels, samples), or a list of such series of any lengths.
    ``rate`` is the samples per unit of time. Level and roughness are also given in ``parts`` equal stretches.
    Gaps are bridged by straight lines, and a channel with under four readings gives blanks.
    """
    require_positive(rate, "rate")
    require_whole(parts, "parts", 0, MAX_PARTS)
    each = _as_series(series)
    n_channels = len(each[0])
    if channels is None:
        channels = [f"channel {number}" for number in range(1, n_channels + 1)] if n_channels > 1 else [""]
    require(len(set(channels)) == len(channels) == n_channels, f"Give {n_channels} different channel names.")
    names = list(_measure(np.zeros((1, MIN_SAMPLES)), rate, parts))
    traces = [_bridged(trace) for one in each for trace in one]
    by_length = defaultdict(list)
    for at, trace in enumerate(traces):
        if len(trace) >= MIN_SAMPLES:
            by_length[len(trace)].append(at)
    table = np.full((len(traces), len(names)), np.nan)
    for length, members in by_length.items():

        def measure(block: slice, members: list[int] = members) -> None:
            qualities = _measure(np.array([traces[at] for at in members[block]]), rate, parts)
            table[members[block]] = np.column_stack(list(qualities.values()))

        map_blocks(measure, len(members), n_jobs, max(1, 2**17 // length))
    headers = [f"{channel} {name}".strip() for channel in channels for name in names]
    return pl.DataFrame(table.reshape(len(each), -1), headers, orient="row").fill_nan(None)


def _as_series(series: Any) -> list[Floats]:
    """Each series as (channels, samples)."""
    try:
        rows = series if isinstance(series, list | tuple) else np.asarray(series)
        each = [np.asarray(one, dtype=float) for one in rows]
    except (TypeError, ValueError) as error:
        raise InputError(f"A series must hold numbers, in channels of one length ({error}).") from None
    require(
        each and all(one.ndim in (1, 2) for one in each), "Give a list or array with a row for each series."
    )
    each = [np.atleast_2d(one) for one in each]
    require(len({len(one) for one in each}) == 1, "Every series must have the same channels.")
    require(not any((np.abs(one) > 1e100).any() for one in each), "A series holds an infinite or huge value.")
    return each


def _bridged(trace: Floats) -> Floats:
    """Without the blanks at its ends, which only pad it, and with those within filled."""
    known = np.flatnonzero(~np.isnan(trace))
    if len(known) == len(trace) or len(known) < MIN_SAMPLES:
        return trace[known]
    return np.interp(np.arange(known[0], known[-1] + 1), known, trace[known])


def _measure(traces: Floats, rate: float, parts: int) -> dict[str, Floats]:
    """Qualities of traces (rows, samples). Places are in percent of the way along."""
    length = traces.shape[1]
    level, spread, steps = traces.mean(axis=1), traces.std(axis=1), np.diff(traces) * rate
    varies = spread > 1e-12 * np.abs(level)
    standard = (traces - level[:, None]) / np.where(varies, spread, np.inf)[:, None]
    times = (np.arange(length) - (length - 1) / 2) / rate
    trend = traces @ times / (times @ times)
    detrended = (traces - level[:, None] - trend[:, None] * times) * varies[:, None]
    qualities = {
        "level": level,
        "lowest": traces.min(axis=1),
        "highest": traces.max(axis=1),
        "spread": spread,
        "skew": (standard**2 * standard).mean(axis=1),
        "time above average (%)": 100 * (standard > 0).mean(axis=1),
        "trend": trend,
        "roughness": np.abs(steps).mean(axis=1),
        "steepest rise": steps.max(axis=1),
        "steepest fall": -steps.min(axis=1),
        "place of highest (%)": 100 * traces.argmax(axis=1) / (length - 1),
        "place of lowest (%)": 100 * traces.argmin(axis=1) / (length - 1),
        "place of steepest rise (%)": 100 * (steps.argmax(axis=1) + 0.5) / (length - 1),
        "place of steepest fall (%)": 100 * (steps.argmin(axis=1) + 0.5) / (length - 1),
        "peaks": _peaks(standard),
        **_rhythm(detrended, spread, rate),
    }
    for name, values in (("level", traces), ("roughness", np.abs(steps))):
        for part, mean in enumerate(_part_means(values, parts).T, 1):
            qualities[f"{name} in part {part} of {parts}"] = mean
    return qualities


def _peaks(standard: Floats) -> Floats:
    """Climbs from below the mean to a deviation above it, so that noise on one peak counts once."""
    side = np.where(standard > 1, 1, np.where(standard < 0, -1, 0))
    latest = np.maximum.accumulate(np.where(side != 0, np.arange(side.shape[1]), 0), axis=1)
    high = np.take_along_axis(side, latest, axis=1) > 0
    return (high[:, 1:] & ~high[:, :-1]).sum(axis=1) + high[:, 0]


def _rhythm(detrended: Floats, spread: Floats, rate: float) -> dict[str, Floats]:
    length = detrended.shape[1]
    power = np.abs(np.fft.rfft(detrended, 4 * length)) ** 2
    frequencies = np.fft.rfftfreq(4 * length, 1 / rate)
    total = np.where(detrended.std(axis=1) > 1e-9 * spread, power.sum(axis=1), np.nan)
    correlation = np.fft.irfft(power)[:, : length // 2 + 1]
    correlation /= np.maximum(correlation[:, :1], 1e-300) * (1 - np.arange(length // 2 + 1) / length)
    # A repeat only counts once the series has first become unlike itself.
    repeats = np.where(np.minimum.accumulate(correlation, axis=1) < 0, correlation, 0)
    return {
        "main frequency": np.where(total > 0, frequencies[power.argmax(axis=1)], np.nan),
        "mean frequency": power @ frequencies / total,
        "periodicity": np.where(total > 0, np.clip(repeats.max(axis=1), 0, 1), 0),
    }


def _part_means(values: Floats, parts: int) -> Floats:
    """Means (rows, parts) over equal stretches, which may begin within a sample."""
    edges = np.linspace(0, values.shape[1], parts + 1)
    whole = np.minimum(edges.astype(int), values.shape[1] - 1)
    before = np.cumsum(values, axis=1) - values
    return np.diff(before[:, whole] + (edges - whole) * values[:, whole]) / np.diff(edges)
