"""Usual ranges and salience for a concept that has cuboids but no examples, so that it can be explained."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts.concept import Concept, Label
from conceptspace.concepts.usual import Usual
from conceptspace.regions.cuboids import Cuboids
from conceptspace.space import Category, Circular, Space

#: A definition is as certain as this many examples.
_AS_IF_MEASURED = 10_000


def outlined(name: Label, space: Space, region: Cuboids) -> Concept:
    """Its usual range is the box round its core. A value stands out when it alone divides membership by e."""
    box = np.zeros((3, space.n_axes))
    box[:, region.axes] = region.lows.min(axis=0), region.highs.max(axis=0), region.rates
    weights = region.domain_weights[region.domains] * region.weights
    own = region.axes < space.starts[-1]
    salience = np.bincount(space.owners[region.axes[own]], weights[own], len(space))
    used = salience > 0
    reach = 1 / np.where(box[2] > 0, box[2], 1)
    below, low, high, above = space.decode(np.array([box[0] - reach, box[0], box[1], box[1] + reach]))
    low, high = np.minimum(low, high), np.maximum(low, high)
    spread, frequencies = np.abs([low - below, above - high]), {}
    for at, dimension in enumerate(space.dimensions):
        part = box[:, space.starts[at] : space.starts[at + 1]]
        if isinstance(dimension, Circular) and used[at]:
            low[at], high[at] = _arc(dimension, part)
            spread[:, at] = dimension.period / (2 * np.pi * dimension.radius * part[2].max())
        elif isinstance(dimension, Category):
            falls = _falls(dimension.height * np.eye(len(dimension.categories), dimension.n_axes), part)
            near = falls <= falls.min() + 1
            frequencies[at] = near / near.sum()
            low[at] = high[at] = falls.argmin()
    low[~used] = high[~used] = np.nan
    spread[spread == 0] = 1.0
    usual = Usual(low, high, (low + high) / 2, spread, used * float(_AS_IF_MEASURED), frequencies)
    return Concept(name, (region,), graded=True, salience=salience / salience.sum(), usual=usual, space=space)


def _falls(coordinates: Floats, box: Floats) -> Floats:
    return np.linalg.norm((coordinates - np.clip(coordinates, box[0], box[1])) * box[2], axis=1)


def _arc(dimension: Circular, box: Floats) -> tuple[float, float]:
    """The stretch of the circle that lies in the box, or else nearest to it."""
    cosines, sines = np.clip(box[:2] / dimension.radius, -1, 1).T
    crossings = [np.arccos(cosines), -np.arccos(cosines), np.arcsin(sines), np.pi - np.arcsin(sines)]
    turns = np.concatenate([np.ravel(crossings) / (2 * np.pi), np.arange(720) / 720])
    values = turns * dimension.period
    falls = _falls(dimension.place(values), box)
    inside = values[falls <= falls.min() + 1e-9]
    middle = dimension.value_at(dimension.place(inside).mean(axis=0, keepdims=True))[0]
    offsets = dimension.offset(inside, middle)
    return middle + offsets.min(), middle + offsets.max()
