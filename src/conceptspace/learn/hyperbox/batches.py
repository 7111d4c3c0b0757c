"""Rows that arrive in batches: their labels, and a bounded memory of them for calibration."""

from dataclasses import replace
from typing import Any

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Ints
from conceptspace.learn.hyperbox.growth import UNLABELLED
from conceptspace.learn.training import Training, concept_names, encode_labels, rank_within
from conceptspace.space import Points

_REMEMBERED_ROWS = 3_000
_LEAST_ROWS_PER_CLASS = 100


def read_batch(points: Points, y: Any, classes: np.ndarray) -> tuple[Points, Ints, np.ndarray, Ints]:
    """The rows with something measured, their labels, all the classes, and where ``classes`` now stand.

    A row without a label is ``UNLABELLED``, and the last place keeps such a label as it is.
    """
    codes, names = encode_labels(y)
    require(len(codes) == len(points), f"There are {len(points):,} rows but {len(codes):,} labels.")
    measured = ~points.unmeasured
    present = np.setdiff1d(codes[measured], [UNLABELLED])
    places, merged = encode_labels([*classes.tolist(), *names[present].tolist()])
    recoded = np.full(len(names) + 1, UNLABELLED)
    recoded[present] = places[len(classes) :]
    merged = classes if len(merged) == len(classes) else merged
    return points[measured], recoded[codes[measured]], merged, np.r_[places[: len(classes)], UNLABELLED]


def extended(
    old: Training, points: Points, labels: Ints, classes: np.ndarray, moved: Ints, rng: np.random.Generator
) -> Training:
    """What is remembered after a further batch. ``moved`` gives each earlier class's place in ``classes``."""
    counts = np.bincount(labels, minlength=len(classes))
    counts[moved[:-1]] += old.counts
    weights = np.r_[old.weights * old.counts.sum() / len(old), np.ones(len(labels))]
    labels, both = np.r_[moved[old.labels], labels], Points.joined([old.points, points])
    units = np.r_[old.units, old.units.max() + 1 + np.arange(len(points))]
    sample = remembered(Training.of(both, labels, concept_names(classes), weights, counts, units), rng)
    return Training.of(sample.points, sample.labels, sample.names, sample.weights, counts, sample.units)


def remembered(training: Training, rng: np.random.Generator) -> Training:
    """Rows are drawn by weight, so that the latest batch does not crowd out a long past."""
    if len(training) <= _REMEMBERED_ROWS:
        return training
    quotas = np.maximum(training.totals * _REMEMBERED_ROWS / len(training), _LEAST_ROWS_PER_CLASS)
    waits = rng.exponential(1 / training.weights)
    part = training[rank_within(training.labels, waits / (1 + waits)) < quotas[training.labels]]
    weights = (training.totals / np.bincount(part.labels))[part.labels]
    return replace(part, weights=weights / weights.mean())
