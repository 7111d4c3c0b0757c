"""conceptspace learn"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound

if TYPE_CHECKING:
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
_ALSO_HELD = {
    "concepts": " To share a model that holds averages instead, use --max-regions 8.",
    "hyperbox": " The faces of its other boxes are training values too.",
}


@options.reads_tables
def learn(
    data: sound.TableOrSounds,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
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
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Learn concepts from a labelled table, or from a subfolder of recordings for each, and save a model."""
    import conceptspace
    from conceptspace._files import check_output
    from conceptspace.cli._summaries import show_columns
    from conceptspace.cli._terminal import note, progress, say
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.tables import read_examples

    settings: dict[str, Any] = {
        "words": words,
        "random_state": seed,
        "n_jobs": jobs,
    }
    for name, value, owner in (("max_regions", max_regions, Method.concepts), ("rules", rules, Method.logic)):
        if value is not None:
            if method != owner:
                raise typer.BadParameter(
                    f"It goes with --method {owner}.", param_hint=f"--{name}".replace("_", "-")
                )
            settings[name] = value
    if unknown_rate is not None:
        settings["unknown_rate"] = unknown_rate
    check_output(output, filter(None, [data, words, rules, places]))
    if is_sound(data):
        sound.refuse(
            "a table", label=label, id=id_column, ignore=ignore, keep=keep, group=group, circular=circular
        )
        audio = {"band": band, "window": window, "channel": channel}
        _learn_folder(data, output, method, settings, audio, background, places)
        return
    sound.refuse(
        "recordings", band=band, window=window, channel=channel, background=background, places=places
    )
    if label is None and data.exists():
        raise typer.BadParameter("Name the column that holds each row's concept.", param_hint="--label")
    settings["circular"] = options.periods(circular)
    with progress(f"Reading {data.name}"):
        examples = read_examples(
            data,
            label=label,
            id_column=id_column,
            ignore=options.split_names(ignore),
            group=group,
            keep=options.split_names(keep),
            options=reading,
        )
    show_columns(examples.columns)
    say()
    note(*examples.notes)
    with progress("Learning"):
        model = learn_table(getattr(conceptspace, _ESTIMATORS[method])(**settings), examples)
        model.save(output)
    show_learnt(model, output)


def _learn_folder(
    folder: Path,
    output: Path,
    method: Method,
    settings: dict[str, Any],
    audio: dict[str, Any],
    background: Path | None,
    places: Path | None,
) -> None:
    import conceptspace
    from conceptspace.cli._terminal import note, progress
    from conceptspace.learn.recordings import PAPER_SETTINGS, UNKNOWN_RATE, learn_examples, read_folder
    from conceptspace.qualities.sound.settings import AudioSettings

    make, usual = getattr(conceptspace, _ESTIMATORS[method]), AudioSettings()
    if method == Method.potential:
        make, usual = make.paper, PAPER_SETTINGS
    with progress(f"Listening to {folder.name}"):
        chosen = sound.changed(usual, **audio)
        examples, skipped = read_folder(folder, chosen, background, places, settings["n_jobs"])
    note(*skipped)
    with progress("Learning"):
        model = learn_examples(examples, make(**{"unknown_rate": UNKNOWN_RATE} | settings))
        model.save(output)
    show_learnt(model, output)
    if skipped:
        raise typer.Exit(1)


def learn_table(estimator: Any, examples: "Examples") -> "ConceptModel":
    """Fit and cross-validate an estimator on a table that has been read."""
    import polars as pl

    from conceptspace.cli._terminal import note
    from conceptspace.errors import InputError
    from conceptspace.learn.validation import cross_validated
    from conceptspace.model.reading import remember_conventions

    assert examples.labels is not None
    if not examples.features.width:
        raise InputError("There is no column to learn from. --keep COLUMN uses one that was left out.")
    # Text that was read as a category must stay one, even if it looks like numbers.
    features = examples.features.cast({pl.String: pl.Categorical})
    estimator.fit(features, examples.labels, groups=examples.groups)
    note(*(line for line in estimator.notes_ if "without a label" not in line))
    if len(estimator.classes_) == 1:
        note("There is only one concept, so the model can only say whether a case is like it.")
    model = cross_validated(estimator, features, examples.labels, examples.groups)
    model = model.replace(provenance=model.provenance.replace(label=examples.labels.name))
    return remember_conventions(model, examples.conventions)


def show_learnt(model: "ConceptModel", output: Path) -> None:
    from conceptspace.cli._summaries import show_accuracy
    from conceptspace.cli._terminal import note, say

    record = model.provenance
    if record.held_out is None:
        say("No accuracy can be given: no concept has enough separate examples to hold some out.")
    else:
        show_accuracy(model, record.held_out, f"Held-out accuracy ({record.validation})")
    say(f"\nSaved {len(model)} concept{'s' * (len(model) > 1)} to {output}.")
    if record.stored_rows and "audio" not in model.inputs:
        held = f"The model holds the values of {record.stored_rows:,} training rows, without ids."
        note(held + _ALSO_HELD.get(record.method, ""))
    elif record.method == Method.domains and "audio" not in model.inputs:
        note("The corners of the model's hulls are values of training rows, without ids.")
