"""Learning concepts from a folder of recordings."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from sklearn.base import clone

from conceptspace._checks import require
from conceptspace._progress import report, stages_hidden
from conceptspace._typing import Floats
from conceptspace.concepts.extent import Extent
from conceptspace.learn.classifier import ConceptClassifier
from conceptspace.learn.training import assign_folds
from conceptspace.model import ConceptModel
from conceptspace.model.hearing import vote
from conceptspace.model.provenance import Confusion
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
_FOLDS = 5
#: A sound that differs from an example by this many tolerances in every quality is not yet new.
_MARGIN = 3.0


class Example(NamedTuple):
    label: str
    heard: Heard
    place: Place | None
    #: The same with an echo, which shows the learner what distance does to each quality.
    distant: Heard | None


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
    return learn_examples(examples, estimator)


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
            examples.append(
                Example(str(recording.label), heard, place, echo if isinstance(echo, Heard) else None)
            )
        elif recording.label != BACKGROUND:
            warnings.warn(f"Left out {recording.name}. Nothing heard above the noise.", stacklevel=2)
    found = {example.label for example in examples}
    problem = f"No recording has a sound to learn from between {settings.low:g} and {settings.high:g} Hz."
    require(found - {BACKGROUND}, "\n".join([problem, *skipped[:20]]))
    if lost := sorted({str(recording.label) for recording in recordings} - found):
        warnings.warn(f"There is no sound to learn from for {listing(lost)}.", stacklevel=2)
    return examples, skipped


def learn_examples(examples: Sequence[Example], estimator: Any) -> ConceptModel:
    """A model of the examples, with its accuracy and its limit of novelty found on held-out recordings."""
    settings, counts = examples[0].heard.settings, Counter(example.label for example in examples)
    estimator = clone(estimator).set_params(words=sound_vocabulary(settings, estimator.words))
    if single := sorted(name for name, count in counts.items() if count == 1 and name != BACKGROUND):
        warnings.warn(f"One recording cannot show how a sound varies: {listing(single)}.", stacklevel=2)
    model = _fit(estimator, examples)
    labels = np.array([model.index(example.label) for example in examples])
    folds = assign_folds(labels, None, np.random.default_rng(0), _FOLDS)
    answers, novelty = np.full(len(examples), -1), np.zeros(len(examples))
    held_out_folds = np.unique(folds[folds >= 0])
    for number, fold in enumerate(held_out_folds, 1):
        report(f"Checking on held-out recordings, part {number} of {len(held_out_folds)}")
        with stages_hidden():
            trial = _fit(estimator, list(compress(examples, folds != fold)))
        checked = list(compress(examples, folds == fold))
        votes = vote(trial, [e.heard for e in checked], [e.place for e in checked])
        answers[folds == fold] = [model.index(name) for name in trial.classes_[votes.winners]]
        novelty[folds == fold] = trial.novelty(votes.speakers, 1)
    held = folds >= 0
    provenance = model.provenance.replace(
        label="folder",
        held_out=Confusion.of(labels[held], answers[held], len(model)) if held.any() else None,
        validation=f"{len(held_out_folds)}-fold cross-validation by recording" if held.any() else "",
    )
    settings = settings.replace(background=BACKGROUND if BACKGROUND in counts else None)
    # A held-out recording met n - 1 of its kind, and a new one meets n. The distance to a mean of n
    # goes as the root of 1 + 1/n.
    novelty *= np.sqrt(1 - 1 / np.bincount(labels)[labels] ** 2)
    model = _with_edges(model, examples, novelty[held], estimator.unknown_rate)
    model = model.with_counts(counts[str(concept.name)] for concept in model)
    return model.replace(provenance=provenance, inputs={"audio": msgspec.to_builtins(settings)})


def _with_edges(
    model: ConceptModel, examples: Sequence[Example], held_out: Floats, rate: float
) -> ConceptModel:
    """Move the concepts' edges to where ``rate`` of the ``held_out`` recordings' novelties lie beyond them.

    The learner placed them for single windows, and a recording's middling window varies less. However alike
    the examples are, the edges stay a few tolerances away from them.
    """
    settings, scale = examples[0].heard.settings, 1.0
    if len(held_out) * rate >= 1:
        scale = float(np.clip(np.quantile(held_out, 1 - rate), 0.5, 1))
    if settings.measure == "qualities":
        values = np.array([e.heard.values[e.heard.mark("loudness").argmax()] for e in examples])
        moved = blurred(
            np.resize(values, (max(len(values), 200), values.shape[1])),
            settings,
            np.random.default_rng(1),
            _MARGIN,
        )
        scale = max(scale, float(np.median(model.novelty(quality_table(moved), 1))))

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


def _fit(estimator: Any, examples: Sequence[Example]) -> ConceptModel:
    # Every concept gets as many rows: how often it was recorded says nothing of how often it will be heard.
    sizes, rng = Counter(example.label for example in examples), np.random.default_rng(0)
    rows = max(min(_ROWS_PER_RECORDING * max(2, *sizes.values()), _ROWS // len(sizes)), _ROWS_PER_RECORDING)
    tables = [_training_rows(example, -(-rows // sizes[example.label]), rng) for example in examples]
    groups = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    labels = np.array([example.label for example in examples])[groups]
    return clone(estimator).fit(pl.concat(tables, rechunk=True), labels, groups=groups).model_


def _training_rows(example: Example, count: int, rng: np.random.Generator) -> pl.DataFrame:
    """``count`` blurred copies of the louder windows, so that long and short recordings weigh alike."""
    settings, versions = example.heard.settings, [example.heard, *filter(None, [example.distant])]
    if settings.measure == "spectrum":
        return example.heard.foreground().rows(example.place)
    if example.label != BACKGROUND:  # All of that is to be ignored, the faint sounds too.
        versions = [heard.foreground() for heard in versions]
    values = np.vstack([heard.values for heard in versions])
    return quality_table(blurred(values[np.resize(rng.permutation(len(values)), count)], settings, rng))
