"""Held-out examples beside a model that never saw them."""

from dataclasses import dataclass

from conceptspace._typing import Floats
from conceptspace.learn.training import Training
from conceptspace.model import ConceptModel


@dataclass(frozen=True)
class Check:
    """One fold. Its model has extents and usual values, but no reaches: its remoteness is plain distance."""

    model: ConceptModel
    cases: Training
    #: (cases, concepts)
    raw_scores: Floats
    #: Whether each case's scores are those of a vote of its parts, which were calibrated before they voted.
    voted: bool = False

    def scores(self, calibrated: ConceptModel) -> Floats:
        """The cases' scores under another model's calibration."""
        if self.voted:
            return self.raw_scores
        unit = 1 / self.model.decision.sharpness
        return calibrated.calibration.scores(self.raw_scores, self.cases.points, unit)


def with_limits_of(calibrated: ConceptModel, fold: ConceptModel) -> ConceptModel:
    """A fold's model with the limits and words of the whole, to judge the examples that it lacks."""
    concepts = []
    for own, whole in zip(fold, calibrated, strict=True):
        assert own.extent is not None and whole.extent is not None
        limits = {name: getattr(whole.extent, name) for name in ("reach", "steepness", "log_quantiles")}
        concepts.append(own.replace(extent=own.extent.replace(**limits), salience=whole.salience))
    return calibrated.replace(space=fold.space, concepts=tuple(concepts), decision=fold.decision)
