"""The report: one HTML file that needs nothing else."""

import base64
import hashlib
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from conceptspace._files import replacing
from conceptspace.language.verdicts import STATUSES, UNKNOWN
from conceptspace.report import methods
from conceptspace.report.cards import cards
from conceptspace.report.cases import Caseload
from conceptspace.report.figures import MOST_MAPPED, figures
from conceptspace.report.looks import marker
from conceptspace.report.markup import asset, render
from conceptspace.report.plot.marks import is_crowded
from conceptspace.tables import ColumnReport

_MOST_COLUMNS = 300
_GLYPHS = dict(zip("os^DvP<X>p", "●■▲◆▼✚◄✖►⬟", strict=True))


def write_report(
    path: str | os.PathLike[str],
    caseload: Caseload,
    *,
    title: str | None = None,
    columns: Sequence[ColumnReport] = (),
    notes: Sequence[str] = (),
    learnt_from: bool = False,
) -> None:
    """Write the report on a caseload's model and any cases that it was given.

    ``columns`` and ``notes`` say how a file was read. ``learnt_from`` says that the cases are the examples.
    """
    model, script = caseload.model, asset("report.js")
    points, labels = caseload.sample()
    headers, column_rows = methods.column_table(model, columns)
    sentence, references = methods.method_of(model)
    cases, held_out = caseload.listed(), model.provenance.held_out
    page = render(
        "report.html",
        title=title or Path(path).stem,
        model=model,
        noun="recording" if "audio" in model.inputs else "row",
        names=[model.phrases.concept(k) for k in range(len(model))],
        glyphs=[_GLYPHS[marker(k)] for k in range(len(model))],
        numbered=is_crowded(model),
        held_out=held_out,
        mistakes=None if held_out is None else held_out.mistakes,
        cards=cards(model, MOST_MAPPED),
        rules=model.decision.rules(model.phrases),
        figures=figures(model, points, labels),
        strangers=caseload.counts[UNKNOWN] if labels is None else (model.positions(labels) < 0).any(),
        n_drawn=0 if points is None else len(points),
        headers=headers,
        column_rows=column_rows[:_MOST_COLUMNS],
        n_columns=len(column_rows),
        notes=[*methods.reading_notes(model), *notes],
        cases=list(zip(cases, model.positions([case.given for case in cases]), strict=True)),
        labelled=caseload.is_labelled,
        learnt_from=learnt_from,
        tallies=list(zip(STATUSES, caseload.counts.tolist(), caseload.quotas.tolist(), strict=True))[::-1],
        n_cases=int(caseload.counts.sum()),
        method=sentence,
        references=references,
        settings=methods.settings_of(model),
        version=version("conceptspace"),
        style=asset("parts.css") + asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode())
