"""The rule of the type-2 Newton potential: a base holds its own points, and elsewhere the top rank wins."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Bools, Floats
from conceptspace.concepts import Concept
from conceptspace.concepts.concept import LOWEST_SCORE
from conceptspace.fuzzy import RANKINGS, Adamo, ByRelation
from conceptspace.fuzzy.ranking import Ranking
from conceptspace.model.decisions.softmax import Decision
from conceptspace.regions.base import Scorer
from conceptspace.regions.fuzzy_masses import Field, FuzzyMasses, log_ranks, position_dimensions
from conceptspace.space import Points

#: Potentials tie when they differ by less than this share, which the kernel's rounding stays below.
TIE = 1e-5
#: How far the logarithm of a concept's score falls when a base or a relation rules against it.
_OUTSIDE_BASE = 40.0
_OUTRANKED = np.log(2)


class Ranked(Decision, tag="ranked", frozen=True):
    """The score is the logarithm of the rank of a concept's fuzzy potential.

    A relation gives only an order. The centres of gravity then give the scores, with its winners put on top.
    """

    ranking: Literal["centroid", "adamo", "possibility", "preference"] = "centroid"
    #: The level of Adamo's ranking.
    level: float = 0.5

    def check(self, concepts: Sequence[Concept]) -> None:
        Decision.check(self, concepts)
        require(0 <= self.level <= 1, "The ranking's level must lie between 0 and 1.")
        fuzzy_masses(concepts)

    def scorer(self, concepts: Sequence[Concept]) -> Scorer:
        regions = fuzzy_masses(concepts)
        field, biases = Field(regions), np.array([concept.bias for concept in concepts])
        rank = Adamo(self.level) if self.ranking == "adamo" else RANKINGS[self.ranking]

        def ranked(distances: Floats) -> Floats:
            numbers, log_units = field.potentials(distances)
            log_units += biases
            if not isinstance(rank, ByRelation):
                return np.fmax(log_ranks(numbers, log_units, rank), LOWEST_SCORE)
            scale = np.exp(log_units - log_units.max(axis=1, keepdims=True))[..., None]
            ranks = rank(numbers.with_cuts(numbers.lower * scale, numbers.upper * scale))
            return _favour(np.fmax(log_ranks(numbers, log_units), LOWEST_SCORE), _highest(ranks), _OUTRANKED)

        def score(points: Points) -> Floats:
            scores = field.map(ranked, points)
            if any(region.base is not None for region in regions):
                positions = points.values[:, position_dimensions(points.space)]
                step = max(field.block_rows, 2**20 // (len(regions) * len(field.first.levels)))
                for start in range(0, len(points), step):
                    rows = slice(start, start + step)
                    _apply_bases(regions, field, rank, positions[rows], scores[rows])
            return scores

        return score


def fuzzy_masses(concepts: Sequence[Concept]) -> list[FuzzyMasses]:
    """Each concept's one region."""
    regions = [
        c.regions[0] for c in concepts if len(c.regions) == 1 and isinstance(c.regions[0], FuzzyMasses)
    ]
    require(
        len(regions) == len(concepts) and len({region.batch_key() for region in regions}) == 1,
        "Ranking potentials needs one region of fuzzy masses for each concept, all under one metric.",
    )
    return regions


def _apply_bases(
    regions: Sequence[FuzzyMasses], field: Field, rank: Ranking, positions: Floats, scores: Floats
) -> None:
    """Give each position that lies in a base to the concept whose value there ranks highest."""
    found = [region.base_values(positions) for region in regions]
    inside = np.column_stack([counts > 0 for counts, _ in found])
    if (rows := inside.any(axis=1)).any():
        means = [sums[rows] / counts[rows, None].clip(1) for counts, sums in found]
        inside, values = inside[rows], np.stack(means, axis=1)
        values[~inside] = -1 - 2 * np.abs(values).max()  # Ranks below every real value.
        scores[rows] = _favour(scores[rows], inside & _highest(rank(field.numbers(values))), _OUTSIDE_BASE)


def _highest(ranks: Floats) -> Bools:
    top = ranks.max(axis=1, keepdims=True)
    return ranks >= top - 1e-9 * np.abs(top)


def _favour(scores: Floats, winners: Bools, drop: float) -> Floats:
    """Scores of 0 for the winners, and of at most ``-drop`` for the rest, which keep their order."""
    return np.where(winners, 0.0, scores - scores.max(axis=1, keepdims=True) - drop)
