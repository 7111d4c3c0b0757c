"""Learning a space from a table: each column's kind and scale, and how to fill its blanks."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.space.bands import find_bands
from conceptspace.space.columns import Column, Columns, cell_text
from conceptspace.space.dimensions import MAX_FUZZY_LEVELS, Category, Circular, Dimension, Fuzzy, Linear
from conceptspace.space.ids import OWN_TEXT, names_its_rows
from conceptspace.space.limits import LEAST_ROWS, check_categories, check_width
from conceptspace.space.scaling import SAMPLE_ROWS, Scaling, learn_scale, spread_rows
from conceptspace.space.space import Filling, Points, Space
from conceptspace.space.text import find_name, fold

MAX_CATEGORY_AXES = 64
_MAX_LINKED_AXES = 256
_BAND_ROWS = 2_000


def learn_space(
    columns: Columns,
    scaling: Scaling = "robust",
    circular: Mapping[str | int, float] | None = None,
    rows: Ints | None = None,
    left_out: Mapping[int, str] | None = None,
) -> tuple[Points, list[str]]:
    """Learn a space from ``rows`` (all by default). Return those rows as points, and notes for the user.

    ``circular`` gives the period of each circular column, by name or position. ``left_out`` gives the reason
    for each position that is to become no dimension.
    """
    check_width(len(columns.names))
    periods = named_periods(circular, columns.names)
    chosen = slice(None) if rows is None else rows
    dimensions, skipped, notes = [], [], []
    for position, name in enumerate(columns.names):
        if name in periods:
            dimensions.append(Circular(name, periods[name], 0.5 if scaling == "range" else 2**0.5))
            continue
        found = (left_out or {}).get(position) or _dimension(columns[position], chosen, scaling)
        if isinstance(found, str):
            skipped.append(position)
            notes.append(f"Left out {name!r}: {found}.")
        else:
            dimensions.append(found)  # type: ignore[arg-type]
    if not dimensions:
        raise InputError(" ".join(["There is no column to learn from.", *notes[:5]]))
    space = Space(tuple(dimensions), named=columns.named, skipped=tuple(skipped))
    points = space.encode(columns)[chosen]
    sample = _filling_sample(points)
    filling = learn_filling(sample.coordinates)
    channels = [d.name if isinstance(d, Linear) and d.form != "date" else None for d in space.dimensions]
    bands = find_bands(channels, np.nan_to_num(sample.coordinates[:_BAND_ROWS, space.starts[:-1]]))
    return space.replace(filling=filling, bands=bands).encode(points), notes


def space_of_part(points: Points) -> Space:
    """The space of some rows, without the others' extremes or their part in the filling.

    The rows' own coordinates stay as they are.
    """
    space = points.space
    ends = zip(np.fmin.reduce(points.values).tolist(), np.fmax.reduce(points.values).tolist(), strict=True)
    dimensions = tuple(
        d.within(*own) if isinstance(d, Linear) else d for d, own in zip(space.dimensions, ends, strict=True)
    )
    return refilled(points).replace(dimensions=dimensions)


def refilled(points: Points) -> Space:
    """The points' space, with a filling learnt from them alone."""
    space, sample = points.space, _filling_sample(points).coordinates
    filling = learn_filling(sample[:, : space.starts[-1]])
    centre = np.concatenate([filling.centre, sample[:, space.starts[-1] :].mean(axis=0)])
    return space.replace(filling=filling.replace(centre=centre))


