"""Concepts' means and shrunk covariances."""

import numpy as np
from scipy.linalg.lapack import dtrtri

from conceptspace._typing import Floats, Ints
from conceptspace.space.limits import LEAST_ROWS


def class_scatter(
    coordinates: Floats, labels: Ints, weights: Floats, n_concepts: int
) -> tuple[Floats, Floats]:
    """Means (concepts, axes), and covariances (concepts, axes, axes) drawn towards the pooled one.

    A concept's own covariance counts for less when it has few examples.
    """
    n_axes = coordinates.shape[1]
    means, scatters = np.zeros((n_concepts, n_axes)), np.zeros((n_concepts, n_axes, n_axes))
    for k in range(n_concepts):
        own, weight = coordinates[labels == k], weights[labels == k]
        means[k] = weight @ own / weight.sum()
        offsets = (own - means[k]) * np.sqrt(weight)[:, None]
        scatters[k] = offsets.T @ offsets
    counts, totals = np.bincount(labels, minlength=n_concepts), np.bincount(labels, weights, n_concepts)
    pooled = scatters.sum(axis=0) / max(totals @ (1 - 1 / counts), 1e-9)
    # The scatter of three examples would all but spell them out.
    share = ((counts - 1) / (counts - 1 + n_axes / 2) * (counts > LEAST_ROWS))[:, None, None]
    freedom = totals * np.maximum(1 - 1 / counts, 0.5)
    return means, (1 - share) * pooled + share * scatters / freedom[:, None, None]


def whitenings(covariances: Floats, blur: float, floor: Floats) -> Floats:
    """Lower triangular W with W C Wᵀ = I, once each variance grows by ``blur`` of itself and ``floor``."""
    axis = np.arange(covariances.shape[-1])
    covariances = covariances.copy()
    covariances[:, axis, axis] += blur * covariances[:, axis, axis] + floor
    return np.array([dtrtri(factor, lower=True)[0] for factor in np.linalg.cholesky(covariances)], order="C")


def is_two_valued(coordinates: Floats) -> np.ndarray:
    """Which axes take at most two values, blanks aside. Their variance within a concept can be zero."""
    low, high = np.fmin.reduce(coordinates, axis=0), np.fmax.reduce(coordinates, axis=0)
    return ~((coordinates > low) & (coordinates < high)).any(axis=0)
