"""conceptspace evaluate"""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def evaluate(
    model_file: options.ModelFile,
    data: options.DataFile,
    label: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of true labels; by default, as in learning."),
    ] = None,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Compare a model's answers with the true labels of some cases."""
    from conceptspace.cli._summaries import show_accuracy
    from conceptspace.cli._terminal import note, progress, say, show_table
    from conceptspace.errors import InputError
    from conceptspace.language.verdicts import STATUSES, UNKNOWN
    from conceptspace.model import load
    from conceptspace.model.evaluation import Evaluation
    from conceptspace.model.reading import cases_for

    model = load(model_file)
    if (label := label or model.provenance.label) is None:
        raise InputError("The model does not know which column holds the labels. Name it with --label.")
    evaluation = Evaluation(model)
    with progress("Classifying"):
        for cases in cases_for(model, data, label=label, options=reading):
            note(*cases.notes)
            evaluation.add(cases.features, cases.labels, jobs)
    if evaluation.unlabelled:
        note(f"Rows without a label were left out: {evaluation.unlabelled:,}.")
    if not evaluation.rows.any() and not evaluation.foreign:
        raise InputError(f"No row has a label in {label!r}.")
    if evaluation.rows.any():
        show_accuracy(model, evaluation.confusion, "Accuracy of the nearest concept")
        say()
        by_status = zip(STATUSES, evaluation.rows, evaluation.right, strict=True)
        show_table(
            ["status", "rows", "right"], ([s, f"{n:,}", f"{right / n:.0%}"] for s, n, right in by_status if n)
        )
    if evaluation.foreign:
        say("\nThese labels are no concept of the model, and are not counted above:")
        show_table(
            ["label", "rows", "called unknown"],
            ([name, f"{n.sum():,}", f"{n[UNKNOWN] / n.sum():.0%}"] for name, n in evaluation.foreign.items()),
        )
