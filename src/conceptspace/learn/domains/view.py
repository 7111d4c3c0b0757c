"""A data-driven space as users see it, whether it was just learnt or loaded from a file."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Table
from conceptspace.concepts import Label
from conceptspace.language.grammar import listed
from conceptspace.language.realisation import Realisation, Symbol, realise_block
from conceptspace.model import ConceptModel
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.regions.hull import Hull
from conceptspace.space import Points
from conceptspace.space.text import find_name


@dataclass(frozen=True)
class DomainSpace:
    """The graph, domains and hulls of a model that ``DomainClassifier`` learnt. ``str()`` sums them up."""

    model: ConceptModel

    def __post_init__(self) -> None:
        learnt = isinstance(self.model.decision, DomainDecision)
        require(learnt, "Only a model learnt by DomainClassifier (--method domains) has hulls in domains.")

    def __str__(self) -> str:
        return "\n".join(
            f"{domain}: {', '.join(self.domains[domain])}\n  characterises {listed(map(str, concepts))}"
            for domain, concepts in self.members.items()
        )

    @cached_property
    def _decision(self) -> DomainDecision:
        assert isinstance(self.model.decision, DomainDecision)
        return self.model.decision

    @property
    def domains(self) -> dict[str, tuple[str, ...]]:
        """Each domain's dimensions: those declared, then those found, the best first."""
        return dict(self.model.space.domains)

    @property
    def members(self) -> dict[str, tuple[Label, ...]]:
        """The concepts that each domain characterises."""
        return {
            domain: tuple(self.model.concepts[k].name for k in members)
            for domain, members in zip(self.domains, self._decision.members, strict=True)
        }

    @property
    def graph(self) -> dict[Label, dict[str, float]]:
        """Each concept's dimensions in the order of their rank, with the edges' weights in (0, 1]."""
        names, decision = self.model.space.names, self._decision
        return {
            concept.name: {names[at]: weight for at, weight in zip(ranking, edges.tolist(), strict=True)}
            for concept, ranking, edges in zip(self.model, decision.ranking, decision.edges, strict=True)
        }

    def hull(self, concept: Label, domain: str) -> Hull:
        """A concept's region in a domain. It is convex in the space's coordinates."""
        names = list(self.domains)
        hull = self.model[concept].regions[names.index(find_name(domain, names, "domain"))]
        assert isinstance(hull, Hull)
        return hull

    def vertices(self, concept: Label, domain: str) -> dict[str, Floats]:
        """By dimension, the values at a hull's vertices, in the user's units. A category is its position."""
        hull, space = self.hull(concept, domain), self.model.space
        coordinates = np.zeros((len(hull.vertices), space.n_axes))
        coordinates[:, hull.axes] = hull.vertices
        values = space.decode(coordinates)
        return {space.names[at]: values[:, at] for at in np.unique(space.owners[hull.axes])}

    def degrees(self, X: Table, n_jobs: int | None = None) -> Floats:
        """(rows, domains, concepts): 1 inside a hull, and at least 0.5 near it. Blanks are estimated."""

        def block(points: Points) -> Floats:
            degrees = [[c.regions[d].degree(points) for c in self.model] for d in range(len(self.domains))]
            return np.transpose(degrees, (2, 0, 1))

        return np.concatenate(self.model.by_block(block, X, n_jobs))

    def realise(self, X: Table, n_jobs: int | None = None) -> list[Realisation]:
        """Each row's concepts and qualities, domain by domain, with a sentence."""
        model = self.model

        def block(points: Points) -> list[Realisation]:
            verdicts = model.verdicts(points)
            inclusion = self._decision.include(model.concepts, points, verdicts.nearest)
            return realise_block(model.phrases, points, inclusion, verdicts.status)

        return [realisation for part in model.by_block(block, X, n_jobs) for realisation in part]

    def symbols(self, realisation: Realisation) -> list[Symbol]:
        """A case in the symbol space: a slot for each concept, then one for each dimension of each domain."""
        dimensions = [name for names in self.domains.values() for name in names]
        return realisation.symbols([concept.name for concept in self.model], dimensions)