def _filling_sample(points: Points) -> Points:
    return points[spread_rows(len(points), min(SAMPLE_ROWS, 20_000_000 // points.space.n_axes))]


def mark_blanks(points: Points, dimensions: Ints) -> Points:
    """The points in a space that also has an axis for each of these dimensions being blank."""
    space, filling = points.space, points.space.filling
    if not len(dimensions) or filling is None:
        return points
    centre = np.concatenate([filling.centre, np.isnan(points.values[:, dimensions]).mean(axis=0)])
    return space.replace(marked=tuple(dimensions.tolist()), filling=filling.replace(centre=centre)).encode(
        points
    )


def learn_filling(coordinates: Floats) -> Filling:
    """Regress each axis on the others, through a shrunk covariance of the pairs that were measured."""
    blank = np.isnan(coordinates)
    counts = np.maximum(len(blank) - blank.sum(axis=0), 1)
    centre = coordinates.sum(axis=0, where=~blank) / counts
    linked = np.sort(np.argsort(counts, kind="stable")[:_MAX_LINKED_AXES])
    offsets, blank = np.clip(coordinates.take(linked, 1) - centre[linked], -1e6, 1e6), blank.take(linked, 1)
    offsets[blank] = 0
    products, measured = offsets.T @ offsets, (~blank).astype(np.float32)
    spread = np.sqrt(products.diagonal() / counts[linked]) + 1e-9
    levels, directions = np.linalg.eigh(products / np.outer(spread, spread) / (measured.T @ measured + 2))
    # Pairwise estimates can disagree, and how far the least eigenvalue falls below zero shows by how much.
    ridge = 0.02 + len(linked) / len(coordinates) - min(levels[0], 0)
    precision = directions / (np.maximum(levels, 0) + ridge) @ directions.T
    # A constant axis must say nothing about the others, however far from it a case lies.
    coupled = np.outer(spread > 1e-6, spread > 1e-6) | np.eye(len(linked), dtype=bool)
    return Filling.of(centre, linked, precision * coupled / spread / spread[:, None])


def named_periods(circular: Mapping[str | int, float] | None, names: list[str]) -> dict[str, float]:
    """The period of each circular column, by its name."""
    circular = circular or {}
    if not isinstance(circular, Mapping):
        raise InputError("circular must give each column's period, such as {'hue': 360}.")
    return {
        names[key] if isinstance(key, int) and key < len(names) else find_name(str(key), names): float(period)
        for key, period in circular.items()
    }


def _dimension(column: Column, rows: slice | Ints, scaling: Scaling) -> Dimension | str:
    """The column's dimension, or the reason why it has none."""
    if column.kind in ("category", "boolean"):
        return _category(column, rows, scaling)
    if column.kind == "fuzzy":
        return _fuzzy(column, scaling)
    numbers = np.ascontiguousarray(column.as_numbers(dates=column.kind == "date")[rows])
    n_rows, floor, ceiling = len(numbers), None, None
    if (sides := column.sides()) is not None:
        numbers, floor, ceiling = _within_limits(numbers, sides[rows])
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers):
        return "it is empty"
    if scaling == "anonymous" and len(numbers) < LEAST_ROWS <= n_rows:
        return f"it has under {LEAST_ROWS} values, which the model would give away"
    if np.abs(numbers).max() > 1e150:
        raise InputError(f"{column.name!r} holds numbers beyond 1e150. If they stand for blanks, blank them.")
    whole = (numbers == np.round(numbers)).all()
    form: Literal["real", "whole", "date"] = "date" if column.kind == "date" else "whole" if whole else "real"
    low, high = float(numbers.min()), float(numbers.max())
    two_valued = whole and sides is None and low < high and ((numbers == low) | (numbers == high)).all()
    shown = (
        scaling != "anonymous"
        or high - low == 1
        or min((numbers == end).sum() for end in (low, high)) >= LEAST_ROWS
    )
    levels = (low, high) if two_valued and shown and form != "date" else None
    return Linear(
        column.name, *learn_scale(numbers, scaling), form, floor=floor, ceiling=ceiling, levels=levels
    )


def _within_limits(numbers: Floats, sides: Ints) -> tuple[Floats, float | None, float | None]:
    """The numbers, and the limits of detection: the innermost bounds with no exact value beyond them."""
    exact = numbers[sides == 0]
    least, most = np.fmin.reduce(exact, initial=np.inf), np.fmax.reduce(exact, initial=-np.inf)
    numbers = np.where((sides != 0) & np.isnan(numbers), least, numbers)
    floor = numbers[(sides < 0) & (numbers <= least) & np.isfinite(numbers)].max(initial=-np.inf)
    ceiling = numbers[(sides > 0) & (numbers >= max(most, floor))].min(initial=np.inf)
    limits = [float(limit) if np.isfinite(limit) else None for limit in (floor, ceiling)]
    return np.clip(numbers, floor, ceiling), limits[0], limits[1]


def _category(column: Column, rows: slice | Ints, scaling: Scaling) -> Category | str:
    codes, distinct = column.coded()
    spellings: dict[str, Counter[str]] = {}
    for cell, count in zip(distinct, np.bincount(codes[rows], minlength=len(distinct)).tolist(), strict=True):
        if cell is not None and count:
            text = cell_text(cell)
            spellings.setdefault(fold(text), Counter())[text] += count
    if not spellings:
        return "it is empty"
    if column.kind == "boolean":
        spellings = {word: spellings.get(word, Counter({word: 0})) for word in ("yes", "no")}
    ranked = [spellings[key] for key in sorted(spellings, key=lambda key: (-spellings[key].total(), key))]
    counts = np.array([written.total() for written in ranked])
    if names_its_rows(counts):
        return OWN_TEXT
    check_categories(column.name, len(counts))
    has_rare = scaling == "anonymous" and column.kind != "boolean" and bool(counts.min() < LEAST_ROWS)
    if has_rare:
        ranked, counts = ranked[: (counts >= LEAST_ROWS).sum()], counts[counts >= LEAST_ROWS]
        if not ranked:
            return f"each of its categories is in under {LEAST_ROWS} rows, which the model would give away"
    common = (counts >= min(3, counts.sum() // 50)).sum() if scaling == "robust" else len(counts)
    n_axes = 1 if len(counts) <= 2 else int(np.clip(common, 1, MAX_CATEGORY_AXES))
    # Two categories then lie as far apart as two values of a number that are one deviation either side.
    height = (2.0 if n_axes == 1 else 2**0.5) if scaling in ("anonymous", "robust", "standard") else 1.0
    names = tuple(written.most_common(1)[0][0] for written in ranked)
    return Category(column.name, names, n_axes, height, column.kind == "boolean", has_rare)


def _fuzzy(column: Column, scaling: Scaling) -> Fuzzy:
    numbers = [cell for cell in (column.batch, *column.distinct) if isinstance(cell, FuzzyNumber)]
    levels = np.unique(np.concatenate([number.levels for number in numbers]))
    if len(levels) > MAX_FUZZY_LEVELS:
        levels = np.linspace(0, 1, MAX_FUZZY_LEVELS)
    ends = np.concatenate([end for number in numbers for end in (number.lower, number.upper)], axis=None)
    if scaling == "none" or not np.ptp(ends):
        return Fuzzy(column.name, levels)
    if scaling == "range":
        return Fuzzy(column.name, levels, float(ends.min()), float(1 / np.ptp(ends)))
    return Fuzzy(column.name, levels, float(ends.mean()), float(1 / ends.std() / np.sqrt(2 * len(levels))))
