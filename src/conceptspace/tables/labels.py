"""The column that names each row's concept."""

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.limits import MAX_CONCEPTS
from conceptspace.tables import words


def tidy_labels(text: pl.Series, notes: list[str]) -> pl.Series:
    """Merge spellings of one label. The result is Int64 if every label is an integer, and text otherwise."""
    labels, changes = words.merge_spellings(text)
    if changes:
        notes.append(merged_labels_note(changes))
    if labels.count() and labels.unique().str.contains(r"^(0|-?[1-9][0-9]{0,17})$").all():
        return labels.cast(pl.Int64)
    return labels


def merged_labels_note(changes: dict[str, str]) -> str:
    shown = ", ".join(f"{old!r} as {new!r}" for old, new in list(changes.items())[:5])
    return f"Labels that differ only by case or spaces are one concept: read {shown}."


def check_labels(labels: pl.Series, declared_category: bool) -> None:
    """Refuse a label column that is empty, continuous or has too many concepts."""
    distinct, counts = labels.drop_nulls().rename("value").value_counts().get_columns()
    if distinct.is_empty():
        raise InputError(f"The label column {labels.name!r} is empty.")
    if not declared_category and _is_continuous(distinct, counts):
        raise InputError(
            f"The label {labels.name!r} looks like a measurement: {distinct.len():,} different numbers "
            f"in {labels.count():,} rows. A label names a kind, so group the numbers into named ranges, "
            f"or give --category {labels.name!r} if each number is a kind."
        )
    if distinct.len() > MAX_CONCEPTS:
        raise InputError(
            f"The label {labels.name!r} has {distinct.len():,} different values, "
            f"and the limit is {MAX_CONCEPTS:,} concepts."
        )


def _is_continuous(distinct: pl.Series, counts: pl.Series) -> bool:
    if distinct.dtype.is_integer():
        rare = int((counts == 1).sum())
        return (distinct.len() > 20 and rare >= 0.1 * distinct.len()) or 10 <= distinct.len() == rare
    numeric = distinct.str.contains(r"^[-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?$")
    if numeric.sum() < 0.8 * distinct.len() or not distinct.str.contains("[.,]").any():
        return False
    return distinct.len() > 10 or 2 * distinct.len() > counts.sum()
