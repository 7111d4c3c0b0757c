"""The range of values that a concept is said to have."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts import Concept
from conceptspace.language.amounts import rounded
from conceptspace.regions.cuboids import Cuboids
from conceptspace.space import Linear


def ranges_of(concept: Concept) -> Floats:
    """Low and high ends (2, dimensions) in the user's units, with NaN where they are not known.

    They are those of the examples or, for a concept that was written by hand, of its cuboids.
    """
    if concept.usual is not None:
        return np.stack([concept.usual.low, concept.usual.high])
    space = concept.space
    ends = np.full((2, len(space)), np.nan)
    cuboids = [region for region in concept.regions if isinstance(region, Cuboids)]
    if len(cuboids) < len(concept.regions):
        return ends
    box = np.repeat([[[-np.inf], [np.inf]]], len(cuboids), axis=0).repeat(space.n_axes, axis=2)
    for own, region in zip(box, cuboids, strict=True):
        own[:, region.axes] = region.lows.min(axis=0), region.highs.max(axis=0)
    around = np.stack([box[:, 0].min(axis=0), box[:, 1].max(axis=0)])
    for at, dimension in enumerate(space.dimensions):
        if isinstance(dimension, Linear) and np.isfinite(around[:, space.starts[at]]).any():
            ends[:, at] = dimension.value_at(around[:, space.starts[at], None])
    # The way through coordinates leaves noise in the last digits.
    return rounded(ends, np.array(12))
