"""What ``learn`` does with a table, and with recordings."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from conceptspace.cli._summaries import note_stored_rows, show_accuracy
from conceptspace.cli._terminal import note, progress, say
from conceptspace.distributed.learning import PartedTable
from conceptspace.distributed.workers import workers_at
from conceptspace.language.grammar import counted
from conceptspace.learn.validation import cross_validated
from conceptspace.model import ConceptModel
from conceptspace.model.reading import remember_conventions
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.tables.examples import Examples, with_categories


def learn_table(estimator: Any, examples: Examples, parted: PartedTable | None) -> ConceptModel:
    """Fit and cross-validate an estimator on a table that has been read, or on the parts that it samples."""
    assert examples.labels is not None
    with progress("Learning"):
        if parted:
            model = parted.learn(estimator, note)
        else:
            features, weights = with_categories(examples.features), examples.weights
            weighed = {} if weights is None else {"sample_weight": weights}
            estimator.fit(features, examples.labels, groups=examples.groups, **weighed)
            model = cross_validated(estimator, features, examples.labels, examples.groups, weights)
    note(*estimator.notes_)
    if len(model) == 1:
        note("There is only one concept, so the model can only say whether a case is like it.")
    model = model.replace(provenance=model.provenance.replace(label=examples.labels.name))
    return remember_conventions(model, examples.conventions)


def learn_folder(
    estimator: Any, folder: Path, settings: AudioSettings, scheduler: str | None, beside: Mapping[str, Any]
) -> tuple[ConceptModel, bool]:
    """The model, and whether any file was skipped. ``beside`` holds keywords of ``read_folder``."""
    from conceptspace.distributed.recordings import listen_on
    from conceptspace.learn.recordings import learn_examples, read_folder

    with progress(f"Listening to {folder.name}"), workers_at(scheduler, estimator.n_jobs) as workers:
        listen = partial(listen_on, workers)
        examples, skipped = read_folder(folder, settings, n_jobs=estimator.n_jobs, listen=listen, **beside)
    note(*skipped)
    with progress("Learning"):
        return learn_examples(examples, estimator), bool(skipped)


def save_and_show(model: ConceptModel, output: Path) -> None:
    model.save(output)
    record = model.provenance
    if record.held_out is None:
        say("No accuracy can be given: no concept has enough separate examples to hold some out.")
    else:
        show_accuracy(model, record.held_out, f"Held-out accuracy ({record.validation})")
    say(f"\nSaved {counted(len(model), 'concept')} to {output}.")
    note_stored_rows(model)
