"""Banaee's data-driven conceptual space."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from conceptspace._checks import require, require_choice, require_whole
from conceptspace._typing import Floats, Table
from conceptspace.language.realisation import Realisation
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.base import ConceptClassifierBase, Fitted
from conceptspace.learn.domains.bicliques import find_bicliques, members_of
from conceptspace.learn.domains.naming import name_groups
from conceptspace.learn.domains.ranking import Criterion, rank_dimensions
from conceptspace.learn.domains.subconcepts import fit_concepts
from conceptspace.learn.domains.view import DomainSpace
from conceptspace.learn.training import Training
from conceptspace.learn.validation import Draft
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.regions.hull import MAX_VERTICES
from conceptspace.space import Space

#: Larger tables are sampled down to this many rows, with rare concepts kept whole.
MAX_TRAINING_ROWS = 20_000
MAX_DOMAINS = 64
MAX_RANKED = 128


class DomainClassifier(ConceptClassifierBase):
    """Groups the most telling dimensions into domains, and learns each concept as a convex hull in each.

    ``space_`` shows the graph and the domains, and ``realise`` describes cases domain by domain.

    Parameters
    ----------
    criterion
        How each concept ranks the dimensions: ``"jmi"`` (joint mutual information) or ``"mifs"``.
    n_ranked
        How many dimensions each concept is linked to. None is two thirds of them, but from 8 to 24.
    domain_size
        The most dimensions in a domain that is found.
    max_domains
        The most domains to find, beside those declared.
    domains
        Domains to declare, such as ``{"shape": ["aspect", "solidity"]}``. ``words`` may hold them instead.
    until_covered
        Stop once each concept has a domain. The space is smaller, and usually less accurate.
    redundancy
        How much MIFS holds shared information against a dimension.
    prototypes
        Whether nearness to a concept's mean in each domain counts too. It decides where hulls overlap.
    max_vertices
        The most vertices in a hull. They are training rows, on the domain's dimensions.
    unknown_rate, class_weight, circular, keep, words, random_state, n_jobs
        As for :class:`ConceptClassifier`.
    """

    def __init__(
        self,
        criterion: Criterion = "jmi",
        *,
        n_ranked: int | None = None,
        domain_size: int = 3,
        max_domains: int = 16,
        domains: Mapping[str, Sequence[str]] | None = None,
        until_covered: bool = False,
        redundancy: float = 0.5,
        prototypes: bool = True,
        max_vertices: int = 32,
        unknown_rate: float = 0.02,
        class_weight: Any = None,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.n_ranked = n_ranked
        self.domain_size = domain_size
        self.max_domains = max_domains
        self.domains = domains
        self.until_covered = until_covered
        self.redundancy = redundancy
        self.prototypes = prototypes
        self.max_vertices = max_vertices
        self.unknown_rate = unknown_rate
        self.class_weight = class_weight
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from rows and their labels. Weights count everywhere but in the hulls."""
        self._fit(X, y, sample_weight, groups)
        return self

    @property
    def space_(self) -> DomainSpace:
        """The graph, the domains and the hulls."""
        return DomainSpace(self.model_)

    def realise(self, X: Table) -> list[Realisation]:
        """Each row's concepts and qualities, domain by domain, with a sentence."""
        points = self._points(X)
        return self.space_.realise(points, self.n_jobs)

    def _check_parameters(self) -> None:
        require_choice(self.criterion, ("jmi", "mifs"), "criterion")
        require(0 <= self.redundancy <= 1, f"redundancy runs from 0 to 1, not {self.redundancy}.")
        require_whole(self.domain_size, "domain_size", most=MAX_RANKED)
        require_whole(self.max_domains, "max_domains", 0, MAX_DOMAINS)
        require_whole(self.max_vertices, "max_vertices", 2, MAX_VERTICES)
        if self.n_ranked is not None:
            require_whole(self.n_ranked, "n_ranked", most=MAX_RANKED)

    def _fit(self, X: Table, y: Any, sample_weight: Any, groups: Any) -> Fitted:
        self._check_parameters()
        return self._finish(self._examples(X, y, sample_weight, groups), self._learn, "domains", self._rng())

    def _learn(self, training: Training, rng: np.random.Generator) -> Draft:
        training, words = training.sample(MAX_TRAINING_ROWS, rng), self._words(training.space)
        n_ranked = self.n_ranked or int(np.clip(np.ceil(len(training.space) * 2 / 3), 8, 24))
        ranking, relevance = rank_dimensions(training, self.criterion, n_ranked, self.redundancy)
        decision = DomainDecision(ranking=ranking, edges=np.take_along_axis(relevance, ranking, axis=1))
        graph = decision.graph(len(training.space))
        space = training.space.replace(domains=self._domains(training.space, graph, words))
        training = training.in_space(space)
        domains = [list(map(space.index, names)) for names in space.domains.values()]
        members = members_of(domains, graph, relevance)
        members[: len(words.domains)] = True
        concepts = fit_concepts(training, domains, relevance, self.max_vertices, self.prototypes, self.n_jobs)
        decision = decision.replace(members=tuple(np.flatnonzero(row) for row in members))
        return Draft(concepts, decision, chosen={"n_ranked": ranking.shape[1]}, space=space)

    def _words(self, space: Space) -> Vocabulary:
        """The vocabulary, holding the declared domains wherever they were given."""
        words = Vocabulary.read(self.words)
        if self.domains is not None:
            require(not words.domains, "Declare domains in the words or as a parameter, and not in both.")
            words = words.replace(domains=Vocabulary.read({"domains": self.domains}).domains)
        require(len(words.domains) <= MAX_DOMAINS, f"At most {MAX_DOMAINS} domains can be declared.")
        require(all(words.domains.values()), "A declared domain has no dimension.")
        require(words.domains or self.max_domains, "With max_domains=0, some domains must be declared.")
        return Vocabulary.of(words, space)

    def _domains(self, space: Space, graph: Floats, words: Vocabulary) -> dict[str, tuple[str, ...]]:
        """The declared domains, then those found among the other dimensions."""
        declared = [name for names in words.domains.values() for name in names]
        free = graph * ~np.isin(space.names, declared)
        # A declared domain covers every concept.
        most = 0 if declared and self.until_covered else self.max_domains
        found = find_bicliques(free, self.domain_size, most, self.until_covered)
        groups = [[space.names[at] for at in dimensions] for dimensions in found]
        return words.domains | name_groups(groups, words, list(words.domains))
