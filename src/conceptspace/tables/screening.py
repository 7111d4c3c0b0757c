"""Finding the columns that would mislead a learner: ids, counters, free text and copies of the label."""

import re

import polars as pl

from conceptspace.space.ids import (
    may_name_groups,
    named_as_id,
    names_groups,
    names_its_rows,
    numbers_its_rows,
)
from conceptspace.space.limits import MAX_CATEGORIES
from conceptspace.tables.cells import Column

RECODES = "it is the label under other names"

_REMARK_NAME = re.compile(r"(?i)(^|[\W_])(comments?|notes|remarks?|description)$")


def reason_to_leave_out(column: Column, labels: pl.Series | None, saved_index: bool) -> str | None:
    """Say why a column should not be learnt from, or return None.

    ``saved_index`` says that it has no name, though other columns do.
    """
    values = column.values.drop_nulls()
    if values.is_empty():
        return "it is empty"
    if column.values.len() > 1 and column.cells.drop_nulls().min() == column.cells.drop_nulls().max():
        return "it has only one value"
    if column.kind == "number" and (reason := numbers_its_rows(values.name, values.to_numpy(), saved_index)):
        return reason
    if column.kind == "category" and (reason := _is_id_or_prose(values, saved_index)):
        return reason
    if labels is not None and _recodes(column, labels):
        return RECODES
    return None


def gives_away(values: pl.Series, labels: pl.Series) -> bool:
    """Whether each value, over enough rows to rule out chance, goes with one label only."""
    pairs = pl.DataFrame({"value": values, "label": labels}).drop_nulls()
    if (head := pairs.head(200)).n_unique() > head["value"].n_unique():
        return False
    distinct = pairs["value"].n_unique()
    enough = pairs.height >= max(3 * distinct, labels.count() / 2) and pairs["label"].n_unique() > 1
    return enough and pairs.n_unique() == distinct


def names_individuals(column: Column, labels: pl.Series) -> bool:
    """Whether a column is an id that repeats, such as a sample with several readings."""
    values = column.values.drop_nulls()
    if column.kind not in ("number", "category") or not may_name_groups(values.name):
        return False
    if column.kind == "number" and (
        (values % 1 > 0).any() or numbers_its_rows(values.name, values.to_numpy())
    ):
        return False
    pairs = pl.DataFrame({"value": column.values, "label": labels}).drop_nulls()
    return names_groups(*pairs.select(pl.all().rank("dense").cast(pl.Int64)).to_numpy().T)


def _is_id_or_prose(values: pl.Series, saved_index: bool) -> str | None:
    distinct, counts = values.rename("value").value_counts().get_columns()
    wordy = distinct.str.count_matches(r"\S+") >= 4
    sentences = wordy & distinct.str.contains(r"[.!]$")
    if _REMARK_NAME.search(values.name) or (distinct.len() >= 5 and 2 * sentences.sum() > distinct.len()):
        return "it is free text"
    named = saved_index or named_as_id(values.name)
    if names_its_rows(counts.to_numpy()) or (named and 1 < distinct.len() == values.len()):
        what = "free text" if 2 * wordy.sum() > distinct.len() else "an id"
        return f"it is {what}: {distinct.len():,} different values in {values.len():,} cells"
    if distinct.len() > MAX_CATEGORIES:
        return f"it has {distinct.len():,} categories, and the limit is {MAX_CATEGORIES:,}"
    return None


def _recodes(column: Column, labels: pl.Series) -> bool:
    """One value for each label and one label for each value. A measurement varies within a concept."""
    head = {pair for pair in zip(column.values[:50], labels[:50], strict=True) if None not in pair}
    if len(head) > len({label for _, label in head}):
        return False
    labelled = column.values.filter(labels.is_not_null()).drop_nulls()
    concepts = labels.drop_nulls().n_unique()
    # In a small table of two concepts, an honest trait often separates them perfectly.
    if concepts == 2 and labelled.len() < 20:
        return False
    return labelled.n_unique() == concepts and gives_away(column.values, labels)
