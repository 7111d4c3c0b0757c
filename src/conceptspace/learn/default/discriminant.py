"""Straight profiles on every axis, for a signal that is spread thinly over very many."""

import numpy as np

from conceptspace.learn.pooling import Layer
from conceptspace.learn.training import Training
from conceptspace.regions.profile import Profile

#: The profiles are straight this far either side of the examples' mean, in coordinates.
_REACH = 8.0
_LEAST_SHRINKAGE = 1e-3
#: The most that the squared distance from the centre to a concept, in deviations, is taken to be.
_SEPARATION = 150.0


def fit_discriminant(training: Training) -> Layer:
    """Linear discriminant analysis, with the correlations shrunk as Ledoit and Wolf shrink them."""
    places, labels, weights = training.points.filled.astype(float), training.labels, training.weights
    members = (labels == np.arange(training.n_concepts)[:, None]) * weights
    means, centre = members @ places / training.totals[:, None], np.average(places, 0, weights)
    offsets = (places - means[labels]) * np.sqrt(weights)[:, None]
    (n_rows, n_axes), freedom = offsets.shape, max(len(offsets) - training.n_concepts, 1)
    spread = np.sqrt((offsets**2).sum(axis=0) / freedom + 1e-3 + 0.5 / freedom)
    offsets /= spread * np.sqrt(freedom)

    # The smaller of the two products has all that the covariance has.
    products = offsets @ offsets.T if n_rows < n_axes else offsets.T @ offsets
    squares, level = (products**2).sum(), max(products.trace() / n_axes, 1e-3)
    noise = ((offsets**2).sum(axis=1) ** 2).sum() - squares / n_rows
    shrinkage = float(np.clip(noise / max(squares - level**2 * n_axes, 1e-12), _LEAST_SHRINKAGE, 1))
    ridge, targets = level * shrinkage / max(1 - shrinkage, 1e-6), ((means - centre) / spread).T
    products[np.diag_indices_from(products)] += ridge
    if n_rows < n_axes:
        slopes = (targets - offsets.T @ np.linalg.solve(products, offsets @ targets)) / ridge
    else:
        slopes = np.linalg.solve(products, targets)
    slopes *= 1 + ridge / level
    # Noise in so many axes makes the scores far too sure. Their scale is left to the pooling.
    squared = (slopes * targets).sum(axis=0)
    scale = min(1, _SEPARATION / max(squared.mean(), 1e-9))
    slopes = scale * slopes / spread[:, None]
    peaks = _REACH * np.abs(slopes).max(axis=1)
    span = centre + np.array([[-_REACH], [_REACH]])
    curves = (_REACH * slopes[:, None] * np.array([[-1], [1]]) - peaks[:, None, None]).astype(np.float32)
    regions = [Profile(np.arange(n_axes), span, curves[:, :, k].copy()) for k in range(training.n_concepts)]
    return Layer(regions, peaks.sum() - scale * squared / 2)
