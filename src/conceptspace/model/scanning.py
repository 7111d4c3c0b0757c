"""Searching long recordings: a row for each event."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from conceptspace._checks import require
from conceptspace.model.hearing import judge
from conceptspace.model.model import ConceptModel
from conceptspace.model.recordings import Listened, hear
from conceptspace.qualities.sound.files import Sources, find_recordings, text_of
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.journal import Journal
from conceptspace.qualities.sound.places import Places

#: Unbroken sound is judged in bouts of at most this many windows' length, in case the singer changes.
_LONGEST_BOUT = 3
_BOUTS_AT_ONCE = 1_000
_BOX = ("start", "end", "low_hz", "high_hz")


def scan_recordings(
    model: ConceptModel,
    sources: Sources,
    *,
    gap: float | None = None,
    places: Places | None = None,
    channel: int | None = None,
    resume: str | os.PathLike[str] | None = None,
    raven: bool = False,
    n_jobs: int | None = None,
) -> pl.DataFrame:
    """The events in a file, a folder or a list of them, in order.

    The columns are file, start, end, low_hz and high_hz, then those of ``classify_recordings``. A file
    without events has one row without times, which says why. Events of one label are merged when at most
    ``gap`` seconds apart (a third of a window by default). ``resume`` is a folder that keeps finished work
    until the scan is over. With ``raven``, the result is a Raven selection table.
    """
    journal = None if resume is None else Journal(Path(resume))
    files = hear(model, find_recordings(sources), places, channel, n_jobs, journal)
    table = pl.concat(laid_out(events(model, files, gap), raven))
    if journal:
        journal.discard()
    return table


def events(
    model: ConceptModel, files: Iterable[Listened], gap: float | None
) -> Iterator[tuple[Listened, pl.DataFrame]]:
    """Each file, without the windows that are no longer needed, and its events."""
    require(gap is None or gap >= 0, f"The gap is a number of seconds from 0, not {gap}.")
    for file in files:
        yield file._replace(heard=file.heard[:0]), _events(model, file, gap)


def laid_out(found: Iterable[tuple[Listened, pl.DataFrame]], raven: bool) -> Iterator[pl.DataFrame]:
    """The rows of ``scan_recordings``, a file at a time."""
    selections, elapsed = 0, 0.0
    for file, table in found:
        if raven:
            table = _selections(table.drop_nulls("start"), file, selections, elapsed)
            selections += len(table)
            elapsed += file.heard.duration if len(table) else 0
        yield table


def _events(model: ConceptModel, file: Listened, gap: float | None) -> pl.DataFrame:
    if file.excuse is not None:
        table = pl.DataFrame(schema=dict.fromkeys(_BOX, pl.Float64)).clear(1).hstack(file.excuse)
    else:
        settings, bouts = file.heard.settings, list(_bouts(file.heard))
        groups = (bouts[at : at + _BOUTS_AT_ONCE] for at in range(0, len(bouts), _BOUTS_AT_ONCE))
        verdicts = pl.concat(judge(model, group, [file.place] * len(group)) for group in groups)
        boxes = pl.DataFrame(list(map(_box, bouts)), [*_BOX, "strength"], orient="row")
        table = _merged(
            boxes.hstack(verdicts), settings.window_hops * settings.hop / 3 if gap is None else gap
        )
    return table.select(pl.lit(file.recording.name).alias("file"), pl.all())


def _bouts(heard: Heard) -> Iterator[Heard]:
    """Runs of windows whose louder phrases touch."""
    # A faint peak beside a far louder sound has no phrase of its own.
    if (own := heard.mark("end") > heard.mark("start")).any():
        heard = heard[own]
    centre, start, end = map(heard.mark, ("centre", "start", "end"))
    longest = _LONGEST_BOUT * heard.settings.window_hops * heard.settings.hop
    # A faint window's phrase takes in its loud neighbours, so both phrases must reach the other's centre.
    joined = (end[:-1] >= centre[1:]) & (start[1:] <= centre[:-1])
    edges = [0, *np.flatnonzero(~joined) + 1, len(heard)]
    for first, last in itertools.pairwise(edges):
        pieces = int((centre[last - 1] - centre[first]) // longest) + 1
        for rows in np.array_split(np.arange(first, last), min(pieces, last - first)):
            # A faint bout within a louder one's phrase, or the reverse, would only repeat it.
            if not _is_echo(heard, rows):
                yield heard[rows]


def _is_echo(heard: Heard, rows: np.ndarray) -> bool:
    loudness, centre = heard.mark("loudness"), heard.mark("centre")
    sides = ((rows[0], rows[0] - 1), (rows[-1], rows[-1] + 1))
    return any(
        0 <= other < len(heard)
        and heard.mark("start")[own] <= centre[other] <= heard.mark("end")[own]
        and loudness[rows].max() < loudness[other] / 3
        for own, other in sides
    )


def _box(bout: Heard) -> tuple[float, ...]:
    loud = bout.foreground()
    start, end, low, high, loudness = map(loud.mark, ("start", "end", "low", "high", "loudness"))
    times = (round(float(time), 4) for time in (start.min(), end.max()))
    return *times, float(low.min().round()), float(high.max().round()), float(loudness.sum())


def _merged(bouts: pl.DataFrame, gap: float) -> pl.DataFrame:
    """Join bouts of one label, or new sounds, that lie close. The strongest gives the status and reason."""
    apart = (pl.col("start") - pl.col("end").cum_max().shift() > gap).fill_null(True)
    verdict = pl.exclude(*_BOX, "strength", "label").get(pl.col("strength").arg_max())
    return (
        bouts.sort("start", maintain_order=True)
        .with_columns(event=apart.cum_sum().over("label"))
        .group_by("label", "event", maintain_order=True)
        .agg(pl.col("start", "low_hz").min(), pl.col("end", "high_hz").max(), verdict)
        .select(bouts.drop("strength").columns)
    )


def _selections(events: pl.DataFrame, file: Listened, before: int, elapsed: float) -> pl.DataFrame:
    """Raven lays the files of a table end to end, and finds a selection by its path and offset."""
    return events.with_row_index("Selection", before + 1).select(
        "Selection",
        pl.lit("Spectrogram 1").alias("View"),
        pl.lit(file.heard.settings.channel or 1).alias("Channel"),
        (pl.col("start") + elapsed).round(4).alias("Begin Time (s)"),
        (pl.col("end") + elapsed).round(4).alias("End Time (s)"),
        pl.col("low_hz").alias("Low Freq (Hz)"),
        pl.col("high_hz").alias("High Freq (Hz)"),
        pl.lit(text_of(file.recording.path.absolute())).alias("Begin Path"),
        pl.col("start").alias("File Offset (s)"),
        pl.col("label").cast(pl.String).fill_null("new sound").alias("Annotation"),
        pl.col("status", "nearest", "membership", "probability", "reason", "p_value").name.map(
            str.capitalize
        ),
    )
