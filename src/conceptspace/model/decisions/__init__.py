"""Rules that turn concepts' scores into labels, probabilities and ties, one file for each."""

from typing import TYPE_CHECKING

from conceptspace.model.decisions.cmeans import RelativeNearness
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.model.decisions.nearest_box import NearestBox
from conceptspace.model.decisions.ranked import Ranked
from conceptspace.model.decisions.softmax import Decision

if TYPE_CHECKING:
    AnyDecision = Decision
else:
    # The kinds that a model file may hold.
    AnyDecision = Decision | DomainDecision | NearestBox | Ranked | RelativeNearness

__all__ = ["AnyDecision", "Decision"]
