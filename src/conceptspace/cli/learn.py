"""conceptspace learn"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound
from conceptspace.cli import report as pages

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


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
    weight: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="How much each row counts, such as how often it occurred."),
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
    labels: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Each recording's file and --label, in place of subfolders."),
    ] = None,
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
    from conceptspace.cli._examples import examples_from
    from conceptspace.cli._learning import learn_folder, learn_table, save_and_show
    from conceptspace.cli._parts import parts_of
    from conceptspace.qualities.sound.files import is_sound

    settings: dict[str, Any] = {"words": words, "random_state": seed, "n_jobs": jobs}
    settings |= {} if unknown_rate is None else {"unknown_rate": unknown_rate}
    settings |= options.for_method(
        method,
        ("--max-regions", "max_regions", max_regions, Method.concepts),
        ("--rules", "rules", rules, Method.logic),
    )
    if method == Method.hyperbox:
        options.refuse("the other methods", weight=weight)
    parts, make = parts_of(data, scheduler), getattr(conceptspace, _ESTIMATORS[method])
    inputs = [data, words, rules, labels, places, *(part.path for part in parts)]
    check_output(output, filter(None, inputs))
    pages.check_report(report, [output, *inputs])
    recordings = is_sound(data) and not parts
    if label is None and (labels or (not recordings and (parts or data.exists()))):
        raise typer.BadParameter("Name the column that holds each row's concept.", param_hint="--label")

    if recordings:
        from conceptspace.learn.recordings import PAPER_SETTINGS, UNKNOWN_RATE, read_labels
        from conceptspace.qualities.sound.settings import AudioSettings

        options.refuse("a table", ignore=ignore, keep=keep, group=group, weight=weight, circular=circular)
        if labels is None:
            options.refuse("a table, or with --labels", label=label, id=id_column)
        make, usual = (make.paper, PAPER_SETTINGS) if method == Method.potential else (make, AudioSettings())
        beside: dict[str, Any] = {"background": background, "places": places}
        beside["labels"] = labels and label and read_labels(labels, label, id_column or "file", reading)
        estimator = make(**{"unknown_rate": UNKNOWN_RATE} | settings)
        model, skipped = learn_folder(
            estimator, data, sound.changed(usual, band, window, channel), scheduler, beside
        )
        save_and_show(model, output)
        if report:
            pages.report_folder(report, model, output.stem, data, places, jobs)
        raise typer.Exit(int(skipped))

    options.refuse("recordings", band=band, window=window, channel=channel)
    options.refuse("recordings", labels=labels, background=background, places=places)
    estimator = make(circular=options.periods(circular), **settings)
    choices = {"label": label, "id_column": id_column, "group": group, "weight": weight, "options": reading}
    with examples_from(data, parts, scheduler, jobs, ignore, keep, **choices) as (examples, parted):
        model = learn_table(estimator, examples, parted)
    save_and_show(model, output)
    if report:
        pages.report_examples(report, model, output.stem, examples, jobs)
