"""Keeping single rows out of what a model stores."""

import math
from dataclasses import replace

import numpy as np

from conceptspace.learn.training import Training
from conceptspace.space import Category, Circular, Dimension, Linear
from conceptspace.space.learning import refilled
from conceptspace.space.limits import LEAST_ROWS
from conceptspace.space.rounding import round_step, rounded_to
from conceptspace.tables.report import listing

#: A lone example's angle is kept to this part of a turn.
_ARCS = 12


def with_lone_rows_blurred(training: Training) -> tuple[Training, list[str]]:
    """The examples, with those of each concept that has too few moved to a grid; and a note if any were.

    All else is learnt from the moved rows, so nothing can show them more finely.
    """
    counts = np.bincount(training.labels)
    if not (lone := counts[training.labels] < LEAST_ROWS).any():
        return training, []
    points = training.points
    values = np.array(points.values, float)
    for at, dimension in enumerate(points.space.dimensions):
        if isinstance(dimension, Circular) or (isinstance(dimension, Linear) and dimension.levels is None):
            values[lone, at] = rounded_to(values[lone, at], coarse_step(dimension))
    fuzzy = {}
    for at, numbers in points.fuzzy.items():
        step = coarse_step(points.space.dimensions[at])
        cuts = (
            np.where(lone[:, None], rounded_to(ends, step), ends) for ends in (numbers.lower, numbers.upper)
        )
        fuzzy[at] = numbers.with_cuts(*cuts)
        values[:, at] = np.where(np.isnan(values[:, at]), np.nan, fuzzy[at].centroid())
    points = replace(points, values=values, fuzzy=fuzzy)
    names = [str(name) for name, count in zip(training.names, counts, strict=True) if count < LEAST_ROWS]
    note = (
        f"These have under {LEAST_ROWS} separate examples, so their numbers are stored only coarsely "
        f"(their categories as they are): {listing(names)}."
    )
    return replace(training, points=refilled(points).encode(points)), [note]


def coarse_step(dimension: Dimension) -> float:
    """A round step of up to one deviation of the whole column."""
    if isinstance(dimension, Category):
        return 1.0
    if isinstance(dimension, Circular):
        return float(round_step(dimension.period / _ARCS))
    step = float(round_step(1 / dimension.slope / math.sqrt(dimension.n_axes)))
    return step if getattr(dimension, "form", "real") == "real" else max(step, 1.0)
