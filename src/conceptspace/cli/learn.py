"""conceptspace learn"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _methods as methods
from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound
from conceptspace.cli import report as pages

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def learn(
    data: sound.PartsOrSounds,
    output: options.ModelOutput,
    label: options.Label = None,
    id_column: options.IdColumn = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    group: options.Group = None,
    no_group: options.NoGroup = False,
    weight: options.Weight = None,
    class_weight: options.ClassWeight = None,
    method: methods.MethodOption = methods.Method.concepts,
    max_regions: Annotated[int | None, typer.Option(min=1, help="The most regions per concept.")] = None,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="Rules for --method logic.")] = None,
    unknown_rate: options.UnknownRate = None,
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
    from conceptspace._files import check_output
    from conceptspace.cli._examples import examples_from
    from conceptspace.cli._learning import learn_folder, learn_table
    from conceptspace.cli._parts import parts_of
    from conceptspace.cli._summaries import note_stored_rows, show_held_out
    from conceptspace.cli._terminal import say
    from conceptspace.language.grammar import counted
    from conceptspace.qualities.sound.files import is_sound

    settings = options.learner_settings(words, seed, jobs, unknown_rate, class_weight)
    settings |= options.for_method(
        method,
        ("--max-regions", "max_regions", max_regions, methods.Method.concepts),
        ("--rules", "rules", rules, methods.Method.logic),
    )
    parts = parts_of(data, scheduler)
    inputs = [data, words, rules, labels, places, *(part.path for part in parts)]
    check_output(output, filter(None, inputs))
    pages.check_report(report, [output, *inputs])
    recordings = is_sound(data) and not parts
    if labels or (not recordings and (parts or data.exists())):
        options.require_label(label)

    if recordings:
        from conceptspace.learn.recordings import read_labels

        options.refuse("a table", ignore=ignore, keep=keep, group=group, weight=weight, circular=circular)
        beside: dict[str, Any] = {"background": background, "places": places}
        if labels and label:
            beside["labels"] = read_labels(labels, label, id_column or "file", reading)
        else:
            options.refuse("a table, or with --labels", label=label, id=id_column)
        estimator, audio = methods.for_recordings(method, settings)
        audio = sound.changed(audio, band, window, channel)
        learnt = learn_folder(estimator, data, audio, scheduler, beside, audit=report is not None)
    else:
        options.refuse("recordings", band=band, window=window, channel=channel)
        options.refuse("recordings", labels=labels, background=background, places=places)
        estimator = methods.for_table(method, settings, circular, weight)
        roles = options.roles(label, id_column, group, no_group, weight)
        with examples_from(data, parts, scheduler, jobs, ignore, keep, options=reading, **roles) as read:
            learnt = learn_table(estimator, *read, audit=report is not None)
    learnt.model.save(output)
    if report:
        pages.report_learnt(report, learnt, output.stem, jobs)
    show_held_out(learnt.model)
    say(f"\nSaved {counted(len(learnt.model), 'concept')} to {output}.")
    note_stored_rows(learnt.model)
    raise typer.Exit(int(learnt.skipped))
