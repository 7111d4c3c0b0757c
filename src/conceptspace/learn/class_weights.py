"""How much each concept's cases count when a label is chosen."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.model import ConceptModel

#: Stands for a weight of 0, whose logarithm a score could not hold.
_LEAST = 1e-30


def class_weights(class_weight: Any, model: ConceptModel, totals: Floats) -> Floats | None:
    """A weight for each concept, as scikit-learn defines them. ``totals`` are the examples' own weights."""
    if class_weight is None:
        return None
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.mean() / totals
    require(
        isinstance(class_weight, Mapping),
        f"class_weight is 'balanced' or weights such as {{'rare': 5}}, not {class_weight!r}.",
    )
    valid = all(isinstance(weight, Real) and 0 <= float(weight) < np.inf for weight in class_weight.values())
    require(valid, "A class weight must be a finite number from 0.")
    positions, weights = model.positions(class_weight), np.ones(len(model))
    # A part of the table may lack a concept, but if another has no weight the name is probably misspelt.
    if len(set(positions) - {-1}) < len(model):
        positions = np.array(
            [model.index(name) if k < 0 else k for name, k in zip(class_weight, positions, strict=True)], int
        )
    weights[positions[positions >= 0]] = np.array(list(class_weight.values()), float)[positions >= 0]
    require(weights.any(), "Some concept must have a class weight above 0.")
    return np.maximum(weights, _LEAST)
