"""The cost of all the clauses as a function of one vector, and its minimum."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from conceptspace._compute import map_threads
from conceptspace._typing import Floats
from conceptspace.learn.tensor.satisfiability import LabelClauses, RuleClauses
from conceptspace.learn.tensor.shape import Backward, Parameter, Shape, Values

_BLOCK_ROWS = 2048
#: Beside the contest, the share of a label's weight that goes to "C" and "not C".
_MEMBERSHIP_WEIGHT = 0.3
#: A rule weighs as much as all the labels. With few labels, it weighs one for each row, up to this many.
_RULE_WORTH = 200


class Objective:
    """The vector holds each free parameter's offset from its start, in units of its spread.

    The first rows of ``inputs`` (axes, rows) are those of ``labels``. The rules range over the rest.
    """

    def __init__(
        self,
        shape: Shape,
        inputs: Floats,
        labels: LabelClauses,
        rules: RuleClauses,
        contest: bool,
        n_jobs: int | None = None,
    ) -> None:
        self._shape, self._labels, self._rules = shape, labels, rules
        self._contest, self._n_jobs, self._n_labelled = contest, n_jobs, labels.positive.shape[1]
        self._rows = [slice(at, at + _BLOCK_ROWS) for at in range(0, inputs.shape[1], _BLOCK_ROWS)]
        self._blocks = [np.ascontiguousarray(inputs[:, rows]) for rows in self._rows]
        self._parameters = shape.parameters | {
            # Held tightly: a large sharpness would let tiny, cheap changes of shape fit any labels.
            "sharpness": Parameter(np.log([shape.sharpness]), 0.1 * contest),
            "bias": Parameter(np.zeros((len(labels.positive), 1)), 1.0 * contest),
        }
        starts, spreads = zip(*self._parameters.values(), strict=True)
        self._start = np.concatenate(starts, axis=None)
        spread = np.concatenate(
            [np.broadcast_to(s, p.shape) for p, s in zip(starts, spreads, strict=True)], None
        )
        self._free = np.flatnonzero(spread)
        self._spread, self.size = spread[self._free], len(self._free)
        self._ends = np.cumsum([start.size for start in starts])

    def values(self, vector: Floats) -> Values:
        flat = self._start.copy()
        flat[self._free] += self._spread * vector
        return {
            name: flat[end - start.size : end].reshape(start.shape)
            for (name, (start, _)), end in zip(self._parameters.items(), self._ends, strict=True)
        }

    def forward(self, values: Values) -> tuple[Floats, tuple[Backward, ...]]:
        """Log memberships (concepts, rows), and each block's way back."""
        parts = map_threads(lambda block: self._shape.forward(values, block), self._blocks, self._n_jobs)
        logs, backwards = zip(*parts, strict=True)
        return np.hstack(logs), backwards

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        values = self.values(vector)
        logs, backwards = self.forward(values)
        cost, upstream, slopes = self._cost(logs, values)
        jobs = zip(backwards, self._rows, strict=True)
        parts = map_threads(lambda job: job[0](upstream[:, job[1]]), jobs, self._n_jobs)
        slopes |= {name: np.sum([part[name] for part in parts], axis=0) for name in self._shape.parameters}
        flat = np.concatenate([slopes[name] for name in self._parameters], axis=None)
        return cost + float(vector @ vector) / 2, flat[self._free] * self._spread + vector

    def _cost(self, logs: Floats, values: Values) -> tuple[float, Floats, Values]:
        own, ranged = logs[:, : self._n_labelled], logs[:, self._n_labelled :]
        cost, by_own = self._labels.cost(own)
        slopes: Values = {"sharpness": np.zeros(1), "bias": np.zeros(len(logs))}
        if self._contest:
            sharpness = float(np.exp(values["sharpness"][0]))
            contest, by_score = self._labels.contest_cost(sharpness * own + values["bias"].astype(own.dtype))
            cost = contest + _MEMBERSHIP_WEIGHT * cost
            by_own = sharpness * by_score + _MEMBERSHIP_WEIGHT * by_own
            slopes["sharpness"] += sharpness * (by_score * own).sum(dtype=float)
            slopes["bias"] += by_score.sum(axis=1)
        rule_cost, by_ranged = self._rules.cost(ranged)
        weight = max(self._n_labelled, min(ranged.shape[1], _RULE_WORTH))
        return cost + weight * rule_cost, np.hstack([by_own, weight * by_ranged]), slopes

    def solve(self, max_iter: int) -> tuple[Values, int]:
        """The values that L-BFGS reaches from the start, and the steps that it took."""
        options = {"maxiter": max_iter, "ftol": 1e-5}
        with np.errstate(over="ignore", invalid="ignore"):  # A trial step may overflow, and is taken back.
            found = minimize(self, np.zeros(self.size), jac=True, method="L-BFGS-B", options=options)
        values = self.values(found.x)
        if not self._contest:  # Probabilities need a sharpness all the same.
            own, start = self.forward(values)[0][:, : self._n_labelled], np.log(self._shape.sharpness)
            values["sharpness"][0] = minimize_scalar(
                lambda log: self._labels.contest_cost(np.exp(log) * own)[0] + (log - start) ** 2,
                bounds=(start - 7, start + 3),
            ).x
        return values, int(found.nit)
