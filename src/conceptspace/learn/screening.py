"""Finding the ids in an array or a DataFrame, as the readers of files do."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Ints
from conceptspace.learn.training import column_name, encode_groups
from conceptspace.space import ids
from conceptspace.space.columns import Column, Columns
from conceptspace.space.text import find_name


class Screened(NamedTuple):
    #: By position, why a column is not to be learnt from.
    left_out: dict[int, str]
    #: The id that repeats, if there is one.
    group: Column | None


def screen(columns: Columns, keep: Iterable[str], repeats: Floats, labels: Ints | None) -> Screened:
    """``repeats`` says how often each row occurred. Groups are only sought if there are ``labels``."""
    names = set(columns.names)
    kept = {name if name in names else find_name(name, columns.names) for name in keep}
    left_out, groups = {}, {}
    for at, name in enumerate(columns.names):
        if name in kept:
            continue
        column = columns[at]
        reason = _as_id(column, repeats, columns.named and len(columns.names) > 1)
        if reason != ids.COUNTER and labels is not None and ids.may_name_groups(name):
            codes, distinct = column.coded()
            whole = column.kind == "category" or (column.kind == "number" and not _has_fractions(column))
            filled = np.array([cell is not None for cell in distinct])[codes] & (labels >= 0)
            if whole and ids.names_groups(codes[filled], labels[filled]):
                groups[at] = len(distinct)
        if reason:
            left_out[at] = reason
    if not groups or len(columns.names) == 1:
        return Screened(left_out, None)
    largest = min(groups, key=groups.__getitem__)
    return Screened(left_out | {largest: ids.GROUPS}, columns[largest])


def groups_of(groups: Any, repeating_id: Column | None, n_rows: int) -> tuple[str | None, Ints | None]:
    """The name of the groups' column, if it has one, and each row's group."""
    if groups is not None:
        members = encode_groups(groups)
        require(len(members) == n_rows, f"There are {n_rows:,} rows but {len(members):,} groups.")
        return column_name(groups), members
    if repeating_id is None:
        return None, None
    codes, distinct = repeating_id.coded()
    return repeating_id.name, encode_groups(np.array(distinct, object)[codes])


def _as_id(column: Column, repeats: Floats, numbers_too: bool) -> str | None:
    if column.kind == "number" and numbers_too and column.numbers is not None:
        return ids.numbers_its_rows(column.name, column.numbers[~np.isnan(column.numbers)])
    if column.kind == "category":
        codes, distinct = column.coded()
        counts = np.bincount(codes, repeats, len(distinct))[[cell is not None for cell in distinct]]
        return ids.OWN_TEXT if ids.names_its_rows(counts[counts > 0]) else None
    return None


def _has_fractions(column: Column) -> bool:
    return bool((column.as_numbers() % 1 > 0).any())
