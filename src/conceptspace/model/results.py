"""Explanations as the rows of a table."""

import polars as pl

from conceptspace.language.explanation import Explanations
from conceptspace.model.model import ConceptModel
from conceptspace.tables.writing import beside


def results_table(model: ConceptModel, ids: pl.Series, explanations: Explanations) -> pl.DataFrame:
    """The id, then label, status, nearest, membership, probability, runner_up and reason."""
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
    ]
    return beside(ids.to_frame(), pl.DataFrame(columns))
