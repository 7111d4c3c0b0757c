"""The tables that several commands print."""

from collections.abc import Iterable

from conceptspace.cli._terminal import note, say, show_table
from conceptspace.model import ConceptModel
from conceptspace.model.evaluation import concept_figures, overall_figures, status_figures
from conceptspace.model.performance import Confusion
from conceptspace.tables import ColumnReport


def show_columns(columns: Iterable[ColumnReport]) -> None:
    """How each column was read, and what became of it."""
    show_table(
        ["column", "read as", "use", "blanks", "contents"],
        ([c.name, c.kind, c.role, c.blanks or None, c.reason or c.summary] for c in columns),
    )


def show_held_out(model: ConceptModel) -> None:
    """What the held-out pass found."""
    record = model.provenance
    if record.held_out is not None:
        by = f": {record.group}" if record.group else ""
        show_performance(model, record.held_out, f"Held-out accuracy ({record.validation}{by})")
    elif len(model) == 1:
        say("No accuracy can be given for one concept, since every case would be named so.")
    else:
        say("No accuracy can be given: no concept has enough separate examples to hold some out.")


def show_performance(model: ConceptModel, confusion: Confusion, title: str) -> None:
    """Accuracy in all, by concept and by status, beside that of always naming the commonest."""
    cases = "recordings" if "audio" in model.inputs else "rows"
    say(f"{title}: {confusion.accuracy:.1%} of {confusion.sizes.sum():,} {cases}.")
    low, high = confusion.interval
    if high - low > 0.1:
        say(f"With so few {cases}, the true figure may be anywhere from {low:.0%} to {high:.0%}.")
    say(f"Always naming the commonest concept (the majority baseline) gives {confusion.baseline:.1%}.\n")
    show_table(["measure", "value", "95% interval"], overall_figures(confusion))
    say()
    show_table(
        ["concept", cases, "recall", "precision", "most often taken for"], concept_figures(model, confusion)
    )
    if confusion.statuses is not None:
        say()
        show_table(["status", cases, "right"], status_figures(confusion))


def note_stored_rows(model: ConceptModel) -> None:
    """Say so if the model's file gives away rows of the table."""
    record = model.provenance
    if "audio" in model.inputs:
        return
    if record.stored_rows:
        held = f"The model holds the values of {record.stored_rows:,} training rows, without ids."
        note(held + " The faces of its other boxes are training values too." * (record.method == "hyperbox"))
    elif record.method == "domains":
        note("The corners of the model's hulls are values of training rows, without ids.")
