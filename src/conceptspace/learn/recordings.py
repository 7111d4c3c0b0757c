"""Learning concepts from a folder of recordings."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from sklearn.base import clone

from conceptspace._checks import require
from conceptspace._typing import Ints
from conceptspace.concepts.extent import Extent
from conceptspace.learn.cautions import cautions
from conceptspace.learn.checks import Check, with_limits_of
from conceptspace.learn.classifier import ConceptClassifier
from conceptspace.learn.limits import with_limits
from conceptspace.learn.tempering import fit_sharpness
from conceptspace.learn.training import Training
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum
from conceptspace.model.hearing import vote
from conceptspace.qualities.sound.files import Recording, Sources, find_recordings, look_up
from conceptspace.qualities.sound.heard import Heard, quality_table
from conceptspace.qualities.sound.listening import listen_to_all
from conceptspace.qualities.sound.places import Place, Places, places_of
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.tolerance import blurred
from conceptspace.qualities.sound.words import sound_vocabulary
from conceptspace.tables import ReadOptions, read_examples
from conceptspace.tables.report import listing

BACKGROUND = "(background)"
#: Higher than for tables, since most of what a recorder hears is none of the concepts.
UNKNOWN_RATE = 0.1
#: The paper's: the band of human hearing, and one spectrum for a recording.
PAPER_SETTINGS = AudioSettings(0.0, 18_000.0, measure="spectrum")
#: The rows taken from one recording, and about how many in all when there are many recordings.
_ROWS_PER_RECORDING, _ROWS = 60, 6_000
#: A sound that differs from an example by this many tolerances in every quality is not yet new.
_MARGIN = 3.0


class Example(NamedTuple):
    recording: Recording
    heard: Heard
    place: Place | None
    #: The same with an echo, which shows the learner what distance does to each quality.
    distant: Heard | None

    @property
    def label(self) -> str:
        return str(self.recording.label)


class LearntRecordings(NamedTuple):
    model: ConceptModel
    #: Each fold's model, and the positions of the examples that it never heard.
    folds: list[tuple[ConceptModel, Ints]]
    notes: list[str]


def learn_recordings(
    folder: Sources,
    estimator: Any = None,
    settings: AudioSettings | None = None,
    *,
    labels: Mapping[str, str] | None = None,
    background: Sources | None = None,
    places: Places | None = None,
) -> ConceptModel:
    """Learn a concept from each subfolder, and check it on held-out recordings.

    ``estimator`` is any of this package's classifiers, and gives the words, seed and threads. ``labels``
    gives each file's concept by its name, in place of subfolders. ``background`` holds sounds to ignore.
    ``places`` goes with settings that measure the spectrum. A warning names each
    file that is left out.
    """
    estimator = ConceptClassifier(unknown_rate=UNKNOWN_RATE) if estimator is None else estimator
    examples, skipped = read_folder(
        folder, settings or AudioSettings(), labels, background, places, estimator.n_jobs
    )
    for line in skipped:
        warnings.warn(line, stacklevel=2)
    return learn_examples(examples, estimator).model


def read_folder(
    folder: Sources,
    settings: AudioSettings,
    labels: Mapping[str, str] | None = None,
    background: Sources | None = None,
    places: Places | None = None,
    n_jobs: int | None = None,
    listen: Callable[..., Any] = listen_to_all,
) -> tuple[list[Example], list[str]]:
    """The recordings in which something sounds, and a sentence about each that could not be read."""
    require(places is None or settings.measure == "spectrum", "Only the potential method uses places.")
    recordings = _labelled(folder, labels, background)
    located = places_of(recordings, places)
    paths = [recording.path for recording in recordings]
    results = listen(paths, settings, n_jobs)
    echoes = (
        listen(paths, settings, n_jobs, echo=True) if settings.measure == "qualities" else [None] * len(paths)
    )
    examples, skipped = [], []
    for recording, place, heard, echo in zip(recordings, located, results, echoes, strict=True):
        if not isinstance(heard, Heard):
            skipped.append(f"Skipped {recording.name}. Could not be read. {heard}")
        elif len(heard):
            examples.append(Example(recording, heard, place, echo if isinstance(echo, Heard) else None))
        elif recording.label != BACKGROUND:
            warnings.warn(f"Left out {recording.name}. Nothing heard above the noise.", stacklevel=2)
    found = {example.label for example in examples}
    problem = f"No recording has a sound to learn from between {settings.low:g} and {settings.high:g} Hz."
    require(found - {BACKGROUND}, "\n".join([problem, *skipped[:20]]))
    if lost := sorted({str(recording.label) for recording in recordings} - found):
        warnings.warn(f"There is no sound to learn from for {listing(lost)}.", stacklevel=2)
    return examples, skipped


def learn_examples(examples: Sequence[Example], estimator: Any) -> LearntRecordings:
    """A model of the examples. Its accuracy, probabilities and limits come from held-out recordings."""
    settings, counts = examples[0].heard.settings, Counter(example.label for example in examples)
    words = sound_vocabulary(settings, estimator.words, with_places=examples[0].place is not None)
    estimator = clone(estimator).set_params(words=words)
    if single := sorted(name for name, count in counts.items() if count == 1 and name != BACKGROUND):
        warnings.warn(f"One recording cannot show how a sound varies: {listing(single)}.", stacklevel=2)
    # Copies of a file are held out together.
    units = np.unique(
        [hashlib.sha256(e.heard.values.tobytes()).hexdigest() for e in examples], return_inverse=True
    )[1]
    table, owners = _training_table(examples)
    held_out, rows = estimator._fit(table, np.array([e.label for e in examples])[owners], None, units[owners])
    model: ConceptModel = estimator.model_
    labels, firsts = (
        model.positions(e.label for e in examples),
        rows[np.searchsorted(owners, range(len(examples)))],
    )
    folds = [(fold, np.flatnonzero(np.isin(firsts, own))) for fold, own in held_out.every_fold()]
    checks = [_check(model, fold, examples, own, labels, units) for fold, own in folds]
    model, checks = _with_vote_sharpness(model, checks)
    # A held-out recording met n - 1 of its kind, and a new one meets n. The distance to a mean of n
    # goes as the root of 1 + 1/n.
    sizes = np.bincount(labels)
    stretch = float(np.sqrt(1 - 1 / sizes[sizes > 1] ** 2).mean()) if checks else 1.0
    if checks:
        model = with_limits(model, checks, estimator.unknown_rate, estimator.n_jobs, stretch)
    provenance = model.provenance.replace(
        label="folder",
        held_out=model.provenance.held_out if checks and len(model) > 1 else None,
        validation=f"{len(checks)}-fold cross-validation by recording" if checks else "",
        checksum=Checksum.of_files(e.recording.path for e in examples if e.label != BACKGROUND),
    )
    settings = settings.replace(background=BACKGROUND if BACKGROUND in counts else None)
    model = _with_margin(model, examples).with_counts(sizes)
    model = model.replace(provenance=provenance, inputs={"audio": msgspec.to_builtins(settings)})
    notes = cautions(model, labels, units, "recording")
    return LearntRecordings(model, [(with_limits_of(model, fold), own) for fold, own in folds], notes)


def _check(
    model: ConceptModel, fold: ConceptModel, examples: Sequence[Example], own: Ints, labels: Ints, units: Ints
) -> Check:
    """A fold's recordings, each as the window that speaks for it and the scores of its windows' vote."""
    votes = vote(
        with_limits_of(model, fold), [examples[at].heard for at in own], [examples[at].place for at in own]
    )
    names, ones = tuple(concept.name for concept in model), np.ones(len(own))
    speakers = fold.space.encode(votes.speakers)
    cases = Training(
        speakers, labels[own], names, ones, np.zeros_like(own), np.bincount(labels), units[own], ones, own
    )
    return Check(fold, cases, votes.scores, voted=True)


def _with_vote_sharpness(model: ConceptModel, checks: list[Check]) -> tuple[ConceptModel, list[Check]]:
    """A mean over windows is less sure than a whole recording warrants, by as much as the checks show."""
    if not checks or len(model) == 1:
        return model, checks
    sharpness = fit_sharpness(checks)
    checks = [replace(check, raw_scores=sharpness * check.raw_scores) for check in checks]
    return model.replace(calibration=model.calibration.replace(vote_sharpness=sharpness)), checks


def _with_margin(model: ConceptModel, examples: Sequence[Example]) -> ConceptModel:
    """However alike the examples are, the concepts' edges stay a few tolerances away from them."""
    settings = examples[0].heard.settings
    if settings.measure != "qualities":
        return model
    values = np.array([e.heard.values[e.heard.mark("loudness").argmax()] for e in examples])
    many = np.resize(values, (max(len(values), 200), values.shape[1]))
    moved = blurred(many, settings, np.random.default_rng(1), _MARGIN)
    scale = max(1.0, float(np.median(model.novelty(quality_table(moved), 1))))

    def scaled(extent: Extent | None) -> Extent | None:
        return extent and extent.replace(reach=extent.reach * scale)

    return model.replace(concepts=tuple(c.replace(extent=scaled(c.extent)) for c in model))


