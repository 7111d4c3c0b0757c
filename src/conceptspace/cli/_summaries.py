"""The tables that several commands print."""

from collections.abc import Iterable

from conceptspace.cli._terminal import note, say, show_table
from conceptspace.model import ConceptModel
from conceptspace.model.provenance import Confusion
from conceptspace.tables import ColumnReport

_ALSO_HELD = {
    "concepts": " To share a model that holds averages instead, use --max-regions 8.",
    "hyperbox": " The faces of its other boxes are training values too.",
}


def show_columns(columns: Iterable[ColumnReport]) -> None:
    """How each column was read, and what became of it."""
    show_table(
        ["column", "read as", "use", "blanks", "contents"],
        ([c.name, c.kind, c.role, c.blanks or None, c.reason or c.summary] for c in columns),
    )


def show_accuracy(model: ConceptModel, confusion: Confusion, title: str) -> None:
    """Accuracy in all and per concept, beside that of always naming the commonest."""
    cases = "recordings" if "audio" in model.inputs else "rows"
    say(f"{title}: {confusion.accuracy:.1%} of {confusion.sizes.sum():,} {cases}.")
    low, high = confusion.interval
    if high - low > 0.1:
        say(f"With so few {cases}, the true figure may be anywhere from {low:.0%} to {high:.0%}.")
    say(f"Always naming the commonest concept (the majority baseline) gives {confusion.baseline:.1%}.\n")
    show_table(
        ["concept", cases, "right", "most often taken for"],
        (
            [
                str(concept.name),
                f"{size:,}",
                f"{recall:.0%}" if size else "not checked",
                f"{model.concepts[wrong.argmax()].name} ({wrong.max():,})" if wrong.any() else None,
            ]
            for concept, size, recall, wrong in zip(
                model, confusion.sizes, confusion.recalls, confusion.mistakes, strict=True
            )
        ),
    )


def note_stored_rows(model: ConceptModel) -> None:
    """Say so if the model's file gives away rows of the table."""
    record = model.provenance
    if "audio" in model.inputs:
        return
    if record.stored_rows:
        held = f"The model holds the values of {record.stored_rows:,} training rows, without ids."
        note(held + _ALSO_HELD.get(record.method, ""))
    elif record.method == "domains":
        note("The corners of the model's hulls are values of training rows, without ids.")
