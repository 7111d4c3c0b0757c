"""Explanations as the rows of a table."""

from collections.abc import Sequence

import polars as pl

from conceptspace.language.explanation import Explanation
from conceptspace.model.model import ConceptModel


def results_table(model: ConceptModel, ids: pl.Series, explanations: Sequence[Explanation]) -> pl.DataFrame:
    """The id, then label, status, nearest, membership, probability, runner_up and reason."""
    whole = all(type(concept.name) is int for concept in model)

    def names(field: str) -> pl.Series:
        cells = [getattr(e, field) for e in explanations]
        if whole:
            return pl.Series(field, cells, pl.Int64)
        return pl.Series(field, [None if cell is None else str(cell) for cell in cells], pl.String)

    columns = [
        names("label"),
        pl.Series("status", [e.status for e in explanations], pl.String),
        names("nearest"),
        pl.Series("membership", [e.membership for e in explanations], pl.Float64).round(4),
        pl.Series("probability", [e.probability for e in explanations], pl.Float64).round(4),
        names("runner_up"),
        pl.Series("reason", [e.sentence for e in explanations], pl.String),
    ]
    taken = ids.name in {column.name for column in columns}
    return pl.DataFrame([ids.alias(f"input_{ids.name}") if taken else ids, *columns])
