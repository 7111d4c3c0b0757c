"""Finding the columns that would mislead a learner: ids, counters, free text and copies of the label."""

import re

import numpy as np
import polars as pl

from conceptspace.space.limits import MAX_CATEGORIES
from conceptspace.space.text import names_its_rows
from conceptspace.tables.cells import Column
from conceptspace.tables.kinds import named_as_id

COUNTER = "it counts the rows"
RECODES = "it is the label under other names"

_SERIAL_NAME = re.compile(
    r"(?i)^(index|idx|row|key|serial|case|record|sample|specimen|subject|patient|no|nr|#)\.?$"
    r"|[\W_](no|nr|number|code|key|#)\.?$"
)
_REMARK_NAME = re.compile(r"(?i)(^|[\W_])(comments?|notes|remarks?|description)$")


def reason_to_leave_out(column: Column, labels: pl.Series | None, saved_index: bool) -> str | None:
    """Say why a column should not be learnt from, or return None.

    ``saved_index`` says that it has no name, though other columns do.
    """
    values = column.values.drop_nulls()
    if values.is_empty():
        return "it is empty"
    if column.values.len() > 1 and values.min() == values.max():
        return "it has only one value"
    if column.kind == "number" and (reason := _numbers_the_rows(values, saved_index)):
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


def _numbers_the_rows(values: pl.Series, saved_index: bool) -> str | None:
    array = values.to_numpy()
    if len(array) < 2 or any(np.any(part != np.floor(part)) for part in (array[:100], array)):
        return None
    by_one = np.mean(np.diff(array) == 1)
    named = saved_index or bool(_SERIAL_NAME.search(values.name))
    # A count may start again in each group; a few rows may count up by chance.
    if (by_one == 1 and (named or len(array) >= 8)) or (by_one >= 0.8 and len(array) >= 20):
        return COUNTER
    shuffled = len(array) >= 20 and np.ptp(array) == len(array) - 1
    if (shuffled or saved_index or (named and len(array) >= 5)) and values.n_unique() == len(array):
        return "it is an id: every row has its own number"
    return None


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
