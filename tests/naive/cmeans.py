"""Fuzzy c-means, one row and one cluster at a time."""

import numpy as np
from scipy.optimize import linprog


def gap(x, centre, metric):
    offset = x - centre
    if isinstance(metric, str):
        return np.abs(offset).max() if metric == "tchebyschev" else offset @ offset
    return offset @ metric @ offset


def all_gaps(X, centres, metric="euclidean", noise=None):
    """The noise cluster's gap, if any, is a last column."""
    return np.array([[gap(x, v, metric) for v in centres] + ([noise] if noise else []) for x in X])


def degrees(gaps, m):
    rows = []
    for own in gaps:
        if (own == 0).any():
            rows.append((own == 0) / (own == 0).sum())
        else:
            rows.append([1 / sum((one / other) ** (1 / (m - 1)) for other in own) for one in own])
    return np.array(rows)


def step(X, weights, centres, m, metric="euclidean", noise=None):
    """The next centres, and J at the present ones."""
    gaps = all_gaps(X, centres, metric, noise)
    pulls = weights[:, None] * degrees(gaps, m) ** m
    move = _least_tchebyschev if isinstance(metric, str) and metric == "tchebyschev" else _mean
    return np.array([move(X, pulls[:, k]) for k in range(len(centres))]), (pulls * gaps).sum()


def _mean(X, pulls):
    return pulls @ X / pulls.sum()


def _least_tchebyschev(X, pulls):
    """Minimise Σ pull · z subject to -z ≤ x - v ≤ z, exactly."""
    n_rows, n_axes = X.shape
    centre, bound = np.tile(np.eye(n_axes), (n_rows, 1)), np.repeat(np.eye(n_rows), n_axes, axis=0)
    limits = np.block([[centre, -bound], [-centre, -bound]])
    costs = np.r_[np.zeros(n_axes), pulls]
    return linprog(costs, limits, np.r_[X.ravel(), -X.ravel()], bounds=(None, None)).x[:n_axes]
