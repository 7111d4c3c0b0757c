"""Merging the copies of a row, and putting a table's rows in an order of their own."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.learn.folds import N_FOLDS
from conceptspace.space.columns import Column, Columns, cell_text
from conceptspace.space.text import fold

#: A table is coarse if it holds this share of the rows that its columns allow, each so often on average.
_COARSE_COVERAGE, _COARSE_REPEATS = 0.75, 5
#: A column of numbers with more values is a measurement, which two cases do not share by chance.
_COARSE_LEVELS = 100
#: About how many examples a coarse table is spread over.
_COARSE_EXAMPLES = 4_000
#: Equal rows in different groups join those groups, unless that would chain this share of the rows together.
_LONGEST_CHAIN = 0.25


class Distinct(NamedTuple):
    """A table's examples. Each stands for the rows that equal it in every cell, in label and in unit."""

    #: A row of the table for each example.
    rows: Ints
    #: How many rows each stands for, and their weight.
    repeats: Floats
    weights: Floats
    #: Examples that share a unit are no fair test of each other.
    units: Ints
    #: For each row that was given, its example, or -1 if that was dropped.
    examples: Ints
    #: Whether every row is a unit by itself, though others equal it.
    independent: bool

    def only(self, kept: Bools) -> "Distinct":
        places = np.where(kept, np.cumsum(kept) - 1, -1)
        return Distinct(
            self.rows[kept],
            self.repeats[kept],
            self.weights[kept],
            self.units[kept],
            places[self.examples],
            self.independent,
        )

    def unmerged(self, rows: Ints, repeats: Floats, weights: Floats) -> "Distinct":
        """The rows as they were given, in their order. Copies still share a unit."""
        each = np.arange(len(rows))
        return Distinct(
            rows,
            repeats,
            weights,
            each if self.independent else self.units[self.examples],
            each,
            self.independent,
        )


def merge_copies(
    columns: Columns,
    used: Sequence[int],
    rows: Ints,
    labels: Ints,
    repeats: Floats,
    weights: Floats,
    groups: Ints | None,
) -> Distinct:
    """The distinct ``rows``, sorted by content. The other arrays have an entry for each of those rows.

    In a coarse table, such as answers to three yes-or-no questions, equal rows are separate cases and new
    cases will equal them too. They then stay apart, so that each fold has some.
    """
    cells = _ranks((key[rows] for at in used for key in _sort_keys(columns[at])), len(rows))
    coarse = _is_coarse(columns, used, rows, cells, repeats.sum())
    if groups is None:
        units = cells
    else:
        units = np.unique(groups, return_inverse=True)[1]
        units = units if coarse else _linked(units, cells)
    ranks = _ranks([labels, cells, units], len(rows))
    examples = (np.cumsum(np.bincount(ranks) > 0) - 1)[ranks]
    first = np.empty(examples.max() + 1, np.intp)
    first[examples] = np.arange(len(rows))
    totals = (np.bincount(examples, amounts).astype(float) for amounts in (repeats, weights))
    distinct = Distinct(
        rows[first], next(totals), next(totals), units[first], examples, coarse and groups is None
    )
    return _spread(distinct) if coarse else distinct


def equal_rows(values: Floats) -> Ints:
    """A number for each row of ``values``, which equal rows share."""
    return _ranks((np.nan_to_num(column, nan=np.inf) for column in values.T), len(values))


def _sort_keys(column: Column) -> Iterator[np.ndarray]:
    """Numbers that are equal where the cells are, in an order that does not depend on the rows' own."""
    if column.batch is not None:
        yield from np.hstack([column.batch.lower, column.batch.upper]).T
    elif column.kind in ("number", "date"):
        yield np.nan_to_num(column.as_numbers(dates=column.kind == "date"), nan=np.inf)
        if (sides := column.sides()) is not None:
            yield sides
    else:
        codes, distinct = column.coded()
        texts = np.array(list(map(_cell_key, distinct)), object)
        yield np.unique(texts, return_inverse=True)[1][codes]


def _cell_key(cell: object) -> str:
    if isinstance(cell, FuzzyNumber):
        return np.hstack([cell.lower, cell.upper]).tobytes().hex()
    return "" if cell is None else fold(cell_text(cell))


def _ranks(keys: Iterable[np.ndarray], count: int) -> Ints:
    """How many rows sort before each, by the first key and then the next. Only ties need further keys."""
    ranks, tied = np.zeros(count, np.intp), np.arange(count)
    for key in keys:
        order = tied[np.lexsort((key[tied], ranks[tied]))]
        old_runs = np.r_[True, np.diff(ranks[order]) > 0]
        new_runs = old_runs | np.r_[True, key[order[1:]] != key[order[:-1]]]
        places = np.arange(len(order))
        ranks[order] += np.maximum.accumulate(places * new_runs) - np.maximum.accumulate(places * old_runs)
        tied = order[~(new_runs & np.r_[new_runs[1:], True])]
        if not len(tied):
            break
    return ranks


def _is_coarse(columns: Columns, used: Sequence[int], rows: Ints, cells: Ints, n_cases: float) -> bool:
    if n_cases < _COARSE_REPEATS * np.count_nonzero(np.bincount(cells)):
        return False
    distinct = rows[np.unique(cells, return_index=True)[1]]
    levels, categories = [], []
    for column in (columns[at] for at in used):
        key = next(_sort_keys(column))[distinct]
        if column.kind == "category":
            categories.append(key)
        else:
            levels.append(len(np.unique(key)))
    if max(levels, default=0) > _COARSE_LEVELS:
        return False
    # A category that follows from others, as a county does from a town, allows no further rows.
    combined: Ints = np.zeros(len(distinct), np.intp)
    for key in sorted(categories, key=lambda key: -len(np.unique(key))):
        finer = _ranks([combined, key], len(distinct))
        if (finer != combined).any():
            levels.append(len(np.unique(key)))
        combined = finer
    return math.log(len(distinct) / _COARSE_COVERAGE) >= np.log(levels).sum()


def _linked(groups: Ints, cells: Ints) -> Ints:
    """Groups that share a row, as one."""
    count = len(groups)
    links = coo_array((np.ones(count, bool), (groups, count + cells)), (2 * count, 2 * count))
    joined = connected_components(links, directed=False)[1][groups]
    longest = max(_LONGEST_CHAIN * count, 2 * np.bincount(groups).max())
    return joined if np.bincount(joined).max() <= longest else groups


def _spread(distinct: Distinct) -> Distinct:
    """Each example as several, which share its repeats."""
    scale = min(_COARSE_EXAMPLES / distinct.repeats.sum(), 1)
    pieces = (
        np.ceil(distinct.repeats * scale - 1e-9)
        .clip(np.minimum(distinct.repeats, N_FOLDS).clip(1))
        .astype(np.intp)
    )
    origins = np.repeat(np.arange(len(pieces)), pieces)
    return Distinct(
        distinct.rows[origins],
        (distinct.repeats / pieces)[origins],
        (distinct.weights / pieces)[origins],
        np.arange(len(origins)) if distinct.independent else distinct.units[origins],
        (np.cumsum(pieces) - pieces)[distinct.examples],
        distinct.independent,
    )
