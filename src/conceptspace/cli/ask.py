"""conceptspace ask"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    import polars as pl

    from conceptspace.concepts.conversion import Conversion
    from conceptspace.model import ConceptModel
    from conceptspace.model.relations import Relations
    from conceptspace.tables import ReadOptions

_POOR_AGREEMENT = 0.7


@options.reads_tables
def ask(
    model_file: options.ModelFile,
    formula: Annotated[
        str | None, typer.Argument(metavar="[FORMULA]", help="Such as 'oak and not length is high'.")
    ] = None,
    data: Annotated[Path | None, typer.Argument(metavar="[DATA]", help="A table of cases.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="A file for each row's degree; - for CSV."),
    ] = None,
    id_column: options.IdColumn = None,
    truth: Annotated[bool, typer.Option("--truth", help="Give only the truth over all rows.")] = False,
    norm: Annotated[
        str, typer.Option(metavar="NAME", help="minimum, product, bounded or drastic.")
    ] = "minimum",
    implication: Annotated[str, typer.Option(metavar="NAME", help="material or residual.")] = "material",
    for_all: Annotated[str, typer.Option(metavar="NAME", help="Such as minimum or mean.")] = "minimum",
    exists: Annotated[str, typer.Option(metavar="NAME", help="Such as maximum or mean.")] = "maximum",
    about: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Relate only these concepts.")
    ] = None,
    over: Annotated[
        Path | None, typer.Option(metavar="DATA", help="Cases over which to look for implications.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many relations of each kind.")] = 10,
    cuboids: Annotated[int, typer.Option(min=1, metavar="N", help="Cuboids for each converted concept.")] = 3,
    *,
    reading: "ReadOptions",
) -> None:
    """Ask how far a formula holds, or how the concepts relate.

    With DATA, the answer is each row's degree, or one number if the formula says "for all" or "exists".
    Without DATA, it comes from the concepts' shapes. Without FORMULA, the concepts' relations are listed.
    """
    if formula is not None and (about or over):
        raise typer.BadParameter("--about and --over list relations, and take no FORMULA.")
    if data is None and (output or truth):
        raise typer.BadParameter("--output and --truth need a FORMULA and DATA.")

    import polars as pl

    from conceptspace._files import check_output
    from conceptspace.cli._terminal import note, progress, say
    from conceptspace.logic import Logic
    from conceptspace.model import load
    from conceptspace.model.asking import resolve
    from conceptspace.tables.writing import beside, check_format

    model, logic = load(model_file), Logic(norm, implication, for_all, exists)
    if formula is None:
        rows = None if over is None else _read(model, over, id_column, reading)[1]
        return _show_relations(model, rows, options.split_names(about) or None, top, cuboids)
    if data is None:
        return _show_answer(model, formula, cuboids)
    bound = resolve(model, formula)
    if output is not None and str(output) != "-":
        check_format(output)
        check_output(output, [model_file, data])
    ids, rows = _read(model, data, id_column, reading)
    whole = truth or bound.is_closed
    with progress("Asking"):
        points = model.space.encode(rows)
        degrees = [bound.truth(points, logic)] if whole else bound.membership(points, logic)
    column = pl.Series("truth" if whole else "degree", degrees).fill_nan(None)
    if whole and output is None:
        return say(f"{column[0]:.4f}")
    if column.null_count():
        note(f"Rows whose degree hangs on a blank cell have none: {column.null_count():,}.")
    labels = pl.Series("formula", [str(bound)]) if whole else ids
    _deliver(beside(labels.to_frame(), column.to_frame()), output)
    return None


def _read(
    model: "ConceptModel", data: Path, id_column: str | None, reading: "ReadOptions"
) -> tuple["pl.Series", "pl.DataFrame"]:
    """All the rows at once, since a quantifier anywhere in a formula speaks of them all."""
    import polars as pl

    from conceptspace.cli._terminal import note, progress
    from conceptspace.model.reading import cases_for

    with progress("Reading"):
        batches = list(cases_for(model, data, id_column, options=reading))
    note(*(line for cases in batches for line in cases.notes))
    ids, features = [cases.ids for cases in batches], [cases.features for cases in batches]
    return pl.concat(ids), pl.concat(features, how="vertical_relaxed")


def _deliver(table: "pl.DataFrame", output: Path | None) -> None:
    from conceptspace.cli._terminal import note, show_table
    from conceptspace.language.grammar import counted
    from conceptspace.tables import write_table

    if output is None:
        show_table(table.columns, table.iter_rows())
        return
    to_file = str(output) != "-"
    write_table([table.with_columns(table[:, 1].round(4))], output if to_file else None)
    if to_file:
        note(f"Wrote {counted(len(table), 'row')} to {output}.")


def _show_answer(model: "ConceptModel", formula: str, n_cuboids: int) -> None:
    from conceptspace.cli._terminal import note, progress, say
    from conceptspace.model import ConceptModel
    from conceptspace.model.asking import reason

    with progress("Reasoning"):
        answer = reason(model, formula, n_cuboids)
    _note_fit(answer.conversions)
    say(f"{answer.degree:.4f}")
    if answer.concept is None:
        note("That is the share of the premise that lies in the conclusion.")
        return
    note("That is the height of the cuboids that the formula describes. Their core is:")
    phrases = ConceptModel(model.space, (answer.concept,), words=model.phrases.words).phrases
    ranges = {phrases.scale(at).name: phrases.usual(0, at) for at in range(len(model.space))}
    note(*(f"  {name}: {text}" for name, text in ranges.items() if text))
    if any(phrases.scale(at).is_circular for at in range(len(model.space))):
        note("Cuboids can meet inside a circle, where no case lies. For the degree of real cases, give DATA.")


def _note_fit(conversions: Iterable["Conversion"]) -> None:
    from conceptspace.cli._terminal import note

    if fitted := [conversion for conversion in conversions if not conversion.exact]:
        note("Cuboids were fitted to the concepts, and the answers are about the cuboids.")
        note(*(f"  {fit}{' A poor fit.' * (fit.agreement < _POOR_AGREEMENT)}" for fit in fitted))


def _show_relations(
    model: "ConceptModel", rows: "pl.DataFrame | None", names: Iterable[str] | None, top: int, n_cuboids: int
) -> None:
    from conceptspace._checks import require
    from conceptspace.cli._terminal import progress, say, show_table
    from conceptspace.model.implications import best_implications
    from conceptspace.model.relations import Relations

    with progress("Relating the concepts"):
        relations = Relations(model, rows, names, n_cuboids)
        require(len(relations.names) > 1 or rows is not None, "Relations need two concepts or more.")
        sections = _sections(relations, top)
        if rows is not None:
            sections["implication over the rows", "confidence", "baseline", "rows"] = [
                (found.formula, found.confidence, found.baseline, round(found.support))
                for found in best_implications(model, rows, top, names)
            ]
    _note_fit(relations.conversions)
    for at, headers in enumerate(headers for headers, lines in sections.items() if lines):
        if at:
            say()
        show_table(headers, sections[headers])


def _sections(relations: "Relations", top: int) -> dict[tuple[str, ...], list[tuple]]:
    """The strongest relations of each kind, under their column headers."""
    import numpy as np

    from conceptspace.logic.formula import Implies, Name

    names, similarity, inclusion = relations.names, relations.similarity, relations.inclusion
    ordered = [(a, b) for a, b in np.ndindex(inclusion.shape) if a != b and not np.isnan(inclusion[a, b])]
    alike = sorted(((a, b) for a, b in ordered if a < b), key=lambda pair: -similarity[pair])
    measures = {"similarity": similarity, "overlap": relations.overlap}
    if relations.overlap_on_rows is not None:
        measures["overlap on the rows"] = relations.overlap_on_rows
    return {
        ("concept", "and", *measures): [
            (str(names[a]), str(names[b]), *(f"{table[a, b]:.3f}" for table in measures.values()))
            for a, b in alike[:top]
        ],
        ("implication", "inclusion"): [
            (Implies(Name(str(names[a])), Name(str(names[b]))), f"{inclusion[a, b]:.3f}")
            for a, b in sorted(ordered, key=lambda pair: -inclusion[pair])[:top]
        ],
        ("concept", "between", "and", "degree"): [
            (*map(str, triple[:3]), f"{triple.degree:.3f}") for triple in relations.between[:top]
        ],
    }
