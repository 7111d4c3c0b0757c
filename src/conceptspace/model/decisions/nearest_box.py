"""The rule for hyperboxes: the nearest box wins, and a case inside two classes' boxes is contested."""

from collections.abc import Sequence

import numpy as np

from conceptspace._checks import require
from conceptspace.concepts import Concept
from conceptspace.language.box_rules import box_rules
from conceptspace.language.grammar import counted, listed
from conceptspace.language.phrases import Phrases
from conceptspace.language.verdicts import AMBIGUOUS, Verdicts
from conceptspace.model.decisions.softmax import Decision
from conceptspace.regions.base import Scorer
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_geometry import TOLERANCE, as_boxes
from conceptspace.regions.hyperbox_scan import Scanner
from conceptspace.space import Points

_MOST_NAMED = 6


class NearestBox(Decision, tag="nearest box", frozen=True):
    """A score is minus the gap to the concept's nearest box, which still ranks where membership is 0.

    Classes whose boxes all hold a case are equally probable, so that case is ambiguous.
    """

    #: Whether a tie goes to the boxes with more examples, and not to the nearest centre.
    by_count: bool = False

    def check(self, concepts: Sequence[Concept]) -> None:
        super().check(concepts)
        regions = [region for concept in concepts for region in concept.regions]
        alike = all(isinstance(r, Hyperboxes) and r.batch_key() == regions[0].batch_key() for r in regions)
        require(
            alike and len(regions) == len(concepts),
            "Each concept must be one set of hyperboxes, and all must have the same slopes.",
        )

    def scorer(self, concepts: Sequence[Concept]) -> Scorer:
        scan = self._scanner(concepts)
        return lambda points: scan(as_boxes(points)).scores

    def openings(
        self, concepts: Sequence[Concept], phrases: Phrases, points: Points, verdicts: Verdicts
    ) -> dict[int, str]:
        """By row, how the sentence begins for a case that lies in the boxes of several concepts."""
        rows = np.flatnonzero(verdicts.status == AMBIGUOUS)
        if not len(rows):
            return {}
        gaps, scores, _ = self._scanner(concepts)(as_boxes(points[rows]))
        inside, openings = gaps <= TOLERANCE, {}
        for at in np.flatnonzero(inside.sum(axis=1) > 1):
            order = np.argsort(-scores[at], kind="stable")[: inside[at].sum()].tolist()
            names = [phrases.concept(k) for k in order[:_MOST_NAMED]]
            names += [counted(len(order) - len(names), "other")] * (len(order) > len(names))
            openings[int(rows[at])] = f"Between {listed(names)}, whose boxes overlap here"
        return openings

    def rules(self, phrases: Phrases) -> str:
        """The fullest boxes as rules."""
        return "Rules\n\n" + box_rules(phrases)

    def _scanner(self, concepts: Sequence[Concept]) -> Scanner:
        regions = [region for c in concepts for region in c.regions if isinstance(region, Hyperboxes)]
        return Hyperboxes.scanner(regions, self.by_count)
