"""Reading the boxes of a fitted estimator."""

from sklearn.utils.validation import check_is_fitted

from conceptspace.concepts import Concept
from conceptspace.language.box_rules import Rule, box_rules, inclusion_rules
from conceptspace.model import ConceptModel


class BoxEstimator:
    """What the hyperbox classifier and clustering both offer."""

    model_: ConceptModel

    def boxes(self) -> list[Rule]:
        """Every box in the user's units, by concept and then from the oldest."""
        return inclusion_rules(self._concepts())

    def rules(self, most: int | None = 10) -> str:
        """Each concept's ``most`` fullest boxes as rules, and where they overlap. None gives all."""
        check_is_fitted(self)
        return box_rules(self.model_.phrases, most)

    def _concepts(self) -> tuple[Concept, ...]:
        check_is_fitted(self)
        return self.model_.concepts
