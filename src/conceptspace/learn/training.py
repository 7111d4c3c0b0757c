"""Labelled examples in the form that learners work on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import column_or_1d

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Label
from conceptspace.errors import InputError
from conceptspace.learn.folds import assign_folds
from conceptspace.space import Points, Space
from conceptspace.space.columns import is_blank
from conceptspace.space.limits import MAX_CONCEPTS
from conceptspace.space.text import fold
from conceptspace.tables.labels import merged_labels_note

_MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class Training:
    """Points with their concepts. Every concept has at least one."""

    points: Points
    #: Positions in ``names``.
    labels: Ints
    names: tuple[Label, ...]
    #: Positive, with a mean of 1.
    weights: Floats
    #: The fold in which each row is held out, or -1 if its concept could not spare it.
    folds: Ints
    #: How many examples each concept has in all, whatever part of them these rows are.
    counts: Ints
    #: Examples that share a unit are copies or of one group, and so are held out together.
    units: Ints
    #: How many of the table's rows each example stands for.
    repeats: Floats
    #: Each example's position among all of them.
    ids: Ints

    @classmethod
    def of(
        cls,
        points: Points,
        labels: Ints,
        names: tuple[Label, ...],
        weights: Floats,
        counts: Ints,
        units: Ints | None = None,
        repeats: Floats | None = None,
    ) -> "Training":
        """Scale the weights and deal the folds. By default each example is one row, unrelated to the rest."""
        ids, weights = np.arange(len(labels)), weights / weights.max()
        units, repeats = ids if units is None else units, np.ones(len(ids)) if repeats is None else repeats
        folds = assign_folds(labels, units)
        return cls(points, labels, names, weights / weights.mean(), folds, counts, units, repeats, ids)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Ints | Bools) -> "Training":
        return Training(
            self.points[rows],
            self.labels[rows],
            self.names,
            self.weights[rows],
            self.folds[rows],
            self.counts,
            self.units[rows],
            self.repeats[rows],
            self.ids[rows],
        )

    @property
    def space(self) -> Space:
        return self.points.space

    @property
    def n_concepts(self) -> int:
        return len(self.names)

    @property
    def totals(self) -> Floats:
        """The weight of each concept's examples."""
        return np.bincount(self.labels, self.weights, self.n_concepts).astype(float)

    @property
    def log_prior(self) -> Floats:
        return np.log(self.totals / self.totals.sum())

    def in_space(self, space: Space) -> "Training":
        """The same examples in a space with the same dimensions' names and categories."""
        return replace(self, points=space.encode(self.points))

    def splits(self, enough: float = np.inf) -> list[tuple[Bools, Bools]]:
        """The rows to learn from and the rows to check on, fold by fold until ``enough`` are checked."""
        splits, checked = [], 0
        for number in np.unique(self.folds[self.folds >= 0]):
            check = self.folds == number
            if checked < enough and np.bincount(self.labels[~check], minlength=self.n_concepts).all():
                splits.append((~check, check))
                checked += check.sum()
        return splits

    def sample(self, most: int, rng: np.random.Generator) -> "Training":
        """At most about ``most`` rows, or fewer if very wide. Rare concepts stay whole, with less weight."""
        most = min(most, max(_MOST_CELLS // self.space.n_axes, 2_000))
        if len(self) <= most:
            return self
        counts = np.bincount(self.labels)
        quotas = np.minimum(
            counts, np.maximum(counts * (0.8 * most / len(self)), 0.2 * most / len(counts) + 1)
        )
        rows = np.flatnonzero(rank_within(self.labels, rng.random(len(self))) < quotas[self.labels])
        part = self[rows]
        weights = part.weights * (self.totals / part.totals)[part.labels]
        return replace(part, weights=weights / weights.mean())


def rank_within(labels: Ints, keys: Floats) -> Ints:
    """Each row's rank by ``keys``, which lie in [0, 1), among the rows with its label."""
    order = np.argsort(labels + keys)
    counts = np.bincount(labels)
    ranks = np.empty(len(labels), np.intp)
    ranks[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def encode_labels(y: Any) -> tuple[Ints, np.ndarray]:
    """Each row's position in the sorted distinct labels, or -1 where it has none; and those labels."""
    codes, classes = encode_cells(y)
    if classes.dtype.kind == "c":
        raise InputError("Complex data not supported as labels.")
    if classes.dtype.kind == "f" and not (np.isfinite(classes) & (classes == np.round(classes))).all():
        raise InputError(
            "Unknown label type: the labels are continuous numbers (or infinity), but they must name "
            "concepts. Group them into a few classes first."
        )
    if len(classes) > MAX_CONCEPTS:
        raise InputError(f"There are {len(classes):,} different labels, and the limit is {MAX_CONCEPTS:,}.")
    return codes, classes


def merge_spellings(codes: Ints, classes: np.ndarray) -> tuple[Ints, np.ndarray, list[str]]:
    """Give labels that differ only by case or spaces their commonest spelling, with a note."""
    names, counts = classes.tolist(), np.bincount(codes[codes >= 0], minlength=len(classes))
    commonest: dict[Any, int] = {}
    kept = np.empty(len(names), np.intp)
    for code in np.argsort(-counts, kind="stable").tolist():
        kept[code] = commonest.setdefault(fold(names[code]) if isinstance(names[code], str) else code, code)
    changes = {names[code]: names[own] for code, own in enumerate(kept.tolist()) if own != code}
    if not changes:
        return codes, classes, []
    remaining, recoded = np.unique(kept, return_inverse=True)
    return np.append(recoded, -1)[codes], classes[remaining], [merged_labels_note(changes)]


def column_name(column: Any) -> str | None:
    """The name of a pandas or Polars series, if it has one."""
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name else None


def encode_groups(groups: Any) -> Ints:
    """A code for each row's group. A row without one is a group of its own."""
    codes, _ = encode_cells(groups)
    return np.where(codes < 0, -1 - np.arange(len(codes)), codes)


def encode_cells(column: Any) -> tuple[Ints, np.ndarray]:
    """Codes into the sorted distinct cells of any one-dimensional input, with -1 for blanks."""
    for to_list in ("to_pylist", "to_list"):  # to_numpy would turn integers with blanks into floats.
        if hasattr(column, to_list):
            column = getattr(column, to_list)()
    cells = np.array(column, dtype=object) if isinstance(column, list | tuple) else np.asarray(column)
    if cells.ndim != 1:
        cells = column_or_1d(cells, warn=True)
    if cells.dtype.kind in "biuc" or (cells.dtype.kind == "f" and not np.isnan(cells).any()):
        distinct, codes = np.unique(cells, return_inverse=True)
        return codes, distinct
    listed = cells.tolist()
    filled = [cell for cell in dict.fromkeys(listed) if not is_blank(cell)]
    filled.sort(key=lambda cell: (isinstance(cell, str), cell))
    index = {cell: code for code, cell in enumerate(filled)}
    codes = np.fromiter((index.get(cell, -1) for cell in listed), np.intp, len(listed))
    mixed = len({isinstance(cell, str) for cell in filled}) > 1
    return codes, np.array(filled, dtype=object if mixed else None)


def checked_weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight must have one number for each of the {n_rows} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("Sample weights must be finite, and cannot be negative.")
    if not weights.any():
        raise InputError("Sample weights must contain at least one non-zero number.")
    return weights


def repeats_of(weights: Floats) -> Floats:
    """Whole weights say how often each row occurred. With any others, each row is one example."""
    return weights if (weights == weights.round()).all() and weights.sum() < 2**53 else (weights > 0) * 1.0


def example_counts(labels: Ints, repeats: Floats, n_labels: int) -> Ints:
    return np.bincount(labels, repeats, n_labels).round().astype(np.int64)


def concept_names(classes: np.ndarray) -> tuple[Label, ...]:
    """Labels as a model file can hold them."""
    return tuple(name if isinstance(name, str | int | float) else str(name) for name in classes.tolist())
