"""Ranking the dimensions for each concept, which gives the graph between concepts and dimensions."""

from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.learn.extents import most_linked_axes
from conceptspace.learn.relevance import equal_frequency_bins, joint_counts, mutual_information
from conceptspace.learn.training import Training
from conceptspace.space import Category, Circular

Criterion: TypeAlias = Literal["jmi", "mifs"]

#: The relevance of a dimension that says nothing alone. Above zero, so that it can still be an edge.
_LEAST_RELEVANCE = 1e-3


def rank_dimensions(
    training: Training, criterion: Criterion, n_ranked: int, redundancy: float
) -> tuple[Ints, Floats]:
    """Each concept's best dimensions in order (concepts, ranks), and relevances (concepts, dimensions).

    With T for "is this concept" and S for the dimensions so far, the first has the largest I(f; T), and each
    next the largest Σ_s I(f, s; T) for ``jmi``, or I(f; T) - redundancy · Σ_s I(f; s) for ``mifs``.
    Relevance is I(f; T) / H(T).
    """
    labels, weights, count = training.labels, training.weights, training.n_concepts
    bins = _binned(training)
    n_bins = int(bins.max()) + 1
    alone = _against_rest(bins, training)
    entropies = _against_rest(labels[:, None], training)
    relevance = np.clip(alone / np.maximum(entropies, 1e-12), _LEAST_RELEVANCE, 1)
    # Pairs cost too much on a wide table, so only each concept's best few are candidates.
    best_rank = np.argsort(np.argsort(-alone, axis=1, kind="stable"), axis=1).min(axis=0)
    most = max(most_linked_axes(count), n_ranked)
    candidates = np.sort(np.lexsort((-relevance.sum(axis=0), best_rank))[:most])
    bins, alone = bins[:, candidates], alone[:, candidates]

    @cache
    def given(chosen: int) -> Floats:
        """What having chosen a candidate adds to each one's merit: (concepts, candidates)."""
        if criterion == "jmi":
            return _against_rest(bins * n_bins + bins[:, [chosen]], training)
        shared = mutual_information(joint_counts(bins, bins[:, chosen], weights, n_bins))
        return np.broadcast_to(-redundancy * shared, alone.shape)

    ranking = np.empty((count, min(n_ranked, len(candidates))), np.int64)
    for k in range(count):
        merit = alone[k].copy()
        for rank in range(ranking.shape[1]):
            # Rounding sends ties to the earlier column.
            ranking[k, rank] = chosen = int(merit.round(12).argmax())
            merit = given(chosen)[k] + (0 if criterion == "jmi" and not rank else merit)
            merit[ranking[k, : rank + 1]] = -np.inf
    return candidates[ranking], relevance


def _binned(training: Training) -> Ints:
    """Bin numbers (rows, dimensions). Pairs of bins must not outnumber the rows by much."""
    space, points = training.space, training.points
    n_bins = int(np.clip(np.sqrt(len(training) / 5), 4, 8))
    bins = equal_frequency_bins(points.filled[:, space.starts[:-1]], n_bins).astype(np.int16)
    for at, dimension in enumerate(space.dimensions):
        if isinstance(dimension, Category):
            bins[:, at] = np.clip(np.nan_to_num(points.values[:, at]), 0, 2 * n_bins - 1)
        elif isinstance(dimension, Circular):
            bins[:, [at]] = equal_frequency_bins(np.nan_to_num(points.values[:, [at]]), n_bins)
    return bins


def _against_rest(bins: Ints, training: Training) -> Floats:
    """Each column's information about each concept against all the others: (concepts, columns)."""
    counts = joint_counts(bins, training.labels, training.weights, training.n_concepts).transpose(2, 0, 1)
    return mutual_information(np.stack([counts, np.maximum(counts.sum(axis=0) - counts, 0)], axis=-1))
