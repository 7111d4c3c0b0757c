"""Weighing several sets of scores against each other, by how they did on held-out rows."""

import numpy as np
from scipy.optimize import minimize

from conceptspace._typing import Floats, Ints

#: How many examples it takes to move the powers away from where they start.
_CAUTION = 4.0


def pool(scores: Floats, log_prior: Floats, labels: Ints, weights: Floats) -> tuple[Floats, float]:
    """Powers for held-out ``scores`` (sets, rows, concepts), and one for the concepts' frequencies.

    Each set is first calibrated alone. They then share the vote, evenly unless the rows show otherwise.
    """
    # A concept that was never held out is never the right answer here, and must not be marked down for that.
    checked, labels = np.unique(labels, return_inverse=True)
    scores, log_prior = scores[:, :, checked], log_prior[checked]
    prior = np.broadcast_to(log_prior, scores.shape[1:])
    start = np.array([0.5, 0.0])
    alone = np.array(
        [_fit_powers(np.stack([one, prior]), labels, weights, start, _CAUTION) for one in scores]
    )
    if len(scores) == 1:
        return alone[:, 0], float(alone[0, 1])
    calibrated = [power * one + lean * prior for (power, lean), one in zip(alone, scores, strict=True)]
    even = np.append(np.full(len(scores), 1 / len(scores)), 0)
    votes = _fit_powers(np.stack([*calibrated, prior]), labels, weights, even, _CAUTION)
    return votes[:-1] * alone[:, 0], float(votes[:-1] @ alone[:, 1] + votes[-1])


def _fit_powers(scores: Floats, labels: Ints, weights: Floats, start: Floats, caution: float) -> Floats:
    """Minimise cross-entropy plus caution · |powers - start|². Only the last power may be negative."""
    scores = np.maximum(scores - scores.max(axis=2, keepdims=True), -60)
    earned = scores[:, np.arange(len(labels)), labels] @ weights
    flat = np.ascontiguousarray(scores.transpose(0, 2, 1)).reshape(len(scores), -1)

    def loss_and_gradient(powers: Floats) -> tuple[float, Floats]:
        pooled = (powers @ flat).reshape(scores.shape[2], -1)
        highest = pooled.max(axis=0)
        odds = np.exp(pooled - highest)
        totals, drift = odds.sum(axis=0), powers - start
        loss = weights @ (np.log(totals) + highest) - powers @ earned + caution * drift @ drift
        return loss, flat @ (odds * (weights / totals)).ravel() - earned + 2 * caution * drift

    bounds = [(1e-3, None)] * (len(start) - 1) + [(-1, 1)]
    return minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}
    ).x
