"""Fitting probabilities to held-out examples, as they are and with some of their cells blanked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from conceptspace._compute import map_threads
from conceptspace._typing import Floats, Ints
from conceptspace.learn.checks import Check
from conceptspace.model import ConceptModel
from conceptspace.model.calibration import MISSING_KNOTS, Tempering, missing_shares

#: How many blanked copies of the held-out examples are scored: more of many examples, fewer of wide ones.
_COPIES_EACH, _BLANKED_ROWS = 6, (3_000, 6_000)
_LEAST_BLANKED_ROWS, _BLANKED_CELLS = 400, 100_000
#: The most scores of unblanked examples that are fitted to.
_MOST_SCORES = 60_000
#: L2 penalties: on the log sharpness for complete rows, and on each step of the curves from there.
_PENALTY, _STEP_PENALTY = 1.0, 0.3
#: For scores whose powers were already fitted to these examples, which a second fit would only oversharpen.
_POOLED_PENALTY = 30.0
#: Matching mean probability to accuracy takes so many Newton steps. A knot with this many rows goes half way.
_MATCHING_STEPS, _MATCHING_ROWS = 4, 50.0
#: The bound on every value of the curves.
_MOST_CHANGE = 10.0


def fit_tempering(
    model: ConceptModel, checks: Sequence[Check], log_prior: Floats, pooled: bool, n_jobs: int | None
) -> Tempering:
    """``pooled`` says that the scores of complete rows are calibrated already."""
    importance = _importance(model)
    n_checked = sum(len(check.cases) for check in checks)
    wanted = np.clip(_COPIES_EACH * n_checked, *_BLANKED_ROWS)
    n_blanked = int(np.clip(_BLANKED_CELLS // model.space.n_axes, _LEAST_BLANKED_ROWS, wanted))
    stride = n_checked * len(model) // _MOST_SCORES + 1

    def scored(check: Check) -> tuple[Floats, Floats, Ints, Floats]:
        cases, rng = check.cases, np.random.default_rng(len(check.cases))
        whole = np.arange(0, len(cases), stride)
        copies = np.resize(rng.permutation(len(cases)), n_blanked * len(cases) // n_checked)
        # Most copies lose much, since probabilities change fastest as the last cells go.
        chances = np.sqrt(rng.random((len(copies), 1)))
        blanked = cases.points[copies].without(rng.random((len(copies), len(model.space))) < chances)
        natural, missing = (missing_shares(points, importance).T for points in (cases.points, blanked))
        kept = ~blanked.unmeasured & (missing[:, 1] > natural[copies, 1])
        rows, missing = np.r_[whole, copies[kept]], np.vstack([natural[whole], missing[kept]])
        scores = np.vstack([check.raw_scores[whole], check.model.raw_scores(blanked[kept])])
        # Many copies of a few examples show no more than those examples do.
        worth = np.r_[np.ones(len(whole)), np.full(kept.sum(), min(1, 4 * n_checked / n_blanked))]
        return (
            scores * check.model.decision.sharpness,
            missing,
            cases.labels[rows],
            cases.weights[rows] * worth,
        )

    scores, missing, labels, weights = map(
        np.concatenate, zip(*map_threads(scored, checks, n_jobs), strict=True)
    )
    # A concept that was never held out is never the right answer here, and must not be marked down for that.
    present, labels = np.unique(labels, return_inverse=True)
    penalty = _POOLED_PENALTY if pooled else _PENALTY
    rows = _Rows.of(scores[:, present], log_prior[present], missing, labels, weights)
    logs, powers = _fit_curves(rows, penalty)
    return Tempering(
        importance, log_prior, _matched(rows, logs, powers).reshape(2, -1), powers.reshape(2, -1)
    )


def fit_sharpness(checks: Sequence[Check]) -> float:
    """The one factor that best calibrates the checks' scores."""
    scores = np.vstack([check.raw_scores * check.model.decision.sharpness for check in checks])
    present, labels = np.unique(np.concatenate([check.cases.labels for check in checks]), return_inverse=True)
    complete, weights = np.zeros((len(labels), 2)), np.ones(len(labels))
    rows = _Rows.of(scores[:, present], np.zeros(len(present)), complete, labels, weights)
    return float(np.exp(_fit_curves(rows, _PENALTY)[0][0]))


def _importance(model: ConceptModel) -> Floats:
    """The mean salience. A dimension counts only as far as the examples had it."""
    counts = np.array([np.ones(len(model.space)) if c.usual is None else c.usual.measured for c in model])
    measured = counts.sum(axis=0) / counts.max(axis=1).sum()
    importance = np.mean([concept.weights for concept in model], axis=0) * measured + 1e-12
    return importance / importance.sum()


