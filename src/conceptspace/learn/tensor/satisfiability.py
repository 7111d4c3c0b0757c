"""How well memberships satisfy the labels and the rules. Costs are negative logarithms of truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptspace._typing import Floats
from conceptspace.logic import Formula, Logic, Rule
from conceptspace.logic.evaluation import evaluate
from conceptspace.logic.semantics import TINY

#: A clause may be wrong about this often, so that a stray row inside a core has a finite cost.
_DOUBT = 1e-3
#: Rules see memberships no closer than this to 0 and 1, for the same reason.
_RULE_DOUBT = 1e-6


@dataclass(frozen=True)
class LabelClauses:
    """The clauses "C" on each concept's positives and "not C" on its negatives, by the geometric mean."""

    #: The weight (concepts, rows) with which each row is a positive, and a negative, of each concept.
    positive: Floats
    negative: Floats

    @classmethod
    def of(cls, targets: Floats, weights: Floats) -> "LabelClauses":
        """From targets (concepts, rows) of 1, 0 or NaN. A row's weight is shared among its negatives."""
        lacks = targets == 0
        shares = weights / np.maximum(lacks.sum(axis=0), 1)
        return cls(((targets == 1) * weights).astype(np.float32), (lacks * shares).astype(np.float32))

    @cached_property
    def row_weights(self) -> Floats:
        return self.positive.sum(axis=0)

    def cost(self, logs: Floats) -> tuple[float, Floats]:
        """The summed cost of log memberships (concepts, rows), and its derivative by them."""
        inside = (1 - _DOUBT) * _exp(logs)
        costs = self.positive * logs + self.negative * np.log(1 - inside)
        return -float(costs.sum(dtype=float)), self.negative * inside / (1 - inside) - self.positive

    def contest_cost(self, scores: Floats) -> tuple[float, Floats]:
        """The same for "each row's own concept beats the others", whose truth is a softmax of scores."""
        scores = scores - scores.max(axis=0)
        odds = _exp(scores)
        totals = odds.sum(axis=0)
        costs = self.row_weights * np.log(totals) - (self.positive * scores).sum(axis=0)
        return float(costs.sum(dtype=float)), odds * (self.row_weights / totals) - self.positive


@dataclass(frozen=True)
class RuleClauses:
    """Resolved rules, and what their atoms refer to."""

    rules: Sequence[Rule]
    logic: Logic
    #: The degrees (rows,) of the atoms that learning cannot change.
    fixed: Mapping[Formula, Floats]
    #: The position of each concept that a rule names.
    concepts: Mapping[Formula, int]

    def truths(self, logs: Floats) -> list[float]:
        degrees = self._degrees(logs)
        return [float(evaluate(rule.formula, degrees, self.logic, close=True)[0]) for rule in self.rules]

    def cost(self, logs: Floats) -> tuple[float, Floats]:
        """The cost per row of log memberships (concepts, rows), and its derivative by them."""
        degrees, cost, slopes = self._degrees(logs), 0.0, np.zeros_like(logs)
        for rule in self.rules:
            truth, gradient = evaluate(rule.formula, degrees, self.logic, close=True)
            cost -= rule.weight * float(np.log(truth + TINY))
            for atom, slope in gradient(-rule.weight / (truth + TINY)).items():
                if atom in self.concepts:
                    slopes[self.concepts[atom]] += slope * (degrees[atom] - _RULE_DOUBT)
        return cost, slopes

    def _degrees(self, logs: Floats) -> dict[Formula, Floats]:
        return dict(self.fixed) | {
            atom: _RULE_DOUBT + (1 - 2 * _RULE_DOUBT) * np.exp(logs[k], dtype=float)
            for atom, k in self.concepts.items()
        }


def _exp(logs: Floats) -> Floats:
    """The floor keeps single precision clear of slow subnormal numbers."""
    return np.exp(np.maximum(logs, -30))
