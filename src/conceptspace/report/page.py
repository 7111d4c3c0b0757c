"""The report: one HTML file that needs nothing else."""

import base64
import hashlib
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import polars as pl

from conceptspace._files import replacing
from conceptspace.concepts.usual import FEW_EXAMPLES
from conceptspace.language.verdicts import STATUSES, UNKNOWN
from conceptspace.model.evaluation import concept_figures, overall_figures, seldom_named, status_figures
from conceptspace.report import methods
from conceptspace.report.cards import cards
from conceptspace.report.cases import Caseload
from conceptspace.report.figures import MOST_MAPPED, figures
from conceptspace.report.looks import marker
from conceptspace.report.markup import asset, render
from conceptspace.report.plot.marks import is_crowded
from conceptspace.tables import ColumnReport

_MOST_COLUMNS, _MOST_SUSPECTS = 300, 10
_GLYPHS = dict(zip("os^DvP<X>p", "●■▲◆▼✚◄✖►⬟", strict=True))


def write_report(
    path: str | os.PathLike[str],
    caseload: Caseload,
    *,
    title: str | None = None,
    columns: Sequence[ColumnReport] = (),
    notes: Sequence[str] = (),
    audit: pl.DataFrame | None = None,
) -> None:
    """Write the report on a caseload's model and any cases that it was given.

    ``columns`` and ``notes`` say how a file was read. ``audit`` is the table of an audit of the cases.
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
        overall=held_out and overall_figures(held_out),
        by_concept=held_out and concept_figures(model, held_out),
        by_status=held_out and status_figures(held_out),
        warnings=seldom_named(model, held_out),
        few_examples=FEW_EXAMPLES if any(c.usual and c.usual.n_spanned for c in model) else None,
        all_few=all(c.usual and c.usual.n_spanned for c in model),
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
        learnt_from=caseload.is_training_set,
        suspects=None if audit is None else _suspects(audit),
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


def _suspects(audit: pl.DataFrame) -> list[tuple[object, ...]]:
    """The id, given label, nearest concept and suspicion of the likeliest mislabels."""
    ranked = audit.filter(pl.col("suspicion") >= 0.5).sort("suspicion", descending=True, maintain_order=True)
    return ranked[[audit.columns[0], "given", "nearest", "suspicion"]].head(_MOST_SUSPECTS).rows()
