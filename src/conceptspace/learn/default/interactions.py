"""Learning each concept's interactions, by gradient boosting on every example."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.learn.default.binning import Binning
from conceptspace.learn.default.boosting import N_CONTRASTS, Binned, add_grid
from conceptspace.learn.pooling import Layer
from conceptspace.learn.training import Training
from conceptspace.regions.interactions import MAX_DEPTH, Interactions

_RATE = 0.3
#: The number of grids is this many times the root of the number of rows, up to a limit.
_GRIDS_PER_ROOT, _MOST_GRIDS = 2.0, 500
#: After so many updates that there are more, they are learnt afresh.
_MOST_GRIDS_KEPT = 3_000
#: The most gains in a model, over all its concepts.
_MOST_GAINS = 2_000_000
#: A grid is as deep as leaves so many rows to a cuboid. Past the usual depth, it takes many more.
_ROWS_PER_CUBOID, _USUAL_DEPTH, _ROWS_PER_DEEP_CUBOID = 4, 6, 300
#: A test is chosen on this share of the rows, up to a limit, and among this share of the features.
_ROW_SHARE, _MOST_ROWS, _FEATURE_SHARE = 0.6, 60_000, 0.35
#: With this many rows, a feature that says nothing alone is tried a third as often as one that does.
_ROWS_TO_EXPLORE = 3_000


def fit_interactions(
    binning: Binning,
    bins: np.ndarray,
    labels: Ints,
    weights: Floats,
    n_concepts: int,
    rng: np.random.Generator,
) -> Layer:
    """``bins`` (features, rows) come from ``binning``, and ``weights`` have a mean of about 1."""
    totals = np.bincount(labels, weights, n_concepts)
    log_prior = np.log(np.maximum(totals / totals.sum(), 1e-12))
    start = np.broadcast_to(log_prior[:, None], (n_concepts, len(labels)))
    return _boosted(binning, bins, labels, weights, start, log_prior, len(labels), _RATE, rng)


def continued_interactions(
    binning: Binning,
    training: Training,
    earlier: Sequence[Interactions | None],
    n_new: int,
    new_share: float,
    rng: np.random.Generator,
) -> Layer:
    """The ``earlier`` grids of each concept that has any, and more for the ``n_new`` new rows."""
    bins, known = binning(training.points), [region for region in earlier if region is not None]
    log_prior = np.log(training.counts / training.counts.sum())
    if not known or len(known[0].sources) > _MOST_GRIDS_KEPT:
        return fit_interactions(binning, bins, training.labels, training.weights, training.n_concepts, rng)
    neutral = known[0].replace(gains=np.mean([region.gains for region in known], axis=0), chief=())
    regions = [region or neutral for region in earlier]
    scores = Layer(regions, log_prior).scores(training.points)
    level, rate = scores.max(axis=1, keepdims=True), _RATE * np.sqrt(new_share)
    start = (scores - level).T
    added = _boosted(
        binning, bins, training.labels, training.weights, start, log_prior, max(n_new, 1), rate, rng
    )
    joined = [
        _joined(region, cast(Interactions, more)) for region, more in zip(regions, added.regions, strict=True)
    ]
    return Layer(joined, added.biases - level.mean())


def _joined(first: Interactions, second: Interactions) -> Interactions:
    """The grids of both. The shallower ones repeat their last test, for no gain."""
    depth = max(first.sources.shape[1], second.sources.shape[1])
    second = second.replace(cuts=second.cuts + np.float32(len(first.sets)) * (second.sources < 0))

    def stacked(name: str, width: int, mode: Any) -> np.ndarray:
        parts = (getattr(region, name) for region in (first, second))
        return np.vstack([np.pad(part, ((0, 0), (0, width - part.shape[1])), mode) for part in parts])

    return Interactions(
        stacked("sources", depth, "edge"),
        stacked("cuts", depth, "edge"),
        stacked("sets", max(first.sets.shape[1], second.sets.shape[1]), "constant"),
        stacked("gains", 2 ** (depth + 1) - 2, "constant"),
        first.chief,
    )


def _boosted(
    binning: Binning,
    bins: np.ndarray,
    labels: Ints,
    weights: Floats,
    start: Floats,
    log_prior: Floats,
    n_telling: int,
    rate: float,
    rng: np.random.Generator,
) -> Layer:
    """Grids that improve on the scores ``start`` (concepts, rows), as many as ``n_telling`` rows allow."""
    (n_features, n_rows), sizes, n_concepts = bins.shape, binning.sizes, len(start)
    order = rng.permutation(n_rows)
    examples = Binned(
        bins.take(order, axis=1),
        sizes,
        len(binning.axes),
        labels[order].astype(np.uint16),
        weights[order].astype(np.float32),
    )
    depth = max(
        min(np.log2(n_telling / _ROWS_PER_CUBOID), _USUAL_DEPTH), np.log2(n_telling / _ROWS_PER_DEEP_CUBOID)
    )
    depth = int(np.clip(depth, 1, MAX_DEPTH))
    room = max(_MOST_GAINS / n_concepts / 2 ** (depth + 1), 1)
    count = int(min(_GRIDS_PER_ROOT * np.sqrt(n_telling), _MOST_GRIDS, room))
    scores = start.astype(np.float32).take(order, axis=1)

    contrasts, probabilities = _contrasts(count, n_concepts, rng), np.empty_like(scores)
    sketch = np.empty((contrasts.shape[1] + 1, int(np.clip(_ROW_SHARE * n_rows, 1, _MOST_ROWS))), np.float32)
    firsts = rng.integers(0, n_rows - sketch.shape[1] + 1, count)
    chances = binning.credence + n_rows / (n_rows + _ROWS_TO_EXPLORE)
    n_tried = int(np.ceil(_FEATURE_SHARE * np.minimum(chances, 1).sum()))
    tried = (
        (rng.exponential(size=(count, depth, n_features)) / chances).argsort(axis=2)[:, :, :n_tried].copy()
    )
    features, passing = np.zeros((count, depth), np.int64), np.zeros((count, depth, sizes.max()), np.uint8)
    steps = np.zeros((count, n_concepts, 2 ** (depth + 1)), np.float32)
    for at in range(count):
        chosen = features[at], passing[at], steps[at]
        add_grid(examples, scores, probabilities, contrasts[at], firsts[at], sketch, tried[at], rate, *chosen)
    return _layer(binning, features, passing, steps, log_prior)


def _contrasts(count: int, n_concepts: int, rng: np.random.Generator) -> Floats:
    """Random directions (grids, contrasts, concepts) that sum to 0, at right angles as far as they can be."""
    directions = rng.standard_normal((count, n_concepts, min(n_concepts - 1, N_CONTRASTS)))
    directions = np.linalg.qr(directions - directions.mean(axis=1, keepdims=True))[0].transpose(0, 2, 1)
    # A few of many directions catch only a part of the curvature, which the penalty is set against.
    directions *= np.sqrt(max(n_concepts / (N_CONTRASTS + 1), 1))
    padding = 0 if n_concepts == 2 else N_CONTRASTS - directions.shape[1]
    return np.pad(directions, ((0, 0), (0, padding), (0, 0))).astype(np.float32, order="C")


def _layer(binning: Binning, features: Ints, passing: np.ndarray, steps: Floats, log_prior: Floats) -> Layer:
    """The tests in coordinates, and each cuboid's step as a gain over that of the cuboid around it."""
    nominal, cuts = features >= len(binning.axes), np.empty(features.shape, np.float32)
    failing = (binning.sizes[features] - passing.sum(axis=2, dtype=int))[~nominal]
    edges = np.column_stack([binning.edges, np.full(len(binning.edges), np.inf)])
    cuts[~nominal] = np.minimum(edges[features[~nominal], failing - 1], np.finfo(np.float32).max)
    cuts[nominal] = np.arange(nominal.sum())
    width = -(-binning.sizes[len(binning.axes) :].max(initial=1) // 64) * 64
    members = np.pad(passing[nominal], ((0, 0), (0, width)))[:, :width]
    sets = np.packbits(members, axis=1, bitorder="little").view("<i8").astype(np.int64)

    nodes = np.arange(2, steps.shape[2])
    gains, levels = steps[:, :, 2:] - steps[:, :, nodes // 2], np.log2(nodes).astype(int) - 1
    # No gain may exceed 0. All concepts are lowered alike, so that their shares still compare.
    peaks = np.maximum.reduceat(gains.max(axis=1), 2 ** np.arange(1, features.shape[1] + 1) - 2, axis=1)
    gains -= peaks[:, None, levels]
    sources = np.r_[binning.axes, -1 - binning.categories][features]
    regions = [Interactions(sources, cuts, sets, gains[:, k].copy()) for k in range(len(log_prior))]
    return Layer(regions, log_prior + peaks.sum(dtype=float))
