"""What every method's concepts get from their examples alike: usual values, extent and salience."""

import numpy as np

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.extent import Extent
from conceptspace.concepts.usual import Usual
from conceptspace.learn.relevance import evidence
from conceptspace.learn.scatter import class_scatter, is_two_valued, whitenings
from conceptspace.learn.training import Training
from conceptspace.learn.usual import learn_usual
from conceptspace.model import ConceptModel
from conceptspace.space import Circular, Space
from conceptspace.space.limits import LEAST_ROWS

_SAMPLE_ROWS = 20_000
_SALIENCE_ROWS = 64
#: The plain covariance of fewer examples would say too much about each.
_LEAST_FOR_COVARIANCE = 10


def describe(
    training: Training, mass_axes: Ints | None, anonymous: bool, stored: bool
) -> list[tuple[Usual, Extent]]:
    """Each concept's usual values and extent. Given the axes of its masses, those show how far it reaches.

    A fold's model is not ``stored``, so it needs neither rounding nor what updating uses.
    """
    sample = training.sample(max(_SAMPLE_ROWS, 20 * training.n_concepts), np.random.default_rng(0))
    axes = linked_axes(sample) if mass_axes is None else mass_axes
    extents = learn_extents(sample, axes, is_two_valued(sample.points.coordinates), mass_axes is not None)
    if anonymous:
        extents = [extent.replace(rows_per_mass=LEAST_ROWS) for extent in extents]
    if anonymous and stored:
        extents = [_with_covariance(extent, sample[sample.labels == k]) for k, extent in enumerate(extents)]
    return list(zip(learn_usual(training, anonymous and stored), extents, strict=True))


def _with_covariance(extent: Extent, own: Training) -> Extent:
    if len(own) < _LEAST_FOR_COVARIANCE:
        return extent
    offsets = (own.points.filled - extent.centre)[:, extent.axes] * np.sqrt(own.weights / own.weights.sum())[
        :, None
    ]
    return extent.replace(covariance=(offsets.T @ offsets).astype(np.float32))


def with_salience(model: ConceptModel, training: Training) -> ConceptModel:
    """The model, with a salience for each concept whose method gave it none."""
    rng = np.random.default_rng(0)
    few = training.sample(max(300, 6 * len(model)), rng)
    return model.replace(
        concepts=tuple(c.replace(salience=_salience(c, few, k, rng)) for k, c in enumerate(model))
    )


def most_linked_axes(n_concepts: int) -> int:
    """How many axes a full covariance may span, so that all the concepts' matrices stay small."""
    return int(min(128, np.sqrt(2e6 / n_concepts)))


def linked_axes(training: Training) -> Ints:
    """The axes whose correlations are learnt: all of them, or else the most telling."""
    n_axes, most = training.space.n_axes, most_linked_axes(training.n_concepts)
    if n_axes <= most:
        return np.arange(n_axes)
    relevance, _ = evidence(training.points.filled, training.labels, training.weights, training.n_concepts)
    return np.sort(np.argsort(-relevance, kind="stable")[:most])


def learn_extents(training: Training, axes: Ints, flat: Bools, from_masses: bool) -> list[Extent]:
    """Each concept's centre and shrunk covariance. ``flat`` marks the two-valued axes."""
    filled, labels, weights = training.points.filled, training.labels, training.weights
    centres = np.array(
        [np.average(filled[labels == k], 0, weights[labels == k]) for k in range(training.n_concepts)]
    )
    within, totals = weights @ (filled - centres[labels]) ** 2, training.totals
    overall = (within + totals @ (centres - totals @ centres / totals.sum()) ** 2) / totals.sum()
    overall[overall < 1e-20] = 1.0
    freedom = len(training) - training.n_concepts
    pooled = within / max(freedom, 1)
    # With few examples, a concept is taken to be fairly wide until they show otherwise.
    floor = overall * (1e-3 + 0.5 / (freedom + 1))
    floor = np.where(flat, 0.1 * np.ptp(filled, axis=0) ** 2 / 2 + floor, floor)
    _, covariances = class_scatter(filled[:, axes], labels, weights, training.n_concepts)
    _round_arcs(covariances, training.space, axes)
    blur = 0.02 + len(axes) / (freedom + 1)
    spread = np.sqrt(pooled + floor)
    return [
        Extent(centre, spread, axes, whitening, from_masses)
        for centre, whitening in zip(centres, whitenings(covariances, blur, floor[axes]), strict=True)
    ]


def _round_arcs(covariances: Floats, space: Space, axes: Ints) -> None:
    """An arc is thin, so its own covariance would take the bend of the circle for distance."""
    for first, dimension in zip(space.starts, space.dimensions, strict=False):
        if isinstance(dimension, Circular):
            pair = np.flatnonzero((axes == first) | (axes == first + 1))
            variance = covariances[:, pair, pair].sum(axis=1)
            covariances[:, pair[:, None], pair] = variance[:, None, None] * np.eye(len(pair))


def _salience(concept: Concept, few: Training, k: int, rng: np.random.Generator) -> Floats:
    """A dimension is salient as far as it lowers others' scores for a concept more than its own examples'."""
    if concept.salience is not None:
        return concept.salience
    own = rng.permutation(np.flatnonzero(few.labels == k))[:_SALIENCE_ROWS]
    others = rng.permutation(np.flatnonzero(few.labels != k))[:_SALIENCE_ROWS]
    gain = np.zeros(len(concept.space))
    if len(others):
        shares = np.clip(concept.shares(few.points[np.concatenate([own, others])]), -1e3, 1e3)
        gain = shares[len(own) :].mean(axis=0) - shares[: len(own)].mean(axis=0)
    gain = np.maximum(gain, 0) + 1e-12
    return gain / gain.sum()
