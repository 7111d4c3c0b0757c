"""conceptspace explain"""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def explain(
    model_file: options.ModelFile,
    data: options.DataFile,
    cases: Annotated[
        list[str] | None, typer.Argument(metavar="[CASE]...", help="Ids, or row numbers from 1.")
    ] = None,
    id_column: options.IdColumn = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Show the evidence behind the verdict on some cases."""
    from conceptspace.cli._terminal import say
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for

    model = load(model_file)
    for batch in cases_for(model, data, id_column, options=reading):
        wanted = batch.ids.cast(str).is_in(cases) if cases else batch.ids.is_not_null()
        for name, explanation in zip(
            batch.ids.filter(wanted), model.explain(batch.features.filter(wanted)), strict=True
        ):
            say(f"{name}: {explanation}")
