"""What held-out cases showed: how far scores can be trusted, and how sure a typical case must be."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from conceptspace._checks import require, require_array, require_positive
from conceptspace._record import Record
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.language.verdicts import AMBIGUOUS, TYPICAL, UNKNOWN, UNUSUAL
from conceptspace.space import Points

#: The shares of a row missing at which the curves of a calibration are given.
MISSING_KNOTS = np.array([0, 0.2, 0.4, 0.6, 0.75, 0.87, 0.95, 1])
#: The width in coordinates that holds nearly all examples. A bound that leaves this much open says nothing.
_WHOLE_WIDTH = 4.0
_LEAST_LOG_ODDS = -40.0


class Tempering(Record, frozen=True):
    """Scores become sharpness · score + prior power · log prior, by how much of a row is missing.

    That is measured twice, as a share of the evidence and as a share of the cells, and each has its curve.
    """

    #: Each dimension's share of the evidence.
    importance: np.ndarray
    log_prior: np.ndarray
    #: (2, MISSING_KNOTS). A row's value is the sum of those on the two curves.
    log_sharpness: np.ndarray
    prior_power: np.ndarray

    def check(self, n_dimensions: int, n_concepts: int) -> None:
        require_array(self.importance, (n_dimensions,), "dimensions' importances")
        require_array(self.log_prior, (n_concepts,), "concepts' priors")
        for curves in (self.log_sharpness, self.prior_power):
            require_array(curves, (2, len(MISSING_KNOTS)), "calibration's curves")
        sizes = np.abs(np.concatenate([self.log_prior, self.log_sharpness, self.prior_power], axis=None))
        require(sizes.max() < 100, "The calibration is out of range.")

    @cached_property
    def sharpness(self) -> float:
        """For complete rows."""
        return float(np.exp(self.log_sharpness[:, 0].sum()))

    def __call__(self, scores: Floats, points: Points, unit: float) -> Floats:
        """``unit`` is the score that multiplies a concept's odds by e."""
        missing, tempered = missing_shares(points, self.importance), scores * self.sharpness
        if len(rows := np.flatnonzero(missing[1])):
            logs, powers = (
                sum(
                    np.interp(shares[rows], MISSING_KNOTS, curve)
                    for shares, curve in zip(missing, curves, strict=True)
                )
                for curves in (self.log_sharpness, self.prior_power)
            )
            tempered[rows] = scores[rows] * np.exp(logs)[:, None] + np.outer(powers * unit, self.log_prior)
        return tempered


def missing_shares(points: Points, importance: Floats) -> Floats:
    """The shares of the evidence and of the cells that say nothing, or only a loose bound: (2, rows)."""
    space, blank = points.space, np.isnan(points.values)
    for at, spellings in points.unseen.items():
        if spellings:
            blank[:, at] |= points.values[:, at] < 0
    for at in space.collection_dates:
        blank[:, at] |= np.isnan(points.coordinates[:, space.starts[at]])
    missing, weights = np.zeros((2, len(points))), np.array([importance, np.full(len(space), 1 / len(space))])
    if blank.any():
        missing += np.einsum("rd,sd->sr", blank, weights)
    for at, _, sides in points.open_bounds():
        axis = space.starts[at]
        width = 2 * (points.coordinates[:, axis] - points.limits[:, axis]) / _WHOLE_WIDTH
        missing += np.outer(weights[:, at], np.where(sides == 0, 0, np.minimum(width**2, 1)))
    return missing


class Standing(NamedTuple):
    """All that a status depends on, for each case and its nearest concept."""

    unknown: Bools
    #: Whether the decision finds the runner-up too close to call.
    close: Bools
    stands_out: Bools
    probability: Floats
    #: The same without class weights.
    unweighted_probability: Floats
    p_value: Floats
    #: The p-value as a standard normal deviate.
    deviates: Floats
    #: Against the label.
    log_odds: Floats


class Calibration(Record, frozen=True):
    """The default changes no score, and asks nothing more of a typical case."""

    tempering: Tempering | None = None
    #: How much each concept's cases count, where the user gave ``class_weight``.
    class_weights: np.ndarray | None = None
    #: Applied to the log shares of a vote, for a case that has several parts.
    vote_sharpness: float = 1.0
    #: A label is likely from this probability.
    least_probability: float = 0.0
    #: A typical case has at least this p-value, and at most this doubt.
    least_p_value: float = 0.0
    doubt_limit: float | None = None
    #: What the log odds against the label add to the doubt.
    odds_weight: float = 0.0

    def check(self, n_dimensions: int, n_concepts: int) -> None:
        if self.tempering is not None:
            self.tempering.check(n_dimensions, n_concepts)
        if self.class_weights is not None:
            require_array(self.class_weights, (n_concepts,), "class weights")
            require((self.class_weights > 0).all(), "The class weights must be positive.")
        require_positive(self.vote_sharpness, "sharpness of votes")
        shares = (self.least_probability, self.least_p_value, self.odds_weight)
        require(all(0 <= share <= 1 for share in shares), "The calibration is out of range.")

    @cached_property
    def log_weights(self) -> Floats | float:
        return 0.0 if self.class_weights is None else np.log(self.class_weights)

    def scores(self, raw: Floats, points: Points, unit: float) -> Floats:
        """A decision's scores, tempered and weighted. ``unit`` multiplies a concept's odds by e."""
        scores = raw if self.tempering is None else self.tempering(raw, points, unit)
        return scores if self.class_weights is None else scores + unit * self.log_weights

    def unweighted(self, probabilities: Floats) -> Floats:
        """The probabilities if concepts are as common as they were among the examples."""
        if self.class_weights is None:
            return probabilities
        odds = probabilities / self.class_weights
        return odds / odds.sum(axis=1, keepdims=True)

    def doubt(self, standing: Standing) -> Floats:
        """High both far out in a concept and towards a rival, which is where strangers mostly fall."""
        return standing.deviates + self.odds_weight * standing.log_odds

    def statuses(self, standing: Standing) -> Ints:
        """The first status that applies to each case."""
        likely = np.minimum(standing.probability, standing.unweighted_probability) >= self.least_probability
        far_out = standing.p_value < self.least_p_value
        if self.doubt_limit is not None:
            far_out |= self.doubt(standing) > self.doubt_limit
        tests = [standing.unknown, standing.close | ~likely, standing.stands_out | far_out]
        return np.select(tests, [UNKNOWN, AMBIGUOUS, UNUSUAL], TYPICAL)


def log_odds_against(probabilities: Floats, nearest: Ints) -> Floats:
    """Summed over the rivals, since 1 - p would round to 0: (rows,)."""
    rivals, rows = probabilities.copy(), np.arange(len(nearest))
    rivals[rows, nearest] = 0
    return np.log(rivals.sum(axis=1) / probabilities[rows, nearest] + np.exp(_LEAST_LOG_ODDS))
