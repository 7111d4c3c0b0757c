"""A concept: a name for some regions of a space."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from conceptspace._compute import map_blocks
from conceptspace._record import Record, require, require_array
from conceptspace._typing import Floats, Table
from conceptspace.concepts.extent import EDGE_MEMBERSHIP, Extent
from conceptspace.concepts.usual import Usual
from conceptspace.regions import AnyRegion
from conceptspace.regions.base import Scorer, joint_scorer
from conceptspace.regions.masses import Masses
from conceptspace.space import Points, Space

Label: TypeAlias = str | bool | int | float

#: Stands for the logarithm of a degree of 0, so that scores can be subtracted.
LOWEST_SCORE = -1e30


class Concept(Record, frozen=True):
    """Regions under one name, with what is usual for its examples.

    Its score is ``bias`` plus the log degree of its regions: their union or, given ``powers``, their product.
    """

    name: Label
    regions: tuple[AnyRegion, ...]
    powers: tuple[float, ...] | None = None
    bias: float = 0.0
    #: Whether the regions' degree is itself a membership. If not, membership comes from ``extent``.
    graded: bool = False
    #: How much each dimension counts in telling this concept from the others. It sums to 1.
    salience: np.ndarray | None = None
    usual: Usual | None = None
    extent: Extent | None = None
    n_examples: int = 0
    #: A model gives its own space to its concepts, and stores it once.
    space: Space = Space()

    def __post_init__(self) -> None:
        require(self.regions, f"The concept {self.name!r} has no region.")
        require(self.powers is None or len(self.powers) == len(self.regions), "Each region needs a power.")
        if not len(self.space):
            return
        for part in (*self.regions, self.usual, self.extent):
            if part is not None:
                part.check(self.space)
        if self.salience is not None:
            require_array(self.salience, (len(self.space),), "salience weights")
        if self.extent is not None and self.extent.from_masses:
            masses = self.masses
            require(masses and np.array_equal(masses.axes, self.extent.axes), "The extent has no masses.")

    def __repr__(self) -> str:
        return f"<Concept {self.name!r} of {self.n_regions} region{'s' * (self.n_regions != 1)}>"

    @property
    def n_regions(self) -> int:
        """Each stored point or box counts as one."""
        return sum(region.n_parts for region in self.regions)

    def membership(self, X: Table) -> Floats:
        """How typical each row is of this concept, in [0, 1]: (rows,)."""
        points = self.space.encode(X)
        return np.concatenate(map_blocks(lambda rows: self.membership_of(points[rows]), len(points), None))

    def membership_of(self, points: Points, remoteness: Floats | None = None) -> Floats:
        """Membership for one block of points. It is 0 where nothing was measured."""
        if self.graded or self.extent is None:
            membership = np.exp(np.minimum(self.score(points) - self.bias, 0))
        else:
            membership = self.extent.membership(self.remoteness(points) if remoteness is None else remoteness)
        return np.where(np.isnan(points.values).all(axis=1), 0.0, membership)

    def score(self, points: Points) -> Floats:
        """How strongly the concept attracts each point, as a logarithm: (rows,)."""
        return self._scorer(points)[:, 0]

    def shares(self, points: Points) -> Floats:
        """How much each dimension lowers the score: (rows, dimensions)."""
        shares = np.zeros((len(points), len(self.space)))
        if self.powers is not None:
            for power, region in zip(self.powers, self.regions, strict=True):
                shares += power * region.shares(points)
            return shares
        best = joint_scorer(self.regions)(points).argmax(axis=1)
        for at in np.unique(best):
            shares[best == at] = self.regions[at].shares(points[best == at])
        return shares

    def remoteness(self, points: Points) -> Floats:
        """How far out each point lies: (rows,). The concept's edge is at 1."""
        if self.extent is None:
            return np.maximum((self.score(points) - self.bias) / np.log(EDGE_MEMBERSHIP), 0)
        masses = self.masses if self.extent.from_masses else None
        return self.extent.remoteness(points.filled, masses.positions if masses else None)

    def oddities(self, points: Points) -> Floats:
        """How far outside the usual range each value lies: (rows, dimensions)."""
        return self.shares(points) if self.usual is None else self.usual.oddities(points)

    @property
    def masses(self) -> Masses | None:
        return next((region for region in self.regions if isinstance(region, Masses)), None)

    @cached_property
    def _scorer(self) -> Scorer:
        return concept_scorer([self])


def concept_scorer(concepts: Sequence[Concept]) -> Scorer:
    """A function that gives the scores (rows, concepts) of a block of points."""
    score_regions = joint_scorer([region for concept in concepts for region in concept.regions])
    starts = np.cumsum([0, *(len(concept.regions) for concept in concepts[:-1])])
    powers = np.concatenate([concept.powers or np.ones(len(concept.regions)) for concept in concepts])
    products = np.array([concept.powers is not None for concept in concepts])
    biases = np.array([concept.bias for concept in concepts])
    all_products = products.all()

    def score(points: Points) -> Floats:
        degrees = np.fmax(score_regions(points), LOWEST_SCORE)
        scores = np.add.reduceat(degrees * powers, starts, axis=1)
        if not all_products:
            scores = np.where(products, scores, np.maximum.reduceat(degrees, starts, axis=1))
        return scores + biases

    return score
