"""A recording's spectrogram, with its events and its fuzzy spectrum."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from conceptspace.model.hearing import audio_settings
from conceptspace.model.scanning import scan_recordings
from conceptspace.qualities.sound import listening
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.report.looks import INK, MUTED, colour
from conceptspace.report.plot.canvas import Target, finished, model_of, panels, plain

_DECIBELS = 60
_MOST_COLUMNS = 2_000


def spectrogram(
    recording: str | os.PathLike[str],
    model: Any = None,
    *,
    start: float = 0.0,
    end: float | None = None,
    places: Any = None,
    ax: Any = None,
    path: Target = None,
) -> Figure:
    """The sound from ``start`` to ``end`` seconds (a minute at most, by default), without its noise floor.

    Boxes mark the events that ``scan`` finds with ``model``, or without one the phrases that were heard.
    Beside it is the fuzzy spectrum of the stretch. ``ax`` is a pair of axes.
    """
    model = None if model is None else model_of(model)
    settings = AudioSettings() if model is None else audio_settings(model)
    seconds, hertz, amplitude = listening.spectrogram(recording, settings, start, end)
    heard = listening.listen(recording, settings.replace(measure="spectrum"))
    heard = heard[(heard.mark("end") > seconds[0]) & (heard.mark("start") < seconds[-1])]
    main, side = panels(ax, (9, 3.4), (6, 1))
    # Each column keeps the loudest of its frames, so that short notes survive.
    columns = np.maximum.reduceat(amplitude, np.arange(0, len(seconds), len(seconds) // _MOST_COLUMNS + 1))
    levels = 20 * np.log10(np.maximum(columns / (columns.max() or 1), 1e-6))
    half = 0.5 / settings.frame
    times, band = (
        (seconds[0] - settings.hop, seconds[-1]),
        ((hertz[0] - half) / 1e3, (hertz[-1] + half) / 1e3),
    )
    main.imshow(
        levels.T, "Greys", vmin=-_DECIBELS, vmax=0, origin="lower", aspect="auto", extent=(*times, *band)
    )
    if model is None:
        for box in zip(*map(heard.foreground().mark, ("start", "end", "low", "high")), strict=True):
            _draw_event(main, box, colour(0), "")
    else:
        for event in (
            scan_recordings(model, recording, places=places).drop_nulls("start").iter_rows(named=True)
        ):
            k = None if event["label"] is None else model.index(event["label"])
            name, ink = ("new sound", MUTED) if k is None else (model.phrases.concept(k), colour(k))
            if event["end"] > times[0] and event["start"] < times[1]:
                box = (max(event["start"], times[0]), event["end"], event["low_hz"], event["high_hz"])
                _draw_event(main, box, ink, name + "?" * (event["status"] == "ambiguous"))
    main.set(xlim=times, ylim=band, xlabel="time (s)", ylabel="frequency (kHz)")
    shown = f" ({times[0]:.0f}–{times[1]:.0f} s of {heard.duration:.0f} s)" * bool(
        heard.duration > np.ptp(times) + 1
    )
    main.set_title(plain(Path(recording).name, 70) + shown, loc="left", fontsize=10)
    _draw_spectrum(side, heard)
    side.set(xlim=(0, 1.05), ylim=band, xlabel="degree", yticklabels=[], xticks=[0, 0.5, 1])
    side.set_title("fuzzy spectrum", fontsize=10)
    return finished(main, path)


def _draw_event(ax: Axes, box: tuple[float, ...], ink: str, name: str) -> None:
    start, end, low, high = box
    ax.add_patch(
        Rectangle((start, low / 1e3), end - start, (high - low) / 1e3, fill=False, color=ink, lw=1.2)
    )
    if name:
        label = {"facecolor": "white", "edgecolor": ink, "pad": 1.5, "linewidth": 0.6}
        top = min(high / 1e3, 0.95 * ax.get_ylim()[1])
        ax.text(start, top, plain(name, 28), va="bottom", size=7.5, color=INK, bbox=label, clip_on=True)


def _draw_spectrum(ax: Axes, heard: Heard) -> None:
    if not len(heard):
        ax.text(0.5, 0.5, "nothing\nheard", transform=ax.transAxes, ha="center", color=MUTED)
        return
    hertz, summed = heard.settings.frequencies, heard.values.sum(axis=0)
    ax.fill_betweenx(hertz / 1e3, summed / summed.max(), color=colour(0), alpha=0.2, linewidth=0)
    ax.plot(heard.fuzzy_spectrum()(hertz / heard.settings.high), hertz / 1e3, color=colour(0))