def read_labels(table: Path, label: str, file: str, options: ReadOptions) -> dict[str, str]:
    """By the name in a table's column ``file``, the text in its column ``label``."""
    read = read_examples(table, label=label, id_column=file, options=options, screen=False)
    assert read.labels is not None
    labels: dict[str, str] = {}
    for name, concept in zip(read.ids, read.labels.cast(pl.String), strict=True):
        if name and concept:
            require(
                labels.setdefault(name, concept) == concept, f"{table} gives {name} two different labels."
            )
    return labels


def _labelled(
    folder: Sources, labels: Mapping[str, str] | None, background: Sources | None
) -> list[Recording]:
    ignored = [] if background is None else find_recordings(background)
    taken: set[Path] = {recording.path.resolve() for recording in ignored}
    recordings = [r for r in find_recordings(folder) if r.path.resolve() not in taken]
    if labels is not None:
        recordings = [
            r._replace(label=own) for r, own in zip(recordings, look_up(recordings, labels), strict=True)
        ]
    require(
        any(recording.label for recording in recordings),
        "Put the recordings in subfolders, one for each concept, or list their labels in a table (--labels)."
        if labels is None
        else "The labels name none of the recordings. Each name must be a file's, with its suffix.",
    )
    if loose := [recording.name for recording in recordings if recording.label is None]:
        why = "are in no subfolder" if labels is None else "are not listed"
        warnings.warn(f"These {why}, so they have no label: {listing(loose)}.", stacklevel=3)
    return [r for r in recordings if r.label] + [r._replace(label=BACKGROUND) for r in ignored]


