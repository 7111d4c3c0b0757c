"""What ``learn`` and ``audit`` do with a table, and with recordings."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from conceptspace.cli._terminal import note, progress
from conceptspace.distributed.learning import PartedTable
from conceptspace.distributed.workers import workers_at
from conceptspace.learn.audit import audit_recordings, audit_table
from conceptspace.model import ConceptModel
from conceptspace.model.hearing import vote
from conceptspace.model.reading import remember_conventions
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.tables import ColumnReport
from conceptspace.tables.examples import Examples, with_categories


class Learnt(NamedTuple):
    model: ConceptModel
    #: The audit's table, if it was asked for and anything could be held out; and each line's values.
    audit: pl.DataFrame | None = None
    cases: pl.DataFrame | None = None
    #: How the input was read.
    columns: tuple[ColumnReport, ...] = ()
    notes: tuple[str, ...] = ()
    #: Whether any file could not be read.
    skipped: bool = False


def learn_table(estimator: Any, examples: Examples, parted: PartedTable | None, audit: bool) -> Learnt:
    """Fit an estimator on a table that has been read, or on the parts that it samples."""
    assert examples.labels is not None
    # The reader has already set the ids aside.
    estimator.set_params(keep=examples.features.columns)
    features, table = with_categories(examples.features, examples.kinds), None
    with progress("Learning"):
        if parted:
            parted.learn(estimator, note)
        else:
            given = features, examples.labels, examples.weights, examples.groups
            fitted = estimator._fit(*given)
            if audit and fitted.held_out.checks:
                table = audit_table(estimator, fitted, *given, examples.ids)
    model = estimator.model_
    note(*estimator.notes_)
    if len(model) == 1:
        note("There is only one concept, so the model can only say whether a case is like it.")
    group = None if examples.groups is None else examples.groups.name
    model = model.replace(provenance=model.provenance.replace(label=examples.labels.name, group=group))
    return Learnt(
        remember_conventions(model, examples.conventions), table, features, examples.columns, examples.notes
    )


def learn_folder(
    estimator: Any,
    folder: Path,
    settings: AudioSettings,
    scheduler: str | None,
    beside: Mapping[str, Any],
    audit: bool,
) -> Learnt:
    """``beside`` holds keywords of ``read_folder``."""
    from conceptspace.distributed.recordings import listen_on
    from conceptspace.learn.recordings import learn_examples, read_folder

    with progress(f"Listening to {folder.name}"), workers_at(scheduler, estimator.n_jobs) as workers:
        listen = partial(listen_on, workers)
        examples, skipped = read_folder(folder, settings, n_jobs=estimator.n_jobs, listen=listen, **beside)
    note(*skipped)
    table = speakers = None
    with progress("Learning"):
        learnt = learn_examples(examples, estimator)
        if audit and learnt.folds:
            table = audit_recordings(examples, learnt, estimator)
            speakers = vote(learnt.model, [e.heard for e in examples], [e.place for e in examples]).speakers
    note(*learnt.notes)
    return Learnt(learnt.model, table, speakers, notes=tuple(skipped), skipped=bool(skipped))
