"""What was heard in a recording, as a row for each window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.qualities.sound.places import AXES, Place, on_globe
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.words import QUALITIES

#: Seconds, then Hz, then amplitude. The start and end are those of the phrase round the window's centre.
MARKS = ("centre", "start", "end", "low", "high", "loudness")
#: Windows under this share of a recording's loud level are taken for other animals.
_FOREGROUND = 0.35
_LEVELS = np.linspace(0, 1, 33)


def quality_table(values: Floats) -> pl.DataFrame:
    """Values (rows, QUALITIES) under their names."""
    return pl.DataFrame(values.astype(float), list(QUALITIES), orient="row")


def stack_rows(stretches: Sequence["Heard"], places: Sequence[Place | None]) -> tuple[pl.DataFrame, Ints]:
    """The rows of all the stretches in one table, and how many each has."""
    if stretches[0].settings.measure == "qualities":
        return quality_table(np.vstack([s.values for s in stretches])), np.array(list(map(len, stretches)))
    tables = [stretch.rows(place) for stretch, place in zip(stretches, places, strict=True)]
    return pl.concat(tables, rechunk=True), np.ones(len(tables), int)


@dataclass(frozen=True)
class Heard:
    """Windows in order of time. There are none if nothing stood above the noise."""

    settings: AudioSettings
    #: (windows, MARKS)
    marks: Floats
    #: (windows, QUALITIES), or amplitude spectra (windows, bins) if the settings measure those.
    values: Floats
    #: The seconds that were listened to.
    duration: float

    @classmethod
    def nothing(cls, settings: AudioSettings, duration: float = 0.0) -> "Heard":
        width = len(QUALITIES if settings.measure == "qualities" else settings.frequencies)
        return cls(settings, np.empty((0, len(MARKS))), np.empty((0, width), np.float32), duration)

    @classmethod
    def join(cls, parts: Sequence["Heard"]) -> "Heard":
        """Consecutive stretches as one. A sound that two of them found at their border counts once."""
        settings = parts[0].settings
        marks, values = np.vstack([p.marks for p in parts]), np.vstack([p.values for p in parts])
        apart = np.diff(marks[:, 0], prepend=-np.inf) > settings.window_hops * settings.hop / 24
        return cls(settings, marks, values, sum(part.duration for part in parts))[apart]

    def __len__(self) -> int:
        return len(self.marks)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Heard":
        return Heard(self.settings, self.marks[rows], self.values[rows], self.duration)

    def mark(self, name: str) -> Floats:
        """One of ``MARKS`` for each window."""
        return self.marks[:, MARKS.index(name)]

    def foreground(self) -> "Heard":
        """The louder windows: the animal that the recording is of."""
        if len(self) < 2:
            return self
        loudness = self.mark("loudness")
        return self[loudness >= _FOREGROUND * np.quantile(loudness, 0.9)]

    def fuzzy_spectrum(self) -> FuzzyNumber:
        """The unimodal envelope of the summed spectra, with the top of the band at 1."""
        settings = self.settings
        return FuzzyNumber.from_curve(settings.frequencies / settings.high, self.values.sum(axis=0))

    def rows(self, place: Place | None = None) -> pl.DataFrame:
        """What a model sees: a row of qualities for each window, or one row with the fuzzy spectrum."""
        if self.settings.measure == "qualities":
            return quality_table(self.values)
        position = {} if place is None else dict(zip(AXES, on_globe(place)[:, None], strict=True))
        cells = np.empty(1, object)
        cells[0] = self.fuzzy_spectrum().resample(_LEVELS)
        return pl.DataFrame({**position, "spectrum": pl.Series(cells, dtype=pl.Object)})