class _Rows(NamedTuple):
    """Scored rows, laid out so that sums over the concepts run along whole rows."""

    #: (concepts, rows), each row's highest being 0.
    scores: Floats
    log_prior: Floats
    #: (knots of both curves, rows): each knot's part in a row's value.
    nearness: Floats
    labels: Ints
    weights: Floats

    @classmethod
    def of(cls, scores: Floats, log_prior: Floats, missing: Floats, labels: Ints, weights: Floats) -> "_Rows":
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -1e6).T.astype(np.float32, order="C")
        knots = np.eye(len(MISSING_KNOTS))
        nearness = np.array(
            [np.interp(shares, MISSING_KNOTS, knot) for shares in missing.T for knot in knots]
        )
        return cls(scores, log_prior.astype(np.float32), nearness, labels, weights)

    def tempered(self, logs: Floats, powers: Floats) -> tuple[Floats, Floats]:
        """The sharpened scores and the log probabilities, given the curves of log sharpness and of power."""
        sharpened = self.scores * np.exp(logs @ self.nearness).astype(np.float32)
        tempered = sharpened + np.outer(self.log_prior, (powers @ self.nearness).astype(np.float32))
        tempered -= tempered.max(axis=0)
        return sharpened, tempered - np.log(np.exp(np.maximum(tempered, -60)).sum(axis=0))


def _fit_curves(rows: _Rows, penalty: float) -> tuple[Floats, Floats]:
    """The log sharpness and the prior's power at each knot, by penalised cross-entropy."""
    _, log_prior, nearness, labels, weights = rows
    n_knots, truths = len(MISSING_KNOTS), (labels, np.arange(len(labels)))
    steps = np.diff(np.eye(n_knots), axis=0)
    stiffness = np.kron(np.eye(2), _STEP_PENALTY * steps.T @ steps)
    stiffness[0, 0] += penalty
    # Knots differ widely in how many rows bear on them, and evening that out saves iterations.
    scales = np.tile(1 / np.sqrt(nearness @ weights / 10 + stiffness.diagonal()), (2, 1))
    # Complete rows have one sharpness and no added prior, so that their labels stay the method's own.
    scales[:, n_knots] = scales[1, 0] = 0

    def loss_and_gradient(free: Floats) -> tuple[float, Floats]:
        curves = free.reshape(2, -1) * scales
        sharpened, log_probabilities = rows.tempered(*curves)
        probabilities = np.exp(np.maximum(log_probabilities, -60))
        slopes = [
            (probabilities * sharpened).sum(axis=0) - sharpened[truths],
            log_prior @ probabilities - log_prior[labels],
        ]
        loss = np.vdot(curves @ stiffness, curves) / 2 - weights @ log_probabilities[truths]
        return loss, (((weights * slopes) @ nearness.T + curves @ stiffness) * scales).ravel()

    limits = (_MOST_CHANGE / np.where(scales > 0, scales, 1)).ravel()
    bounds, options = np.column_stack([-limits, limits]), {"ftol": 1e-5}
    found = minimize(
        loss_and_gradient, 0 * limits, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    logs, powers = found.x.reshape(2, -1) * scales
    return logs, powers


def _matched(rows: _Rows, logs: Floats, powers: Floats) -> Floats:
    """The log sharpness, moved at each knot until the label's mean probability there is its accuracy.

    Scores of estimated values have the wrong shape, so the least cross-entropy can leave them overconfident.
    """
    counts, logs, each = rows.nearness @ rows.weights, logs.copy(), np.arange(len(rows.labels))
    for step in range(_MATCHING_STEPS):
        sharpened, log_probabilities = rows.tempered(logs, powers)
        probabilities, best = np.exp(np.maximum(log_probabilities, -60)), log_probabilities.argmax(axis=0)
        lead = sharpened[best, each] - (probabilities * sharpened).sum(axis=0)
        excess = rows.nearness @ (rows.weights * (probabilities[best, each] - (best == rows.labels)))
        slopes = rows.nearness @ (rows.weights * probabilities[best, each] * np.abs(lead))
        change = np.clip(-excess / (slopes + 1), -1, 1) * counts / (counts + _MATCHING_ROWS)
        # The curves take turns, or both would mend the same error.
        logs.reshape(2, -1)[step % 2, 1:] += change.reshape(2, -1)[step % 2, 1:]
    return logs
