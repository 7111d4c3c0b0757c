"""A concept: a name for some regions of a space."""

import importlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._compute import map_blocks
from conceptspace._record import Record
from conceptspace._typing import Floats, Table
from conceptspace.concepts.extent import EDGE_MEMBERSHIP, Extent, p_values_of
from conceptspace.concepts.usual import Usual
from conceptspace.errors import InputError
from conceptspace.logic.formula import Connectives
from conceptspace.regions import AnyRegion
from conceptspace.regions.base import Scorer, joint_scorer
from conceptspace.regions.cuboids import Cuboids, joined
from conceptspace.regions.masses import Masses
from conceptspace.space import Points, Space

if TYPE_CHECKING:
    from conceptspace.concepts.conversion import Conversion

Label: TypeAlias = str | bool | int | float

#: Stands for the logarithm of a degree of 0, so that scores can be subtracted.
LOWEST_SCORE = -1e30
#: How many cuboids a conversion fits by default.
N_CUBOIDS = 3


class Concept(Record, Connectives, frozen=True):
    """Regions under one name, with what is usual for its examples.

    Its score is ``bias`` plus the log degree of its regions: their union or, given ``powers``, their product.
    ``&``, ``|``, ``~`` and ``>>`` make formulas of any concepts. The algebra, from ``intersect`` to
    ``point_between``, needs concepts made of cuboids, which ``to_cuboids`` gives.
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
            # Calibration copies a concept several times over, with most of its parts as they were.
            if part is not None and vars(part).get("_fits") is not self.space:
                part.check(self.space)
                vars(part)["_fits"] = self.space
        if self.salience is not None:
            require_array(self.salience, (len(self.space),), "salience weights")
        if self.extent is not None and self.extent.from_masses:
            masses = self.masses
            require(masses and np.array_equal(masses.axes, self.extent.axes), "The extent has no masses.")

    def __repr__(self) -> str:
        return f"<Concept {self.name!r} of {self.n_regions} region{'s' * (self.n_regions != 1)}>"

    def _repr_html_(self) -> str:
        from conceptspace.report.notebook import concept_html

        return concept_html(self)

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
        return np.where(points.unmeasured, 0.0, membership)

    def score(self, points: Points) -> Floats:
        """How strongly the concept attracts each point, as a logarithm: (rows,)."""
        return self._scorer(points)[:, 0]

    def shares(self, points: Points) -> Floats:
        """How much each dimension lowers the score: (rows, dimensions)."""
        shares = np.zeros((len(points), len(self.space)))
        if self.powers is not None:
            for power, region in zip(self.powers, self.regions, strict=True):
                if power:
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
        return self.extent.remoteness(points, masses.anchors if masses else None)

    def deviates(self, remoteness: Floats) -> Floats | None:
        """Remoteness on the scale of a standard normal variable, or None if no examples show that scale."""
        calibrated = self.extent is not None and self.extent.log_quantiles is not None
        return self.extent.deviates(remoteness) if self.extent and calibrated else None

    def p_values(self, points: Points, remoteness: Floats | None = None) -> Floats:
        """The share of this concept's new cases that would lie farther out than each point: (rows,).

        Without examples it is the membership, which bounds that share if it is read as a possibility.
        """
        remoteness = self.remoteness(points) if remoteness is None else remoteness
        if (deviates := self.deviates(remoteness)) is None:
            return self.membership_of(points, remoteness)
        return np.where(points.unmeasured, 0.0, p_values_of(deviates))

    def oddities(self, points: Points) -> Floats:
        """How far outside the usual range each value lies: (rows, dimensions)."""
        return self.shares(points) if self.usual is None else self.usual.oddities(points)

    @property
    def weights(self) -> Floats:
        """The salience or, if it has none, the same weight for every dimension."""
        return np.full(len(self.space), 1 / len(self.space)) if self.salience is None else self.salience

    @property
    def masses(self) -> Masses | None:
        return next((region for region in self.regions if isinstance(region, Masses)), None)

    @property
    def is_cuboid(self) -> bool:
        """Whether it can enter the algebra as it is."""
        return self._star is not None

    @property
    def cuboids(self) -> Cuboids:
        """Its core, c, mu0 and weights, in the space's coordinates."""
        if self._star is None:
            raise InputError(
                f"{self.name!r} is not made of cuboids that share a point. Convert it first: "
                "concept.to_cuboids() gives the nearest such .concept, and says how well it fits."
            )
        return self._star

    def to_cuboids(
        self,
        X: Table | None = None,
        n_cuboids: int = N_CUBOIDS,
        *,
        among: Iterable["Concept"] = (),
        random_state: int | None = 0,
    ) -> "Conversion":
        """Fit cuboids to this concept's membership, and report the fit: on rows of ``X``, if it is given.

        Without rows, pass the model as ``among``, so that the cuboids keep clear of its other concepts.
        """
        from conceptspace.concepts.conversion import convert

        return convert(self, X, n_cuboids, list(among), random_state)

    def intersect(self, other: "Concept") -> "Concept":
        """The concept around the points that belong most to both. Its mu0 is their degree."""
        return _operations().intersect(self, other)

    def unify(self, other: "Concept") -> "Concept":
        """The concept of both cores, stretched until they meet."""
        return _operations().unify(self, other)

    def project(self, *names: str) -> "Concept":
        """The concept on some of its domains or dimensions."""
        return _operations().project(self, names)

    def cut(self, dimension: str, at: float) -> tuple["Concept | None", "Concept | None"]:
        """The parts below and above a value. An empty part is None."""
        return _operations().cut(self, dimension, at)

    def size(self) -> float:
        """The volume under its membership, in the space's coordinates."""
        return float(np.exp(self.log_size()))

    def log_size(self) -> float:
        """The logarithm of the size, which stays in range in any number of dimensions."""
        return _operations().algebra.log_size(self.cuboids)

    def subsethood(self, other: "Concept") -> float:
        """The share of this concept that lies in the other, which is also how far it implies the other."""
        return _operations().algebra.subsethood(*_operations().cuboids_of(self, other))

    def is_subset(self, other: "Concept") -> bool:
        """Whether it lies wholly in the other."""
        return _operations().algebra.is_subset(*_operations().cuboids_of(self, other))

    def similarity(self, other: "Concept") -> float:
        """The size of the intersection over that of the union, on the domains that both have."""
        return _operations().algebra.similarity(*_operations().cuboids_of(self, other))

    def between(self, first: "Concept", second: "Concept", method: str = "integral") -> float:
        """How far it lies between two others, in [0, 1]: the ``integral`` or ``infimum`` over its levels."""
        return _operations().algebra.betweenness(*_operations().cuboids_of(first, self, second), method)

    def distance(self, X: Table, Y: Table) -> Floats:
        """Row by row, the combined metric under this concept's weights: (rows,)."""
        return _operations().algebra.distances(self.cuboids, *_operations().coordinates_of(self, X, Y))

    def point_between(self, X: Table, first: Table, second: Table) -> Floats:
        """Row by row, how far ``X`` lies between two others under this concept's weights: (rows,)."""
        rows = _operations().coordinates_of(self, first, X, second)
        return _operations().algebra.point_betweenness(self.cuboids, *rows)

    @cached_property
    def _star(self) -> Cuboids | None:
        parts = [region for region in self.regions if isinstance(region, Cuboids)]
        return joined(parts) if len(parts) == len(self.regions) and self.powers is None else None

    @cached_property
    def _scorer(self) -> Scorer:
        return concept_scorer([self])


def _operations() -> ModuleType:
    """Loaded on first use, since classifying needs none of it."""
    return importlib.import_module("conceptspace.concepts.operations")


def concept_scorer(concepts: Sequence[Concept]) -> Scorer:
    """A function that gives the scores (rows, concepts) of a block of points."""
    pairs = [list(zip(c.regions, c.powers or [1.0] * len(c.regions), strict=True)) for c in concepts]
    # A region without power is only there to show the concept's extent.
    pairs = [[pair for pair in own if pair[1]] or own for own in pairs]
    score_regions = joint_scorer([region for own in pairs for region, _ in own])
    starts = np.cumsum([0, *map(len, pairs[:-1])])
    powers = np.array([power for own in pairs for _, power in own])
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
