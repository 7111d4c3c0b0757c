"""The mass and the density of each point of a prototype."""

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.learn.training import Training


def weigh(
    training: Training, values: FuzzyNumber, masses: Floats, density: str, integral: str
) -> tuple[Floats, Floats]:
    """Each row's mass, with its concept's divisors folded in, and its density's centre of gravity."""
    labels = training.labels
    sizes: Floats = np.ones(len(training))
    if density != "uniform":
        require(
            values.lower.min() >= 0,
            f"A fuzzy density cannot reach below 0, but one reaches {values.lower.min():g}. "
            "Shift the fuzzy-valued column, or use density='uniform'.",
        )
        sizes = values.centroid()
    totals = np.bincount(labels, masses * (sizes > 0))
    require(
        totals.all(), f"The concept {training.names[totals.argmin()]!r} is empty: its densities are all 0."
    )
    if density == "relative":
        masses = masses * (totals / np.bincount(labels, masses * sizes))[labels]
    return masses / totals[labels] if integral == "mean" else masses, sizes