def _training_table(examples: Sequence[Example]) -> tuple[pl.DataFrame, Ints]:
    """The rows to learn from, and the example that each came from."""
    # Every concept gets as many rows: how often it was recorded says nothing of how often it will be heard.
    sizes, rng = Counter(example.label for example in examples), np.random.default_rng(0)
    rows = max(min(_ROWS_PER_RECORDING * max(2, *sizes.values()), _ROWS // len(sizes)), _ROWS_PER_RECORDING)
    tables = [_training_rows(example, -(-rows // sizes[example.label]), rng) for example in examples]
    return pl.concat(tables, rechunk=True), np.repeat(
        np.arange(len(tables)), [len(table) for table in tables]
    )


def _training_rows(example: Example, count: int, rng: np.random.Generator) -> pl.DataFrame:
    """``count`` blurred copies of the louder windows, so that long and short recordings weigh alike."""
    settings, versions = example.heard.settings, [example.heard, *filter(None, [example.distant])]
    if settings.measure == "spectrum":
        return example.heard.foreground().rows(example.place)
    if example.label != BACKGROUND:  # All of that is to be ignored, the faint sounds too.
        versions = [heard.foreground() for heard in versions]
    values = np.vstack([heard.values for heard in versions])
    return quality_table(blurred(values[np.resize(rng.permutation(len(values)), count)], settings, rng))
