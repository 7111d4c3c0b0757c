"""Weighing several sets of scores against each other, by how they did on held-out rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Concept, Label
from conceptspace.learn.training import Training
from conceptspace.regions.base import Region, joint_scorer
from conceptspace.space import Points

#: How many examples it takes to move the powers away from where they start.
_CAUTION = 4.0
#: A layer with more work than this gets no power unless it lowers the loss by the share below.
_SLOW, _LEAST_GAIN = 12_000, 0.01
#: Fewer held-out rows cannot show that a layer is idle.
_LEAST_TO_DROP = 2_500


class Layer(NamedTuple):
    """A region for each concept, and what to add to their log degrees to compare them."""

    regions: Sequence[Region]
    biases: Floats
    #: About how many operations it takes to score a row.
    work: int = 0

    def scores(self, points: Points) -> Floats:
        return joint_scorer(self.regions)(points) + self.biases


class Pooling(NamedTuple):
    """A power for each layer, and what the concepts' frequencies add to their scores."""

    powers: Floats
    biases: Floats

    @classmethod
    def fitted(
        cls, scores: Sequence[Floats], cases: Sequence[Training], training: Training, layers: Sequence[Layer]
    ) -> "Pooling":
        """``scores`` (layers, rows, concepts) are of each fold's ``cases``, by layers that lacked them."""
        log_prior = training.log_prior
        if not cases:
            return cls(np.full(len(layers), 1 / len(layers)), 0 * log_prior)
        labels = np.concatenate([fold.labels for fold in cases])
        weights = np.concatenate([fold.weights for fold in cases])
        slow = [at for at, layer in enumerate(layers) if layer.work > _SLOW]
        powers, prior_power = pool(np.concatenate(scores, axis=1), log_prior, labels, weights, slow)
        return cls(powers, prior_power * log_prior)

    def blended(self, earlier: Floats, share: float) -> "Pooling":
        """These powers, fitted to a ``share`` of all the rows, mixed with any ``earlier`` ones."""
        # The earlier powers were fitted to earlier regions, so they count for less than their rows.
        trust = share**0.5
        powers = np.where(np.isnan(earlier), self.powers, trust * self.powers + (1 - trust) * earlier)
        return Pooling(powers, trust * self.biases)

    def scores(self, by_layer: Floats) -> Floats:
        return np.tensordot(self.powers, by_layer, 1) + self.biases

    def concepts(self, layers: Sequence[Layer], names: Sequence[Label]) -> list[Concept]:
        """Each concept as the product of its layers' regions."""
        biases = self.scores(np.array([layer.biases for layer in layers]))
        return [
            Concept(
                name,
                tuple(layer.regions[k] for layer in layers),
                tuple(self.powers.tolist()),
                float(biases[k]),
            )
            for k, name in enumerate(names)
        ]


def pool(
    scores: Floats, log_prior: Floats, labels: Ints, weights: Floats, slow: Sequence[int]
) -> tuple[Floats, float]:
    """Powers for held-out ``scores`` (sets, rows, concepts), and one for the concepts' frequencies.

    Each set is first calibrated alone. They then share the vote, evenly unless the rows show otherwise.
    The ``slow`` sets are left out if they add next to nothing.
    """
    # A concept that was never held out is never the right answer here, and must not be marked down for that.
    checked, labels = np.unique(labels, return_inverse=True)
    scores, log_prior = scores[:, :, checked], log_prior[checked]
    prior = np.broadcast_to(log_prior, scores.shape[1:])
    start = np.array([0.5, 0.0])
    alone = np.array([_fit_powers(np.stack([one, prior]), labels, weights, start)[0] for one in scores])
    if len(scores) == 1:
        return alone[:, 0], float(alone[0, 1])
    calibrated = [power * one + lean * prior for (power, lean), one in zip(alone, scores, strict=True)]

    def vote_of(voters: list[int]) -> tuple[Floats, float]:
        even, votes = np.append(np.full(len(voters), 1 / len(voters)), 0), np.zeros(len(scores) + 1)
        votes[[*voters, -1]], loss = _fit_powers(
            np.stack([*(calibrated[at] for at in voters), prior]), labels, weights, even
        )
        return votes, loss

    voters = list(range(len(scores)))
    votes, loss = vote_of(voters)
    for at in sorted(slow, key=votes.__getitem__) if len(labels) >= _LEAST_TO_DROP else ():
        if fewer := [other for other in voters if other != at]:
            without, higher_loss = vote_of(fewer)
            if higher_loss < loss * (1 + _LEAST_GAIN):
                voters, votes = fewer, without
    return votes[:-1] * alone[:, 0], float(votes[:-1] @ alone[:, 1] + votes[-1])


def _fit_powers(scores: Floats, labels: Ints, weights: Floats, start: Floats) -> tuple[Floats, float]:
    """The powers and their cross-entropy, penalised for leaving ``start``. Only the last may be negative."""
    scores = np.maximum(scores - scores.max(axis=2, keepdims=True), -60)
    earned = scores[:, np.arange(len(labels)), labels] @ weights
    flat = np.ascontiguousarray(scores.transpose(0, 2, 1)).reshape(len(scores), -1)

    def loss_and_gradient(powers: Floats) -> tuple[float, Floats]:
        pooled = (powers @ flat).reshape(scores.shape[2], -1)
        highest = pooled.max(axis=0)
        odds = np.exp(pooled - highest)
        totals, drift = odds.sum(axis=0), powers - start
        loss = weights @ (np.log(totals) + highest) - powers @ earned + _CAUTION * drift @ drift
        return loss, flat @ (odds * (weights / totals)).ravel() - earned + 2 * _CAUTION * drift

    bounds = [(1e-3, None)] * (len(start) - 1) + [(-1, 1)]
    found = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}
    )
    return found.x, float(found.fun)
