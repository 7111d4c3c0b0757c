"""One profile for each concept, trained together on cross-entropy."""

import numpy as np
from scipy.optimize import minimize

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints
from conceptspace.learn.default.boosting import set_probabilities
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.pooling import Layer
from conceptspace.regions.profile import Profile, knot_places

_STEPS = 10
_PENALTY = 3.0
_ITERATIONS = 25


def fit_profiles(examples: Examples) -> Layer:
    """A curve is a straight line plus a random walk, which is held tighter on less relevant axes."""
    coordinates, n_concepts = examples.coordinates, examples.n_concepts
    # The ends are rounded outwards, so that they are no example's own.
    low, high = np.floor(coordinates.min(axis=0) * 4) / 4, np.ceil(coordinates.max(axis=0) * 4) / 4
    span = np.array([low, np.maximum(high, low + 1e-3)], dtype=float)
    freedom = np.sqrt((examples.relevance + 0.05) * examples.credence)
    bent = np.flatnonzero(~examples.flat)
    places = knot_places(coordinates[:, bent], span[:, bent], _STEPS).astype(np.float32)
    ramps = np.clip(places[:, :, None] - np.arange(_STEPS, dtype=np.float32), 0, 1)
    terms = np.hstack([coordinates, ramps.reshape(len(ramps), -1)])
    scales = np.concatenate([freedom, np.repeat(freedom[bent], _STEPS)])
    means = terms.mean(axis=0)
    slopes, intercepts = _logistic((terms - means) * scales.astype(np.float32), examples)
    slopes *= scales[:, None]

    n_axes = len(examples.axes)
    curves = np.linspace(span[0], span[1], _STEPS + 1).T[:, :, None] * slopes[:n_axes, None]
    curves[bent, 1:] += np.cumsum(slopes[n_axes:].reshape(len(bent), _STEPS, n_concepts), axis=1)
    peaks = curves.max(axis=1, keepdims=True)
    curves = (curves - peaks).astype(np.float32)
    regions = [Profile(examples.axes, span, curves[:, :, k]) for k in range(n_concepts)]
    return Layer([*regions], intercepts - means @ slopes + peaks.sum(axis=(0, 1)))


def _logistic(terms: Floats, examples: Examples) -> tuple[Floats, Floats]:
    """Penalised multinomial regression on centred terms (rows, terms): slopes and intercepts."""
    n_concepts, weights = examples.n_concepts, examples.weights.astype(np.float32)
    labels, prior = examples.labels.astype(np.int64), np.log(examples.totals / examples.totals.sum())
    terms = np.column_stack([terms, np.full(len(terms), 3, np.float32)])
    # The terms are strongly correlated. Whitening them first cuts the iterations severalfold.
    curvature = (terms.T @ terms).astype(float) * (0.2 / n_concepts) + _PENALTY * np.eye(terms.shape[1])
    levels, directions = np.linalg.eigh(curvature) if len(curvature) <= 64 else (curvature.diagonal(), None)
    basis = None if directions is None else directions / np.sqrt(levels)

    def slopes_of(free: Floats) -> Floats:
        free = free.reshape(n_concepts, -1)
        return free / np.sqrt(levels) if basis is None else free @ basis.T

    def loss_and_gradient(free: Floats) -> tuple[float, Floats]:
        slopes = slopes_of(free)
        scores = slopes.astype(np.float32) @ terms.T + prior.astype(np.float32)[:, None]
        loss = cross_entropy(scores, labels, weights) + _PENALTY / 2 * np.vdot(slopes, slopes)
        gradient = scores @ terms + _PENALTY * slopes
        return loss, (gradient / np.sqrt(levels) if basis is None else gradient @ basis).ravel()

    start = np.zeros(n_concepts * terms.shape[1])
    options = {"maxiter": _ITERATIONS, "ftol": 1e-4}
    slopes = slopes_of(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x)
    return slopes[:, :-1].T.copy(), prior + 3 * slopes[:, -1]


@kernel
def cross_entropy(scores: Floats, labels: Ints, weights: Floats) -> float:
    """Return the weighted loss of ``scores`` (concepts, rows), and overwrite them with its gradient."""
    loss = 0.0
    set_probabilities(scores, scores)
    for row in range(len(labels)):
        loss -= weights[row] * np.log(scores[labels[row], row])
        scores[labels[row], row] -= 1
    for k in range(len(scores)):
        for row in range(len(labels)):
            scores[k, row] *= weights[row]
    return loss
