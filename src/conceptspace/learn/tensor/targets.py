"""Targets that give a row any number of concepts."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from conceptspace._checks import require
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.errors import InputError
from conceptspace.learn.training import (
    Training,
    checked_weights,
    concept_names,
    encode_groups,
    encode_labels,
)
from conceptspace.space import Points
from conceptspace.space.columns import Columns, as_frame, is_blank
from conceptspace.space.limits import MAX_CONCEPTS


@dataclass(frozen=True)
class Targets:
    """Points, and which concepts each has."""

    points: Points
    #: (concepts, rows): 1, 0, or NaN where it is not known.
    matrix: Floats
    #: With a mean of 1.
    weights: Floats
    #: Which rows of the user's table these are.
    rows: Ints
    n_table_rows: int

    @classmethod
    def single(cls, training: Training) -> "Targets":
        matrix = np.float32(1) * (training.labels == np.arange(training.n_concepts)[:, None])
        return cls(training.points, matrix, training.weights, np.arange(len(training)), len(training))

    @classmethod
    def of(cls, points: Points, matrix: Floats, sample_weight: Any) -> "Targets":
        """Rows with no label, no weight or nothing measured drop out."""
        count = len(points)
        require(matrix.shape[1] == count, f"There are {count:,} rows but {matrix.shape[1]:,} labels.")
        weights = checked_weights(sample_weight, count)
        usable = (weights > 0) & ~np.isnan(matrix).all(axis=0) & ~points.unmeasured
        require(usable.any(), "No row has a label.")
        return cls(points, matrix, weights / weights.max(), np.arange(count), count)._part(usable)

    def _part(self, rows: Ints | Bools) -> "Targets":
        weights = self.weights[rows] / self.weights[rows].mean()
        return Targets(self.points[rows], self.matrix[:, rows], weights, self.rows[rows], self.n_table_rows)

    def among(self, training: Training) -> "Targets":
        """Without the rows whose examples are missing from a part of ``self.training(...)``."""
        rows = np.nonzero(self.matrix == 1)[1]
        return self._part(np.setdiff1d(np.arange(len(self.points)), np.delete(rows, training.ids)))

    def sample(self, most: int, rng: np.random.Generator) -> "Targets":
        """About ``most`` rows, among them some positives of every concept."""
        if len(self.points) <= most:
            return self
        order = rng.permutation(len(self.points))
        rare = [order[own[order] == 1][:10] for own in self.matrix]
        return self._part(np.unique(np.concatenate([order[:most], *rare])))

    def training(self, classes: np.ndarray, groups: Any) -> Training:
        """Each row once for each concept that it has."""
        labels, rows = np.nonzero(self.matrix == 1)
        names = concept_names(classes)
        for k in np.setdiff1d(np.arange(len(names)), labels):
            raise InputError(f"No row has the concept {names[k]!r}, so it cannot be learnt.")
        members = np.arange(self.n_table_rows) if groups is None else encode_groups(groups)
        require(len(members) == self.n_table_rows, "There must be one group for each row.")
        units = members[self.rows[rows]]
        return Training.of(self.points[rows], labels, names, self.weights[rows], np.bincount(labels), units)

    def odds(self, logs: Floats) -> tuple[Floats, Floats]:
        """Each concept's bias and slope, for which slope · (log membership + bias) is its log odds."""
        biases, slopes = np.full(len(logs), np.log(2)), np.ones(len(logs))
        for k in np.flatnonzero((self.matrix == 0).any(axis=1)):
            known = ~np.isnan(self.matrix[k])
            evidence = np.maximum(logs[k, known, None], -30).astype(float)
            # Heavy weights weaken the penalty, whose own parameter differs between versions of scikit-learn.
            fitted = LogisticRegression().fit(evidence, self.matrix[k, known], 100 * self.weights[known])
            slopes[k] = max(fitted.coef_[0, 0], 1e-3)
            biases[k] = fitted.intercept_[0] / slopes[k]
        return biases, slopes


def read_multilabel(y: Any) -> tuple[np.ndarray, Floats] | None:
    """The concepts' names, and targets (concepts, rows) of 1, 0 or NaN. None if each row has one label."""
    if y is None:
        return None
    y = y.toarray() if hasattr(y, "toarray") else y
    if as_frame(y) is None:
        y = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
        if y.ndim == 1 and y.dtype == object and any(isinstance(cell, Set | list | tuple) for cell in y):
            return _from_sets(y)
        if y.ndim != 2:
            return None
    columns = Columns(y)
    if len(columns.names) < 2:
        return None
    require(len(columns.names) <= MAX_CONCEPTS, f"There can be at most {MAX_CONCEPTS:,} concepts.")
    names = np.array(columns.names) if columns.named else np.arange(len(columns.names))
    problem = "Unknown label type: a table of targets has a column of 1, 0 or blanks for each concept."
    cells = [columns[at] for at in range(len(names))]
    require(all(column.kind in ("number", "boolean") for column in cells), problem)
    targets = np.array([column.as_numbers() for column in cells])
    require((np.isnan(targets) | (targets == 0) | (targets == 1)).all(), problem)
    return names, targets


def _from_sets(cells: np.ndarray) -> tuple[np.ndarray, Floats]:
    sets = [
        cell if isinstance(cell, Set | list | tuple) else None if is_blank(cell) else [cell] for cell in cells
    ]
    codes, names = encode_labels([label for labels in sets for label in labels or ()])
    rows = np.repeat(np.arange(len(sets)), [len(labels or ()) for labels in sets])
    require(len(names), "No row has a label.")
    targets = np.zeros((len(names), len(sets)))
    targets[codes[codes >= 0], rows[codes >= 0]] = 1
    targets[:, [labels is None for labels in sets]] = np.nan
    return names, targets
