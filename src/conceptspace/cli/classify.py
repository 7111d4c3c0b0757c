"""conceptspace classify"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound

if TYPE_CHECKING:
    import polars as pl

    from conceptspace.tables import ReadOptions


@options.reads_tables
def classify(
    model_file: options.ModelFile,
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...", help="A table, its parts (files, a folder or a glob), or recordings."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A .csv, .tsv, .xlsx, .parquet or .jsonl file; - for CSV."
        ),
    ] = None,
    id_column: options.IdColumn = None,
    every_concept: Annotated[
        bool, typer.Option("--all", help="Add each concept's probability and p-value.")
    ] = False,
    copy: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Columns of the table to carry through as they are."),
    ] = None,
    channel: sound.Channel = None,
    places: sound.Places = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Give each row of a table, or each recording, a label, a status and a reason."""
    from conceptspace._progress import report
    from conceptspace.cli._parts import parts_of
    from conceptspace.cli._terminal import note
    from conceptspace.distributed.files import classified_parts
    from conceptspace.distributed.workers import workers_at
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for
    from conceptspace.model.results import classified
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.tables.parts import find_parts

    model, found = load(model_file), [parts_of(source, scheduler) for source in data]
    sounds = [is_sound(source) and not own for source, own in zip(data, found, strict=True)]
    if all(sounds):
        options.refuse("a table", id=id_column, copy=copy)
        with sound.hearing(model, data, places, channel, jobs, scheduler) as heard:
            deliver(heard.classified(every_concept), output, filter(None, [model_file, *data, places]))
        return
    if any(sounds):
        raise typer.BadParameter("Give tables or recordings, and not both.", param_hint="DATA")
    parts, copied = found[0], options.split_names(copy)
    if len(data) > 1:
        parts = [part for source, own in zip(data, found, strict=True) for part in own or find_parts(source)]
    options.refuse("recordings", channel=channel, places=places)
    if parts:
        with workers_at(scheduler, jobs) as workers:
            batches = classified_parts(workers, model, parts, id_column, reading, note, copied, every_concept)
            deliver(batches, output, [model_file, *(part.path for part in parts)])
        return

    def results() -> Iterator["pl.DataFrame"]:
        done = 0
        for cases in cases_for(model, data[0], id_column, options=reading, copy=copied):
            note(*cases.notes)
            yield classified(model, cases, every_concept, jobs)
            done += len(cases.ids)
            report(f"Classified {done:,} rows")

    deliver(results(), output, [model_file, *data])


def deliver(results: Iterable["pl.DataFrame"], output: Path | None, inputs: Iterable[Path]) -> None:
    """Show batches of results as a table, or write them to a file and say how many have each status."""
    from collections import Counter

    import polars as pl

    from conceptspace._files import check_output
    from conceptspace.cli._terminal import note, progress, show_table
    from conceptspace.language.grammar import counted
    from conceptspace.tables import check_format, write_table

    batches = iter(results)
    if output is None:
        first = True
        while True:
            with progress("Classifying"):
                batch = next(batches, None)
            if batch is None:
                return
            shown = batch.drop("nearest", "probability", "runner_up", "reason", "p_value", "at", strict=False)
            shown = shown.with_columns(batch["reason"])
            show_table(shown.columns, shown.iter_rows(), header=first)
            first = False
    if str(output) == "-":
        write_table(batches, None)
        return
    check_format(output)
    check_output(output, inputs)
    statuses: Counter[str] = Counter()

    def tallied(batch: "pl.DataFrame") -> "pl.DataFrame":
        statuses.update(dict(batch.select(pl.col("^[Ss]tatus$")).to_series().value_counts().iter_rows()))
        return batch

    with progress("Classifying"):
        write_table(map(tallied, batches), output)
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common()) or "no event"
    note(f"Wrote {counted(statuses.total(), 'row')} to {output}: {counts}.")
