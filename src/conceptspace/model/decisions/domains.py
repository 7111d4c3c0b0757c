"""The plain rule for a data-driven space, which also knows what includes a case in each domain."""

from collections.abc import Sequence

import numpy as np

from conceptspace._checks import require, require_array, require_indices
from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.language.phrases import Phrases
from conceptspace.language.realisation import NEAR, NO_CONCEPT, NOT_MEASURED, Inclusion, mixed_openings
from conceptspace.language.verdicts import Verdicts
from conceptspace.model.decisions.softmax import Decision
from conceptspace.regions.base import joint_scorer
from conceptspace.regions.hull import Hull
from conceptspace.space import Category, Points


class DomainDecision(Decision, tag="domains", frozen=True, kw_only=True):
    """Each concept's first regions are its hulls, in the order of the space's domains."""

    #: The graph: each concept's dimensions, the best first, and those edges' weights: (concepts, ranks).
    ranking: np.ndarray
    edges: np.ndarray
    #: By domain, the concepts that it characterises.
    members: tuple[np.ndarray, ...] = ()

    def check(self, concepts: Sequence[Concept]) -> None:
        super().check(concepts)
        space = concepts[0].space
        require_array(self.ranking, (len(concepts), None), "ranked dimensions", "i")
        require_indices(self.ranking.ravel(), len(space), "ranked dimensions")
        require_array(self.edges, self.ranking.shape, "graph's weights")
        require(len(self.members) == len(space.domains) > 0, "Each domain needs its concepts.")
        require(all(space.domains.values()), "A domain has no dimension.")
        for members in self.members:
            require_indices(members, len(concepts), "domain's concepts")
        for concept in concepts:
            hulls = sum(isinstance(region, Hull) for region in concept.regions[: len(self.members)])
            require(hulls == len(self.members), f"{concept.name!r} needs a hull in each domain.")

    def graph(self, n_dimensions: int) -> Floats:
        """Edge weights (concepts, dimensions), with 0 for no edge."""
        graph = np.zeros((len(self.ranking), n_dimensions))
        np.put_along_axis(graph, self.ranking, self.edges, axis=1)
        return graph

    def include(self, concepts: Sequence[Concept], points: Points, nearest: Ints) -> Inclusion:
        """In each domain, the concept whose hull each point is inside or near.

        A point's ``nearest`` concept has the first claim. After it comes the best of the domain's members.
        """
        space = points.space
        holders = np.repeat(nearest[:, None], len(self.members), axis=1)
        degrees = np.empty(holders.shape)
        for k in np.unique(nearest):
            hulls, rows = concepts[k].regions[: len(self.members)], nearest == k
            degrees[rows] = np.exp(joint_scorer(hulls)(points[rows]))
        for d, (names, members) in enumerate(zip(space.domains.values(), self.members, strict=True)):
            if len(members) and len(strays := np.flatnonzero(degrees[:, d] < NEAR)):
                others = joint_scorer([concepts[k].regions[d] for k in members])(points[strays])
                holders[strays, d], degrees[strays, d] = members[others.argmax(1)], np.exp(others.max(1))
            dimensions = list(map(space.names.index, names))
            categories = [at for at in dimensions if isinstance(space.dimensions[at], Category)]
            never_seen = (points.values[:, categories] < 0).any(axis=1)
            holders[never_seen | ~(degrees[:, d] >= NEAR), d] = NO_CONCEPT
            # Hulls see estimates for blanks. No likeness is claimed from estimates alone.
            blank = np.isnan(points.values[:, dimensions])
            holders[blank.all(axis=1), d] = NOT_MEASURED
        return Inclusion(nearest, holders, np.where(holders >= 0, degrees, 0.0))

    def openings(
        self, concepts: Sequence[Concept], phrases: Phrases, points: Points, verdicts: Verdicts
    ) -> dict[int, str]:
        """By row, how the sentence begins if a case is like different concepts in different domains."""
        inclusion = self.include(concepts, points, verdicts.nearest)
        return mixed_openings(phrases, inclusion, verdicts.status)
