"""Explanations as the rows of a table."""

from typing import Any

import polars as pl

from conceptspace._typing import Floats
from conceptspace.language.explanation import Explanations
from conceptspace.model.model import ConceptModel
from conceptspace.tables import Cases
from conceptspace.tables.writing import beside


def results_table(model: ConceptModel, ids: pl.Series, explanations: Explanations) -> pl.DataFrame:
    """The id, then label, status, nearest, membership, probability, runner_up, reason and p_value."""
    whole = all(type(concept.name) is int for concept in model)
    texts = {concept.name: str(concept.name) for concept in model}

    def names(field: str) -> pl.Series:
        cells = explanations.column(field)
        return (
            pl.Series(field, cells, pl.Int64)
            if whole
            else pl.Series(field, list(map(texts.get, cells)), pl.String)
        )

    columns = [
        names("label"),
        pl.Series("status", explanations.column("status"), pl.String),
        names("nearest"),
        pl.Series("membership", explanations.column("membership"), pl.Float64).round(4),
        pl.Series("probability", explanations.column("probability"), pl.Float64).round(4),
        names("runner_up"),
        pl.Series("reason", explanations.sentences, pl.String),
        _p_values("p_value", explanations.column("p_value")),
    ]
    return beside(ids.to_frame(), pl.DataFrame(columns))


def classified(model: ConceptModel, cases: Cases, every_concept: bool, n_jobs: int | None) -> pl.DataFrame:
    """What ``classify`` writes: the results, any columns for ``every_concept``, and those copied."""
    points = model.space.encode(cases.features)
    table = results_table(model, cases.ids, model.explain(points, n_jobs))
    if every_concept:
        table = beside(
            table, concept_columns(model, model.predict_proba(points, n_jobs), model.p_values(points, n_jobs))
        )
    if cases.copied is None:
        return table
    return table.hstack(beside(cases.copied, table)[:, : cases.copied.width])


def concept_columns(model: ConceptModel, probabilities: Floats, p_values: Floats) -> pl.DataFrame:
    """``probability_NAME`` for each concept, then ``p_value_NAME``."""
    return pl.DataFrame(
        [
            pl.Series(f"probability_{c.name}", own).round(4)
            for c, own in zip(model, probabilities.T, strict=True)
        ]
        + [_p_values(f"p_value_{c.name}", own) for c, own in zip(model, p_values.T, strict=True)]
    )


def _p_values(name: str, values: Any) -> pl.Series:
    return pl.Series(name, values, pl.Float64).round(4)
