"""conceptspace learn"""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound
from conceptspace.cli import report as pages

if TYPE_CHECKING:
    from conceptspace.distributed.learning import PartedTable
    from conceptspace.model import ConceptModel
    from conceptspace.tables import Examples, ReadOptions


class Method(StrEnum):
    concepts = "concepts"
    potential = "potential"
    domains = "domains"
    hyperbox = "hyperbox"
    logic = "logic"


_ESTIMATORS = {
    Method.concepts: "ConceptClassifier",
    Method.potential: "PotentialClassifier",
    Method.domains: "DomainClassifier",
    Method.hyperbox: "HyperboxClassifier",
    Method.logic: "LogicTensorClassifier",
}


@options.reads_tables
def learn(
    data: sound.PartsOrSounds,
    output: options.ModelOutput,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that names each row's concept.")
    ] = None,
    id_column: options.IdColumn = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Rows that share this value are held out together.")
    ] = None,
    method: Annotated[Method, typer.Option(help="How to learn.")] = Method.concepts,
    max_regions: Annotated[int | None, typer.Option(min=1, help="The most regions per concept.")] = None,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="Rules for --method logic.")] = None,
    unknown_rate: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=0.5,
            help="The share of ordinary cases to call unknown: 0.02; of recordings, 0.1.",
        ),
    ] = None,
    circular: options.Circular = None,
    words: options.Words = None,
    band: sound.Band = None,
    window: sound.Window = None,
    channel: sound.Channel = None,
    background: sound.Background = None,
    places: sound.Places = None,
    report: pages.ReportFile = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Learn concepts from a labelled table, or from a subfolder of recordings for each, and save a model."""
    import conceptspace
    from conceptspace._files import check_output
    from conceptspace.cli._parts import parts_of
    from conceptspace.cli._summaries import show_columns
    from conceptspace.cli._terminal import note, progress, say
    from conceptspace.distributed.learning import PartedTable
    from conceptspace.distributed.workers import workers_at
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.tables import read_examples

    settings: dict[str, Any] = {
        "words": words,
        "random_state": seed,
        "n_jobs": jobs,
    }
    settings |= options.for_method(
        method,
        ("--max-regions", "max_regions", max_regions, Method.concepts),
        ("--rules", "rules", rules, Method.logic),
    )
    if unknown_rate is not None:
        settings["unknown_rate"] = unknown_rate
    parts = parts_of(data, scheduler)
    inputs = [data, words, rules, places, *(part.path for part in parts)]
    check_output(output, filter(None, inputs))
    pages.check_report(report, [output, *inputs])
    if is_sound(data) and not parts:
        sound.refuse(
            "a table", label=label, id=id_column, ignore=ignore, keep=keep, group=group, circular=circular
        )
        audio = {"band": band, "window": window, "channel": channel}
        _learn_folder(data, output, method, settings, audio, background, places, scheduler, report)
        return
    sound.refuse(
        "recordings", band=band, window=window, channel=channel, background=background, places=places
    )
    if label is None and (parts or data.exists()):
        raise typer.BadParameter("Name the column that holds each row's concept.", param_hint="--label")
    settings["circular"] = options.periods(circular)
    choices: dict[str, Any] = {"label": label, "id_column": id_column, "group": group, "options": reading}
    choices |= {"ignore": options.split_names(ignore), "keep": options.split_names(keep)}
    with workers_at(scheduler, jobs) as workers:
        with progress(f"Reading {data.name}"):
            parted = PartedTable.read(workers, parts, **choices) if parts else None
            examples = parted.examples if parted else read_examples(data, **choices)
        show_columns(examples.columns)
        say()
        note(*examples.notes)
        with progress("Learning"):
            model = learn_table(getattr(conceptspace, _ESTIMATORS[method])(**settings), examples, parted)
            model.save(output)
    show_learnt(model, output)
    if report:
        pages.report_examples(report, model, output.stem, examples, jobs)


def _learn_folder(
    folder: Path,
    output: Path,
    method: Method,
    settings: dict[str, Any],
    audio: dict[str, Any],
    background: Path | None,
    places: Path | None,
    scheduler: str | None,
    report: Path | None,
) -> None:
    import conceptspace
    from conceptspace.cli._terminal import note, progress
    from conceptspace.distributed.recordings import listen_on
    from conceptspace.distributed.workers import workers_at
    from conceptspace.learn.recordings import PAPER_SETTINGS, UNKNOWN_RATE, learn_examples, read_folder
    from conceptspace.qualities.sound.settings import AudioSettings

    make, usual = getattr(conceptspace, _ESTIMATORS[method]), AudioSettings()
    if method == Method.potential:
        make, usual = make.paper, PAPER_SETTINGS
    chosen, jobs = sound.changed(usual, **audio), settings["n_jobs"]
    with progress(f"Listening to {folder.name}"), workers_at(scheduler, jobs) as workers:
        examples, skipped = read_folder(folder, chosen, background, places, jobs, partial(listen_on, workers))
    note(*skipped)
    with progress("Learning"):
        model = learn_examples(examples, make(**{"unknown_rate": UNKNOWN_RATE} | settings))
        model.save(output)
    show_learnt(model, output)
    if report:
        pages.report_folder(report, model, output.stem, folder, places, jobs)
    if skipped:
        raise typer.Exit(1)


def learn_table(estimator: Any, examples: "Examples", parted: "PartedTable | None" = None) -> "ConceptModel":
    """Fit and cross-validate an estimator on a table that has been read, or on the parts that it samples."""
    import polars as pl

    from conceptspace.cli._terminal import note
    from conceptspace.errors import InputError
    from conceptspace.learn.validation import cross_validated
    from conceptspace.model.reading import remember_conventions

    assert examples.labels is not None
    if not examples.features.width:
        raise InputError("There is no column to learn from. --keep COLUMN uses one that was left out.")
    if parted:
        model = parted.learn(estimator, note)
    else:
        # Text that was read as a category must stay one, even if it looks like numbers.
        features = examples.features.cast({pl.String: pl.Categorical})
        estimator.fit(features, examples.labels, groups=examples.groups)
        model = cross_validated(estimator, features, examples.labels, examples.groups)
    note(*estimator.notes_)
    if len(estimator.classes_) == 1:
        note("There is only one concept, so the model can only say whether a case is like it.")
    model = model.replace(provenance=model.provenance.replace(label=examples.labels.name))
    return remember_conventions(model, examples.conventions)


def show_learnt(model: "ConceptModel", output: Path) -> None:
    from conceptspace.cli._summaries import note_stored_rows, show_accuracy
    from conceptspace.cli._terminal import say

    record = model.provenance
    if record.held_out is None:
        say("No accuracy can be given: no concept has enough separate examples to hold some out.")
    else:
        show_accuracy(model, record.held_out, f"Held-out accuracy ({record.validation})")
    say(f"\nSaved {len(model)} concept{'s' * (len(model) > 1)} to {output}.")
    note_stored_rows(model)
