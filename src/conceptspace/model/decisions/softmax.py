"""The plain rule, which the others refine: the highest score wins."""

from collections.abc import Sequence

import numpy as np

from conceptspace._checks import require, require_positive
from conceptspace._record import Record
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.concept import concept_scorer
from conceptspace.language.phrases import Phrases
from conceptspace.language.verdicts import Verdicts
from conceptspace.regions.base import Scorer
from conceptspace.space import Points


class Decision(Record, tag="softmax", frozen=True):
    """Probabilities are proportional to exp(sharpness · score)."""

    sharpness: float = 1.0
    #: A case is ambiguous when the runner-up has at least this share of the winner's probability.
    closeness: float = 2 / 3

    def check(self, concepts: Sequence[Concept]) -> None:
        """Raise ``InputError`` unless the rule fits these concepts and their space."""
        require_positive(self.sharpness, "sharpness")
        require(0 < self.closeness <= 1, "The closeness must be above 0, and at most 1.")

    def scorer(self, concepts: Sequence[Concept]) -> Scorer:
        """A function from a block of points to finite scores (rows, concepts). The first highest wins."""
        return concept_scorer(concepts)

    def probabilities(self, scores: Floats) -> Floats:
        odds = np.exp(self.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def contest(self, points: Points, scores: Floats) -> tuple[Ints, Bools]:
        """For two concepts or more: each row's runner-up, and whether it is too close to call."""
        order = np.argsort(-scores, axis=1, kind="stable")[:, :2]
        best, second = np.take_along_axis(scores, order, axis=1).T
        return order[:, 1], self.sharpness * (second - best) >= np.log(self.closeness)

    def openings(
        self, concepts: Sequence[Concept], phrases: Phrases, points: Points, verdicts: Verdicts
    ) -> dict[int, str]:
        """By row, a beginning for the sentence where this rule has more to say than the status does."""
        return {}

    def rules(self, phrases: Phrases) -> str:
        """The model as a list of rules, if it can be read as one."""
        return ""
