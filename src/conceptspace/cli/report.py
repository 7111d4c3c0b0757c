"""conceptspace report"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound

if TYPE_CHECKING:
    from conceptspace.cli._learning import Learnt
    from conceptspace.report.cases import Caseload
    from conceptspace.tables import ReadOptions

ReportFile = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a report on the model.")
]


@options.reads_tables
def report(
    model_file: options.ModelFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    data: Annotated[
        Path | None, typer.Argument(metavar="[DATA]", help="A table or recordings, to list as cases.")
    ] = None,
    id_column: options.IdColumn = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A column of labels to show beside the answers.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The heading; by default, the model file's name.")] = None,
    max_cases: Annotated[int | None, typer.Option(min=0, help="The most cases to list: 1,000.")] = None,
    channel: sound.Channel = None,
    places: sound.Places = None,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Write one HTML page on a model and, given data, its cases. It needs no other file or network."""
    from conceptspace.cli._terminal import note, progress
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.report.cases import Caseload

    check_report(output, [model_file, data, places])
    caseload, title = Caseload(load(model_file), max_cases, jobs), title or model_file.stem
    if data is not None and is_sound(data):
        options.refuse("a table", id=id_column, label=label)
        _report_recordings(output, caseload, title, data, places, channel, jobs)
        return
    options.refuse("recordings", channel=channel, places=places)
    notes: list[str] = []
    if data is None:
        options.refuse("DATA", id=id_column, label=label)
    else:
        with progress("Classifying"):
            for cases in cases_for(caseload.model, data, id_column, label, reading):
                notes += cases.notes
                caseload.add(cases.features, cases.ids, cases.labels)
    note(*notes)
    _write(output, caseload, title=title, notes=notes)


def check_report(output: Path | None, others: list[Path | None]) -> None:
    """Refuse a page that cannot be written, or that would take the place of another file of the command."""
    from conceptspace._checks import require
    from conceptspace._files import check_output

    if output is not None:
        check_output(output, filter(None, others))
        clashes = any(output.resolve() == other.resolve() for other in filter(None, others))
        require(not clashes, f"{output} is named twice. Choose another name for the report.")
        page = output.suffix.lower() in (".html", ".htm", "")
        require(page, f"A report is a web page, so its name must end in .html, unlike {output}.")


def report_learnt(output: Path, learnt: "Learnt", title: str, jobs: int | None) -> None:
    """Report on a model that has just been learnt, with the held-out verdict on each example."""
    from conceptspace.report.cases import Caseload

    caseload, audit = Caseload(learnt.model, n_jobs=jobs), learnt.audit
    if audit is not None:
        caseload.add(learnt.cases, audit[:, 0], audit["given"], audit)
    _write(output, caseload, title=title, columns=learnt.columns, notes=learnt.notes, audit=audit)


def _report_recordings(
    output: Path,
    caseload: "Caseload",
    title: str,
    source: Path,
    places: Path | None,
    channel: int | None,
    jobs: int | None,
) -> None:
    """List each recording with the verdict that ``classify`` gives it."""
    import itertools

    from conceptspace.cli._terminal import progress
    from conceptspace.model.recordings import classified, recording_cases

    model, notes = caseload.model, list[str]()
    with sound.listening(model, [source], places, channel, jobs) as files:
        with progress("Listening"):
            once, again = itertools.tee(files)
            for cases, results in zip(recording_cases(model, once), classified(model, again), strict=True):
                notes += cases.notes
                labels = cases.labels if cases.labels is not None and cases.labels.count() else None
                caseload.add(cases.features, cases.ids, labels, results.drop_nulls("nearest"), cases.files)
        _write(output, caseload, title=title, notes=notes)


def _write(output: Path, caseload: "Caseload", **details: Any) -> None:
    from conceptspace.cli._terminal import note, progress
    from conceptspace.report.page import write_report

    if caseload.is_training_set and details.get("audit") is None:
        note("These are the training examples, so their verdicts flatter the model. `audit` gives fair ones.")
    with progress("Drawing"):
        write_report(output, caseload, **details)
    listed = f", listing {caseload.quotas.sum():,} of {caseload.counts.sum():,} cases"
    note(f"Wrote the report to {output}{listed if caseload.counts.any() else ''}.")
