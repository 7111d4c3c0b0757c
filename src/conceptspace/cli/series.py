"""conceptspace series"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def series(
    data: options.DataFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The table of qualities to write.")
    ],
    id_column: Annotated[
        str | None, typer.Option("--id", metavar="COLUMN", help="The column that names each series.")
    ] = None,
    time: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="With a row per reading: its time.")
    ] = None,
    channels: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="With a row per reading: by default, all that vary."),
    ] = None,
    samples: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="FIRST LAST", help="With a row per series: its first and last column of readings."
        ),
    ] = None,
    rate: Annotated[
        float | None, typer.Option(help="Readings per unit of time, if there is no --time.")
    ] = None,
    parts: Annotated[
        int, typer.Option(min=0, help="How many stretches get a level and roughness each.")
    ] = 10,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Turn sensor series into a table of named qualities, for `learn` and `classify`."""
    from conceptspace._files import check_output
    from conceptspace.cli._terminal import note, progress
    from conceptspace.qualities.series import series_qualities
    from conceptspace.qualities.series_table import is_steady, long_series, wide_series
    from conceptspace.space.text import find_name
    from conceptspace.tables import check_format, read_examples, write_table
    from conceptspace.tables.writing import beside

    if (samples is None and id_column is None) or (samples and (time or channels)) or (time and rate):
        raise typer.BadParameter(
            "Give --samples FIRST LAST for a row per series. "
            "For a row per reading give --id, with --time or --rate."
        )
    check_format(output)
    check_output(output, [data])
    with progress(f"Measuring {data.name}"):
        read = read_examples(data, label=None, id_column=id_column, options=reading, screen=False)
        table = read.features
        if samples:
            first, last = (table.columns.index(find_name(name, table.columns)) for name in samples)
            readings = table.columns[first : last + 1]
            found = wide_series(table.with_columns(read.ids) if id_column else table, readings)
        else:
            table, name = table.with_columns(read.ids), read.ids.name
            time = time and find_name(time, table.columns)
            chosen = [find_name(channel, table.columns) for channel in options.split_names(channels)] or [
                c.name
                for c in table
                if c.dtype.is_numeric() and c.name != time and not is_steady(table, name, c.name)
            ]
            found = long_series(table, name, time, chosen)
        qualities = series_qualities(
            found.readings, found.rate if rate is None else rate, parts, found.channels, jobs
        )
        write_table([beside(found.details, qualities)], output)
    note(*read.notes, f"Wrote {qualities.width} qualities of {qualities.height:,} series to {output}.")
