"""Each concept's regions in each domain, and how much each counts."""

from collections.abc import Sequence

import numpy as np

from conceptspace._compute import kernel_array, map_threads
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.errors import InputError
from conceptspace.language.realisation import NEAR
from conceptspace.learn.default.ellipsoids import ellipsoid_layer
from conceptspace.learn.pooling import Layer, Pooling
from conceptspace.learn.scatter import class_scatter, is_two_valued, whitenings
from conceptspace.learn.training import Training
from conceptspace.regions.hull import MAX_HULL_AXES, Hull
from conceptspace.regions.hull_distance import outermost
from conceptspace.space import Space

#: The share of a concept's unseen cases that may be neither inside nor near it in some domain.
_STRAY_RATE = 0.1
_LEAST_REACH = 0.1
#: Held-out rows stop here, or where their scores would number more than the second.
_CHECKED_ROWS, _CHECKED_SCORES = 4_000, 10_000_000


def fit_concepts(
    training: Training,
    domains: list[list[int]],
    relevance: Floats,
    max_vertices: int,
    prototypes: bool,
    n_jobs: int | None,
) -> list[Concept]:
    """Concepts whose first regions are their hulls, in the order of the domains.

    Held-out rows decide how far each domain's hulls reach, and how much each layer of regions counts.
    """
    flat = is_two_valued(training.points.coordinates)
    training.points.filled  # noqa: B018 (worked out once, before the threads need it)

    def fit(learn: Bools, check: Ints) -> tuple[list[Layer], Floats]:
        part, checked = training[learn], training.points[check]
        layers = [fit_hulls(part, domain, relevance, max_vertices) for domain in domains]
        layers += [fit_prototypes(part, domain, flat) for domain in domains if prototypes]
        return layers, np.array([layer.scores(checked) for layer in layers])

    most_rows = min(_CHECKED_ROWS, _CHECKED_SCORES // (2 * len(domains) * training.n_concepts))
    jobs = [(np.ones(len(training), bool), np.arange(0)), *_splits(training, most_rows)]
    fitted = map_threads(lambda job: fit(*job), jobs, n_jobs)
    layers, scores = fitted[0][0], np.concatenate([scores for _, scores in fitted], axis=1)
    checked = np.concatenate([check for _, check in jobs])
    cases = [training[checked]] if len(checked) else []
    pooled = Pooling.fitted([scores], cases, training, layers).concepts(layers, training.names)
    labels = training.labels[checked]
    distances = -scores[: len(domains), np.arange(len(labels)), labels]
    steepnesses = -np.log(NEAR) / _reaches(distances, labels, training.n_concepts)
    salience = relevance * np.isin(np.arange(len(training.space)), np.concatenate(domains))
    salience /= salience.sum(axis=1, keepdims=True)
    concepts = []
    for k, concept in enumerate(pooled):
        regions, own = list(concept.regions), list(concept.powers or ())
        # A hull's degree falls to NEAR at its reach. Its power makes up for that, so the scores stay as is.
        for d, steepness in enumerate(steepnesses[:, k].tolist()):
            regions[d], own[d] = regions[d].replace(steepness=steepness), own[d] / steepness
        concepts.append(concept.replace(regions=tuple(regions), powers=tuple(own), salience=salience[k]))
    return concepts


def _splits(training: Training, most_rows: int) -> list[tuple[Bools, Ints]]:
    """Rows to learn from and rows to check on, for as many folds as give about ``most_rows`` to check."""
    splits = [(learn, np.flatnonzero(check)) for learn, check in training.splits()]
    splits = splits[: -(-most_rows * len(splits) // len(training))]
    return [(learn, check[:: -(-len(check) // most_rows)]) for learn, check in splits]


def _axes_of(space: Space, dimensions: Sequence[int]) -> Ints:
    axes = np.flatnonzero(np.isin(space.owners, dimensions))
    if len(axes) > MAX_HULL_AXES:
        raise InputError(f"A domain has {len(axes):,} axes, and the limit is {MAX_HULL_AXES}. Split it.")
    return axes


def fit_hulls(training: Training, dimensions: Sequence[int], relevance: Floats, max_vertices: int) -> Layer:
    """Each concept's hull in a domain. Its weights are its relevances, scaled to sum to 1 in the domain."""
    axes = _axes_of(training.space, dimensions)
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
    axes = _axes_of(training.space, dimensions)
    means, covariances = class_scatter(
        training.points.filled[:, axes], training.labels, training.weights, training.n_concepts
    )
    return ellipsoid_layer(axes, means, whitenings(covariances, 0.01, np.where(flat[axes], 0.1, 1e-3)))


def _reaches(distances: Floats, labels: Ints, n_concepts: int) -> Floats:
    """How far from a hull is still near (domains, concepts), from distances (domains, rows) to own hulls.

    It is in proportion to how far the concept's held-out rows stray, drawn towards how far all do.
    """
    if not len(labels):
        return np.full((len(distances), n_concepts), 5 * _LEAST_REACH)
    totals = np.array([np.bincount(labels, row, n_concepts) for row in distances])
    shared = distances.mean(axis=1, keepdims=True) + 1e-9
    typical = (totals + 3 * shared) / (np.bincount(labels, minlength=n_concepts) + 3)
    edge = np.quantile(distances / typical[:, labels], 1 - _STRAY_RATE / len(distances), axis=1)
    return np.maximum(typical * edge[:, None], _LEAST_REACH)
