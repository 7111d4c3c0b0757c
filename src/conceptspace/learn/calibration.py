"""Finding, on held-out rows, where a concept ends and what counts as standing out. It serves every method."""

from statistics import NormalDist

import numpy as np

from conceptspace._compute import map_threads, serial_blas
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.extent import EDGE_MEMBERSHIP, Extent
from conceptspace.concepts.usual import NEVER_SEEN
from conceptspace.learn.relevance import evidence
from conceptspace.learn.scatter import class_scatter, is_two_valued, whitenings
from conceptspace.learn.training import Training
from conceptspace.learn.usual import learn_usual
from conceptspace.model import ConceptModel
from conceptspace.regions.masses import Masses
from conceptspace.space import Circular, Space

UNUSUAL_RATE = 0.05
#: The membership of a concept's median example.
_TYPICAL_MEMBERSHIP = 0.9
_SAMPLE_ROWS = 20_000
_SALIENCE_ROWS = 64
_ENOUGH_CHECKED = 1_000
_CHECKED_ROWS_PER_FOLD = 3_000


def calibrate(
    model: ConceptModel,
    training: Training,
    unknown_rate: float,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> ConceptModel:
    """Give each concept its usual values, extent and salience, and the model its limits."""
    sample = training.sample(max(_SAMPLE_ROWS, 20 * len(model)), rng)
    masses = [concept.masses if model.provenance.stored_rows else None for concept in model]
    axes = masses[0].axes if masses[0] else linked_axes(sample)
    flat = is_two_valued(sample.points.coordinates)
    sample.points.filled  # noqa: B018 (worked out once, before the threads need it)
    splits = sample.splits(enough=max(_ENOUGH_CHECKED, 30 * len(model)))
    with serial_blas():
        parts = map_threads(
            lambda split: _held_out(model, sample, axes, flat, masses, *split), splits, n_jobs
        )
        extents = learn_extents(sample, axes, flat, from_masses=masses[0] is not None)
    rows, distances, oddities = (np.concatenate(column) for column in zip(*parts, _NOTHING, strict=True))
    labels, weights = sample.labels[rows], sample.weights[rows]
    typical, edge = _reaches(labels, distances, weights, len(model), len(axes), unknown_rate)
    steepness = np.log(np.log(EDGE_MEMBERSHIP) / np.log(_TYPICAL_MEMBERSHIP)) / np.log(edge)
    usuals, few = learn_usual(sample), sample.sample(max(300, 6 * len(model)), rng)
    concepts = [
        concept.replace(
            usual=usuals[k],
            extent=extents[k].replace(
                reach=float(typical[k] * edge), steepness=float(np.clip(steepness, 1, 16))
            ),
            salience=_salience(concept, few, k, rng),
            n_examples=int(training.counts[k]),
        )
        for k, concept in enumerate(model)
    ]
    known = (distances <= typical[labels] * edge) & (oddities < NEVER_SEEN)
    return model.replace(
        concepts=tuple(concepts), oddity_limit=_oddity_limit(oddities[known], weights[known])
    )


_NOTHING = (np.arange(0), np.zeros(0), np.zeros(0))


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


def _held_out(
    model: ConceptModel,
    sample: Training,
    axes: Ints,
    flat: Bools,
    masses: list[Masses | None],
    learn: Bools,
    check: Bools,
) -> tuple[Ints, Floats, Floats]:
    """The position, distance and greatest oddity of the checked rows, as measured by the others."""
    rest, checked = sample[learn], sample[check]
    chosen = np.arange(0, len(checked), -(-len(checked) // _CHECKED_ROWS_PER_FOLD))
    shown = checked[chosen]
    extents, usuals = learn_extents(rest, axes, flat, from_masses=False), learn_usual(rest)
    distances, oddities = np.empty(len(shown)), np.empty(len(shown))
    for k in np.unique(shown.labels):
        rows, anchors = shown.labels == k, None
        if (own := masses[k]) is not None:
            anchors = _without(
                own.anchors, *(part.points.filled[part.labels == k][:, axes] for part in (checked, rest))
            )
        distances[rows] = extents[k].remoteness(shown.points[rows], anchors)
        oddities[rows] = usuals[k].oddities(shown.points[rows]).max(axis=1)
    return np.flatnonzero(check)[chosen], distances, oddities


def _without(positions: Floats, held_out: Floats, rest: Floats) -> Floats | None:
    """The masses that would be there had the held-out rows never been seen."""
    gone = {row.tobytes() for row in held_out} - {row.tobytes() for row in rest}
    kept = positions[[row.tobytes() not in gone for row in positions]]
    return kept if len(kept) else None


def _reaches(
    labels: Ints, distances: Floats, weights: Floats, n_concepts: int, n_axes: int, rate: float
) -> tuple[Floats, float]:
    """Each concept's typical distance, and the multiple of it that ``rate`` of the examples exceed."""
    if not len(distances):
        return np.full(n_concepts, np.sqrt(n_axes)), 3.0
    logs, counts = np.log(distances), np.bincount(labels, minlength=n_concepts)
    shared = _quantile(logs, weights, 0.5)
    own = np.full(n_concepts, shared)
    for k in np.flatnonzero(counts):
        own[k] = _quantile(logs[labels == k], weights[labels == k], 0.5)
    typical = shared + (own - shared) * counts / (counts + 5)
    excess, count, rate = logs - typical[labels], len(logs), max(rate, 1e-6)
    if count * rate >= 1:
        edge = _quantile(excess, weights, 1 - rate)
    else:
        # Too few rows to see that quantile: continue the tail as a normal one, with a margin.
        upper = np.maximum(excess, 0)
        deviation = np.sqrt((2 * count * np.average(upper**2, weights=weights) + 0.3**2) / (count + 1))
        seen = _quantile(excess, weights, count / (count + 1))
        edge = max(seen, NormalDist().inv_cdf(1 - rate) * deviation * (1 + 2 / count))
    return np.exp(typical), float(np.exp(max(edge, 0.05)))


def _oddity_limit(oddities: Floats, weights: Floats) -> float:
    """The greatest oddity of a case that only a few ordinary cases exceed."""
    if len(oddities) * UNUSUAL_RATE < 1:
        return float(max(oddities.max(initial=0), 1.0))
    return max(_quantile(oddities, weights, 1 - UNUSUAL_RATE), 0.1)


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    """What a new value stays below with the chance ``share``. Equal weights give Weibull's quantile."""
    order, spare = np.argsort(values), weights.min()
    below = np.cumsum(weights[order]) - (weights[order] - spare) / 2
    return float(np.interp(share * (weights.sum() + spare), below, values[order]))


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
