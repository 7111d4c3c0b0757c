"""conceptspace inspect"""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def inspect(
    data: options.DataFile,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also look for columns that give this label away.")
    ] = None,
    id_column: options.IdColumn = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Show how each column of a table is read, and which cells are not understood."""
    from conceptspace.cli._summaries import show_columns
    from conceptspace.cli._terminal import note, say, show_table
    from conceptspace.tables import read_examples

    examples = read_examples(data, label=label, id_column=id_column, options=reading)
    say(f"{len(examples.ids):,} rows and {len(examples.columns):,} columns.\n")
    show_columns(examples.columns)
    strays = [
        (column.name, row, cell) for column in examples.columns for row, cell in column.not_understood_cells
    ]
    if strays:
        total = sum(column.not_understood for column in examples.columns)
        say(f"\nCells that were not understood, and count as not measured ({len(strays):,} of {total:,}):")
        show_table(["column", "row", "cell"], strays)
    note(*examples.notes)
