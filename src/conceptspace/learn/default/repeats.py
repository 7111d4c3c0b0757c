"""Recognising, in the table given for an update, the rows that the model has learnt from already."""

from typing import Any

import numpy as np
import polars as pl

from conceptspace._checks import require
from conceptspace._typing import Ints
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum, row_hashes
from conceptspace.model.witnesses import share_found, witnesses_of
from conceptspace.space import Category, Linear, Points
from conceptspace.space.dimensions import UNSEEN

#: With this share of a table's witnesses found, its rows are all there but for a few corrections.
_NEARLY_ALL = 0.7


def witnessed(points: Points, labels: list[Any]) -> tuple[int, tuple[int, ...]]:
    """An entry for ``Provenance.tables``."""
    hashes = _labelled_hashes(points, labels)
    return len(hashes), witnesses_of(hashes)


def holds_earlier_rows(model: ConceptModel, points: Points, labels: list[Any]) -> bool:
    """Whether the table has all the model's examples. One that plainly has only some is refused."""
    if model.provenance.checksum.matches(Checksum.of(points)):
        return True
    hashes = _labelled_hashes(points, labels)
    shares = [share_found(own, hashes, count) for count, own in model.provenance.tables if own]
    if not any(shares):
        return False
    earlier = sum(count for count, _ in model.provenance.tables)
    require(
        min(shares) >= _NEARLY_ALL and len(hashes) >= _NEARLY_ALL * earlier,
        "The table has some of the rows that the model has learnt from, but not all, and they would count "
        "twice. Give the new rows alone, or the whole table with the new rows added.",
    )
    return True


def _labelled_hashes(points: Points, labels: list[Any]) -> Ints:
    return row_hashes(points)[np.array([label is not None for label in labels], bool)]


def as_table(points: Points) -> pl.DataFrame:
    """The points as a user would have written them."""
    columns = []
    for at, dimension in enumerate(points.space.dimensions):
        column = pl.Series(dimension.name, points.values[:, at], nan_to_null=True)
        if isinstance(dimension, Category):
            words = dict(enumerate(dimension.categories))
            words |= {UNSEEN - nth: word for nth, word in enumerate(points.unseen.get(at, ()))}
            column = column.cast(pl.Int64).replace_strict(words, default=None, return_dtype=pl.String)
            only_truths = dimension.boolean and not points.unseen.get(at)
            column = column == "yes" if only_truths else column.cast(pl.Categorical)
        elif isinstance(dimension, Linear) and dimension.form == "date":
            column = (column * 86_400_000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
        elif at in points.censored:
            signs = pl.Series(np.array(["", ">", "<"])[points.censored[at]])
            column = (signs + column.cast(pl.String)).rename(dimension.name)
        columns.append(column)
    return pl.DataFrame(columns)
