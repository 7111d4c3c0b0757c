"""The range of values that a concept is said to have."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts import Concept
from conceptspace.concepts.outline import outlined
from conceptspace.language.amounts import rounded
from conceptspace.regions.cuboids import Cuboids


def ranges_of(concept: Concept) -> Floats:
    """Low and high ends (2, dimensions) in the user's units, with NaN where they are not known.

    They are those of the examples or, for a concept that was written by hand, of its cuboids.
    """
    usual, (region, *others) = concept.usual, concept.regions
    if usual is None and isinstance(region, Cuboids) and not others:
        usual = outlined(concept.name, concept.space, region).usual
    if usual is None:
        return np.full((2, len(concept.space)), np.nan)
    ends = np.stack([usual.low, usual.high])
    # A cuboid's ends come by way of coordinates, which leaves noise in the last digits.
    return ends if concept.n_examples else rounded(ends, np.array(12))


def spanning(n_examples: int) -> str:
    """What the ranges of a concept with few examples are."""
    if n_examples == 1:
        return "Its ranges rest on one example."
    return f"Its ranges span all {n_examples} examples."
