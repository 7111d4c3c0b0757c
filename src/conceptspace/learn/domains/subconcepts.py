"""Each concept's regions in each domain, and how much each counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.errors import InputError
from conceptspace.learn.scatter import class_scatter, whitenings
from conceptspace.learn.training import Training
from conceptspace.regions.base import joint_scorer
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.regions.hull import MAX_HULL_AXES, Hull
from conceptspace.regions.hull_distance import outermost
from conceptspace.space import Points, Space

#: The share of a concept's unseen cases that may lie beyond its reach in some domain.
_STRAY_RATE = 0.1
_LEAST_REACH = 0.1
_TAIL = 8.0


class Layer(NamedTuple):
    """One region for each concept, and what to add to their log degrees to compare them."""

    regions: Sequence[Hull] | Sequence[Ellipsoid]
    biases: Floats

    def scores(self, points: Points) -> Floats:
        return joint_scorer(self.regions)(points) + self.biases


def axes_of(space: Space, dimensions: Sequence[int]) -> Ints:
    axes = np.flatnonzero(np.isin(space.owners, dimensions))
    if len(axes) > MAX_HULL_AXES:
        raise InputError(f"A domain has {len(axes):,} axes, and the limit is {MAX_HULL_AXES}. Split it.")
    return axes


def fit_hulls(training: Training, dimensions: Sequence[int], relevance: Floats, max_vertices: int) -> Layer:
    """Each concept's hull in a domain. Its weights are its relevances, scaled to sum to 1 in the domain."""
    axes = axes_of(training.space, dimensions)
    places = training.points.filled[:, axes]
    weights = relevance[:, training.space.owners[axes]] / relevance[:, dimensions].sum(axis=1, keepdims=True)
    hulls = []
    for k, salience in enumerate(weights):
        own = places[training.labels == k]
        vertices = own[outermost(kernel_array(own * np.sqrt(salience)), max_vertices)]
        hulls.append(Hull(axes, vertices, salience))
    return Layer(hulls, np.zeros(len(hulls)))


def fit_prototypes(training: Training, dimensions: Sequence[int], flat: Bools) -> Layer:
    """Each concept's mean in a domain, with its spread around it. ``flat`` marks the two-valued axes."""
    axes = axes_of(training.space, dimensions)
    means, covariances = class_scatter(
        training.points.filled[:, axes], training.labels, training.weights, training.n_concepts, 1.0
    )
    matrices = whitenings(covariances, 0.01, np.where(flat[axes], 0.1, 1e-3))
    return Layer(
        [Ellipsoid(axes, mean, matrix, _TAIL) for mean, matrix in zip(means, matrices, strict=True)],
        np.log(matrices.diagonal(axis1=1, axis2=2)).sum(axis=1),
    )


def reaches(distances: Floats) -> Floats:
    """How far from a hull still counts as near, given held-out distances (domains, rows) to the own hull."""
    if not distances.size:
        return np.full(len(distances), 5 * _LEAST_REACH)
    return np.maximum(np.quantile(distances, 1 - _STRAY_RATE / len(distances), axis=1), _LEAST_REACH)
