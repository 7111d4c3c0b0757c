"""conceptspace audit"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _methods as methods
from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound
from conceptspace.cli import report as pages

if TYPE_CHECKING:
    import polars as pl

    from conceptspace.tables import ReadOptions

_LEAST_SHOWN, _MOST_SHOWN = 5, 20
#: From this suspicion, a label is more likely wrong than right.
_SUSPECT = 0.5


@options.reads_tables
def audit(
    data: sound.TableOrSounds,
    label: options.Label = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A table with a line for each row, or an .html page."
        ),
    ] = None,
    id_column: options.IdColumn = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    group: options.Group = None,
    no_group: options.NoGroup = False,
    weight: options.Weight = None,
    class_weight: options.ClassWeight = None,
    method: methods.MethodOption = methods.Method.concepts,
    unknown_rate: options.UnknownRate = None,
    circular: options.Circular = None,
    words: options.Words = None,
    band: sound.Band = None,
    window: sound.Window = None,
    channel: sound.Channel = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Judge each labelled example by a model that never saw it, and list the likeliest mislabels first."""
    from conceptspace._checks import require
    from conceptspace._files import check_output
    from conceptspace.cli._examples import examples_from
    from conceptspace.cli._learning import learn_folder, learn_table
    from conceptspace.cli._parts import parts_of
    from conceptspace.cli._summaries import show_held_out
    from conceptspace.cli._terminal import note, say
    from conceptspace.learn.audit import NOTHING_TO_HOLD_OUT
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.tables import check_format, write_table

    is_page = output is not None and output.suffix.lower() in (".html", ".htm")
    require(str(output) != "-", "An audit prints its own summary. Name a file for the table.")
    if output is not None:
        check_output(output, filter(None, [data, words]))
        if not is_page:
            check_format(output)
    require(not parts_of(data, None), "An audit needs the whole table in one file.")
    settings = options.learner_settings(words, seed, jobs, unknown_rate, class_weight)
    if is_sound(data):
        options.refuse("a table", label=label, id=id_column, ignore=ignore, keep=keep, group=group)
        options.refuse("a table", weight=weight, circular=circular)
        estimator, audio = methods.for_recordings(method, settings)
        learnt = learn_folder(
            estimator, data, sound.changed(audio, band, window, channel), None, {}, audit=True
        )
    else:
        options.refuse("recordings", band=band, window=window, channel=channel)
        options.require_label(label if data.exists() else "")
        estimator = methods.for_table(method, settings, circular, weight)
        roles = options.roles(label, id_column, group, no_group, weight)
        with examples_from(data, [], None, jobs, ignore, keep, options=reading, **roles) as (examples, _):
            learnt = learn_table(estimator, examples, None, audit=True)
    require(learnt.audit is not None, NOTHING_TO_HOLD_OUT)
    assert learnt.audit is not None
    if output is not None and is_page:
        pages.report_learnt(output, learnt, data.stem, jobs)
    elif output is not None:
        write_table([learnt.audit], output)
        note(f"Wrote a line for each row to {output}.")
    _show_suspects(learnt.audit)
    say()
    show_held_out(learnt.model)
    raise typer.Exit(int(learnt.skipped))


def _show_suspects(table: "pl.DataFrame") -> None:
    import polars as pl

    from conceptspace.cli._terminal import say, show_table

    ranked = table.drop_nulls("suspicion").sort("suspicion", descending=True, maintain_order=True)
    count = ranked.filter(pl.col("suspicion") >= _SUSPECT).height
    say(
        f"{count:,} of {ranked.height:,} labels are less likely than not, by models that never saw them. "
        "Where concepts overlap, many of those are still right. The most suspect come first.\n"
    )
    shown = ranked.head(min(max(count, _LEAST_SHOWN), _MOST_SHOWN))[
        [table.columns[0], "given", "nearest", "status", "suspicion", "reason"]
    ]
    show_table(shown.columns, shown.iter_rows())
