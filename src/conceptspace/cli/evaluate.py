"""conceptspace evaluate"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound

if TYPE_CHECKING:
    from conceptspace.model import ConceptModel
    from conceptspace.tables import Cases, ReadOptions


@options.reads_tables
def evaluate(
    model_file: options.ModelFile,
    data: sound.TableOrSounds,
    label: options.TrueLabel = None,
    channel: sound.Channel = None,
    places: sound.Places = None,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Compare a model's answers with the true labels of some cases."""
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for
    from conceptspace.qualities.sound.files import is_sound

    model = load(model_file)
    if is_sound(data):
        from conceptspace.model.recordings import recording_cases

        options.refuse("a table", label=label)
        with sound.listening(model, [data], places, channel, jobs) as files:
            cases = recording_cases(model, (file for file in files if not file.unreadable))
            _compare(model, cases, "No sounding recording is in a subfolder.", jobs)
        return
    options.refuse("recordings", channel=channel, places=places)
    label = options.label_column(label, model.provenance.label)
    _compare(
        model, cases_for(model, data, label=label, options=reading), f"No row has a label in {label!r}.", jobs
    )


def _compare(model: "ConceptModel", batches: Iterable["Cases"], if_unlabelled: str, jobs: int | None) -> None:
    from conceptspace.cli._summaries import show_held_out, show_performance
    from conceptspace.cli._terminal import note, progress, say, show_table
    from conceptspace.errors import InputError
    from conceptspace.language.verdicts import UNKNOWN
    from conceptspace.model.evaluation import Evaluation, seldom_named

    evaluation = Evaluation(model)
    with progress("Classifying"):
        for cases in batches:
            note(*cases.notes)
            evaluation.add(cases, jobs)
    if evaluation.unlabelled:
        note(f"Rows without a label were left out: {evaluation.unlabelled:,}.")
    confusion = evaluation.confusion
    if not confusion.counts.any() and not evaluation.foreign:
        raise InputError(if_unlabelled)
    title = "Accuracy of the nearest concept"
    if model.provenance.checksum.matches(evaluation.checksum):
        say("These are the training examples, so only the held-out figures are a fair test.\n")
        show_held_out(model)
        title = "\nNot to be reported, since the model has seen them: accuracy on its training examples"
    if confusion.statuses is not None and confusion.counts.any():
        show_performance(model, confusion, title)
        cases, right = confusion.statuses
        if right[UNKNOWN]:
            labelled = (right.sum() - right[UNKNOWN]) / cases.sum()
            say(f"\nAn unknown case gets no label. Counting those as wrong, the accuracy is {labelled:.1%}.")
        note(*seldom_named(model, confusion))
    if evaluation.foreign:
        say("\nThese labels are no concept of the model, and are not counted above:")
        show_table(
            ["label", "rows", "called unknown"],
            ([name, f"{n.sum():,}", f"{n[UNKNOWN] / n.sum():.0%}"] for name, n in evaluation.foreign.items()),
        )
