"""Classifying recordings: a row for each file."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.model.hearing import (
    UNREADABLE,
    audio_settings,
    check_places,
    judge,
    no_verdict,
    silence,
    vote,
    without_background,
)
from conceptspace.model.model import ConceptModel
from conceptspace.qualities.sound.files import Recording, Sources, find_recordings
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.journal import Journal
from conceptspace.qualities.sound.listening import listen_to_all
from conceptspace.qualities.sound.places import Place, Places, places_of
from conceptspace.tables import Cases

#: Files are judged together, up to this many or this many windows.
_BATCH_FILES, _BATCH_WINDOWS = 128, 5_000


class Listened(NamedTuple):
    """A recording as a model hears it."""

    recording: Recording
    place: Place | None
    #: Without the background. An unreadable file has no windows and no duration.
    heard: Heard
    #: The file's row if it has nothing to judge.
    excuse: pl.DataFrame | None

    @property
    def unreadable(self) -> bool:
        return self.excuse is not None and self.excuse["status"][0] == UNREADABLE

    @property
    def note(self) -> str:
        """Why the file has no verdict, if it has none."""
        return "" if self.excuse is None else f"Skipped {self.recording.name}. {self.excuse['reason'][0]}"


def classify_recordings(
    model: ConceptModel,
    sources: Sources,
    *,
    places: Places | None = None,
    channel: int | None = None,
    n_jobs: int | None = None,
) -> pl.DataFrame:
    """A row for each recording in a file, a folder or a list of them.

    The columns are file, label, status, nearest, membership, probability, runner_up, reason, p_value and
    ``at``, the second that the reason speaks of. Beside a table's statuses there are "nothing heard" and
    "unreadable".
    """
    return pl.concat(classified(model, hear(model, find_recordings(sources), places, channel, n_jobs)))


def hear(
    model: ConceptModel,
    recordings: list[Recording],
    places: Places | None = None,
    channel: int | None = None,
    n_jobs: int | None = None,
    journal: Journal | None = None,
) -> Iterator[Listened]:
    """Listen to each recording as the model's examples were listened to."""
    settings = audio_settings(model, channel)
    check_places(model, places)
    if not recordings:
        raise InputError("No recording was given.")
    results = listen_to_all([recording.path for recording in recordings], settings, n_jobs, journal)
    for recording, place, result in zip(recordings, places_of(recordings, places), results, strict=True):
        if isinstance(result, Heard):
            heard = without_background(model, result, place)
            yield Listened(recording, place, heard, None if len(heard) else silence(result))
        else:
            excuse = no_verdict(UNREADABLE, f"Could not be read. {result}")
            yield Listened(recording, place, Heard.nothing(settings), excuse)


def classified(
    model: ConceptModel, files: Iterator[Listened], every_concept: bool = False
) -> Iterator[pl.DataFrame]:
    """The rows of ``classify_recordings``, in batches."""
    for batch in _batches(files):
        sounding = [file for file in batch if file.excuse is None]
        judged = judge(model, [f.heard for f in sounding], [f.place for f in sounding], every_concept)
        verdicts = judged.iter_slices(1)
        rows = [judged.clear(), *(next(verdicts) if f.excuse is None else f.excuse for f in batch)]
        table = pl.concat(rows, how="diagonal")
        yield table.rechunk().insert_column(0, pl.Series("file", [file.recording.name for file in batch]))


def recording_cases(model: ConceptModel, files: Iterator[Listened]) -> Iterator[Cases]:
    """The row that speaks for each recording, labelled by its subfolder. Notes name the files without one."""
    for batch in _batches(files):
        sounding = [file for file in batch if file.excuse is None]
        notes = (file.note for file in batch if file.excuse is not None)
        features = pl.DataFrame(schema=dict.fromkeys(model.space.names, pl.Float64))
        scores: Floats = np.zeros((0, len(model)))
        if sounding:
            features, _, _, scores, _ = vote(model, [f.heard for f in sounding], [f.place for f in sounding])
        yield Cases(
            pl.Series("file", [file.recording.name for file in sounding], pl.String),
            features.select(model.space.names),
            pl.Series("folder", [file.recording.label for file in sounding], pl.String),
            tuple(notes),
            votes=scores,
            files=[file.recording.path for file in sounding],
        )


def _batches(files: Iterator[Listened]) -> Iterator[list[Listened]]:
    for first in files:
        batch, windows = [first], len(first.heard)
        for file in itertools.islice(files, _BATCH_FILES - 1 if windows < _BATCH_WINDOWS else 0):
            batch.append(file)
            if (windows := windows + len(file.heard)) >= _BATCH_WINDOWS:
                break
        yield batch
