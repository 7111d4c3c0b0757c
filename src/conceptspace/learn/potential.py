"""Classifying by the Newton potential of crisp, type-1 and type-2 prototypes."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from conceptspace._checks import require, require_choice
from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.fuzzy import RANKINGS, Adamo, FuzzyNumber, PairMetric, Pairs
from conceptspace.learn.base import ConceptClassifierBase, Fitted
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import masses_of
from conceptspace.learn.potentials import fields
from conceptspace.learn.potentials.prototypes import Prototypes
from conceptspace.learn.potentials.sampling import sampled_sources
from conceptspace.learn.potentials.tuning import learn_kernel, learn_weights
from conceptspace.learn.potentials.weighing import weigh
from conceptspace.learn.training import Training
from conceptspace.learn.validation import Draft
from conceptspace.model.decisions import Decision
from conceptspace.model.decisions.ranked import TIE, Ranked
from conceptspace.regions.fuzzy_masses import FuzzyMasses, position_dimensions, require_kernel
from conceptspace.regions.gauge import Gauge, fuzzy_column
from conceptspace.space import Points

#: The most masses with a learnt kernel, and the most rows that they are drawn from.
MAX_MASSES, MAX_TRAINING_ROWS = 8_192, 50_000
#: With fewer examples and a given exponent, probabilities stay the published shares of the ranks.
_LEAST_TO_TEMPER = 20

#: The exponent and the softening.
Kernel = tuple[float, float]


class PotentialClassifier(ConceptClassifierBase):
    """Gives a case to the concept whose points attract it most.

    A concept's potential is the fuzzy number Σ mass · (d + softening)^-exponent · density over its
    points. :meth:`paper` gives the settings of Jagiełło, Lisowski and Urban.

    Parameters
    ----------
    metric
        A ``PairMetric`` over the position columns, in their own units, and one fuzzy-valued column.
        None learns a weighted city-block metric over all the columns, scaled; for given prototypes it is
        ``PairMetric()``.
    exponent, softening
        None learns them.
    density
        ``"value"`` is each point's fuzzy number, which favours concepts with high centres of gravity.
        ``"relative"`` divides it by its concept's mean centre of gravity, and ``"uniform"`` is 1.
        None is uniform for ``fit`` and relative for ``fit_prototypes``.
    integral
        ``"sum"``, or ``"mean"`` to give every concept the same total mass.
    ranking
        ``"centroid"``, ``"adamo"``, ``Adamo(level)``, ``"possibility"`` or ``"preference"``.
    base_rule
        Whether a case at a prototype's position belongs to it, whatever the potentials.
    unknown_rate, class_weight, circular, keep, words, random_state, n_jobs
        As for ``ConceptClassifier``.
    """

    exponent_: float
    softening_: float

    def __init__(
        self,
        metric: PairMetric | None = None,
        exponent: float | None = None,
        softening: float | None = None,
        *,
        density: Literal["uniform", "relative", "value"] | None = None,
        integral: Literal["sum", "mean"] = "sum",
        ranking: str | Adamo = "centroid",
        base_rule: bool = False,
        unknown_rate: float = 0.02,
        class_weight: Any = None,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.exponent = exponent
        self.softening = softening
        self.density = density
        self.integral = integral
        self.ranking = ranking
        self.base_rule = base_rule
        self.unknown_rate = unknown_rate
        self.class_weight = class_weight
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def paper(
        cls,
        weights: Sequence[float] = (0.01, 0.99),
        position: float | str = 2.0,
        fuzzy: str = "dH1",
        radius: float = 1.0,
        **settings: Any,
    ) -> Self:
        """Exponent 1, no softening, fuzzy values as densities and the base rule, under this ``PairMetric``.

        ``settings`` are further parameters of the classifier, and may replace those.
        """
        published: dict[str, Any] = {"exponent": 1.0, "softening": 0.0, "density": "value", "base_rule": True}
        return cls(PairMetric(weights, position, fuzzy, radius), **published | settings)

    def fit(self, X: Table, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Take each row as a point of its label's prototype. Weights, scaled to a mean of 1, are the masses.

        Rows that share one of ``groups`` are not used to predict each other while the settings are learnt.
        """
        self._fit(X, y, sample_weight, groups)
        return self

    def fit_prototypes(self, prototypes: Mapping[Any, Any]) -> Self:
        """Take each concept's prototype as given: a ``Type2Set``, or a list of positions for a crisp set.

        Cases are then ``Pairs``, or plain positions if all are crisp or the metric's second weight is 0.
        """
        given = Prototypes.of(prototypes)
        positions_only = given.crisp or (isinstance(self.metric, PairMetric) and not self.metric.weights[1])
        X = given.pairs.positions if positions_only else given.pairs
        self._fit(X, given.labels, given.masses, None, given)
        return self

    def potentials(self, X: Table) -> FuzzyNumber:
        """Each concept's potential at each row: fuzzy numbers (rows, concepts)."""
        points = self._points(X)
        return fields.potentials(self.model_, points, self.n_jobs)

    def voronoi(self, X: Table) -> np.ndarray:
        """The concept of the nearest stored point, for comparison with ``predict``."""
        points = self._points(X)
        return fields.voronoi(self.model_, points, self.n_jobs).astype(self.classes_.dtype, copy=False)

    def partition(
        self,
        grid: Sequence[ArrayLike],
        levels: ArrayLike | None = None,
        rule: Literal["potential", "voronoi"] = "potential",
    ) -> fields.Partition:
        """The fields over ``grid``, a list of values for each position column, and crisp ``levels``."""
        check_is_fitted(self)
        return fields.partition(self.model_, grid, levels, rule, self.n_jobs)

    def _points(self, X: Table) -> Points:
        # A model of positions alone has no dimension for the pairs' fuzzy numbers.
        if isinstance(X, Pairs) and hasattr(self, "model_"):
            space = self.model_.space
            X = X.positions if len(position_dimensions(space)) == len(space) == X.positions.shape[-1] else X
        return super()._points(X)

    def _check_parameters(self) -> None:
        require(self.metric is None or isinstance(self.metric, PairMetric), "metric is a PairMetric or None.")
        kernel = [1.0 if given is None else given for given in (self.exponent, self.softening)]
        require(all(isinstance(n, Real) for n in kernel), "The exponent and softening are numbers or None.")
        require_kernel(*kernel)
        if self.density is not None:
            require_choice(self.density, ("uniform", "relative", "value"), "density")
        require_choice(self.integral, ("sum", "mean"), "integral")
        if not isinstance(self.ranking, Adamo):
            require_choice(self.ranking, RANKINGS, "ranking")

    def _fit(
        self, X: Table, y: Any, sample_weight: Any, groups: Any, given: Prototypes | None = None
    ) -> Fitted:
        self._check_parameters()
        metric = self.metric or (PairMetric() if given else None)
        density = self.density or ("relative" if given and not given.crisp else "uniform")
        learnt = metric is None and self.exponent is None and self.softening is None
        plain = learnt and density == "uniform" and not self.base_rule
        # The published sum runs over the rows as they are.
        examples = self._examples(X, y, sample_weight, groups, "none" if metric else "robust", merge=plain)

        def learn(training: Training, rng: np.random.Generator) -> Draft:
            if plain:
                concepts, kernel = self._plain_concepts(training, examples.grouped, rng)
            else:
                folds = training.folds if examples.grouped else None
                concepts, kernel = self._fuzzy_concepts(training, metric, folds, density, given, rng)
            chosen = {"exponent": kernel[0], "softening": kernel[1], "density": density}
            return Draft(
                concepts,
                Decision() if plain else self._decision(),
                chosen=chosen | {"metric": str(metric or "learnt"), "ranking": str(self.ranking)},
                anchored=True,
                stored_rows=sum(concept.n_regions for concept in concepts),
            )

        temper = given is None and (self.exponent is None or len(examples.training) >= _LEAST_TO_TEMPER)
        fitted = self._finish(examples, learn, "potential", self._rng(), temper)
        self.exponent_, self.softening_ = (fitted.held_out.draft.chosen[n] for n in ("exponent", "softening"))
        return fitted

    def _decision(self) -> Ranked:
        decision = Ranked() if self.exponent is None else Ranked(closeness=1 - TIE)
        if isinstance(self.ranking, Adamo):
            return decision.replace(ranking="adamo", level=self.ranking.level)
        return decision.replace(ranking=self.ranking)

    def _learn_metric(
        self, training: Training, grouped: bool, rng: np.random.Generator
    ) -> tuple[Examples, Floats, Kernel]:
        """Also the exponent and the softening, in a metric whose axes have a mean weight of 1."""
        sample = training.sample(MAX_TRAINING_ROWS, rng)
        examples = Examples.of(sample)
        metric = learn_weights(examples, sample.folds if grouped else None, rng)
        return examples, metric, (float(np.exp(metric[-1])), float(1 / np.exp(metric[:-1]).mean()))

    def _plain_concepts(
        self, training: Training, grouped: bool, rng: np.random.Generator
    ) -> tuple[list[Concept], Kernel]:
        examples, metric, (exponent, softening) = self._learn_metric(training, grouped, rng)
        fitted = masses_of(examples, sampled_sources(examples, MAX_MASSES, rng), metric)
        totals = training.totals if self.integral == "sum" else np.ones(training.n_concepts)
        biases = np.log(totals) - exponent * np.log(softening)
        concepts = [
            Concept(name, (region,), bias=float(bias))
            for name, region, bias in zip(training.names, fitted.regions, biases, strict=True)
        ]
        return concepts, (exponent, softening)

    def _fuzzy_concepts(
        self,
        training: Training,
        metric: PairMetric | None,
        folds: Ints | None,
        density: str,
        given: Prototypes | None,
        rng: np.random.Generator,
    ) -> tuple[list[Concept], Kernel]:
        space, labels, kernel = training.space, training.labels, (self.exponent, self.softening)
        if metric is None:
            examples, logs, learnt = self._learn_metric(training, folds is not None, rng)
            gauge = Gauge(examples.axes, np.exp(logs[:-1]) * learnt[1], position=1.0)
            if density != "uniform" or self.base_rule:
                gauge = gauge.replace(column=fuzzy_column(space))
            kernel = learnt if kernel == (None, None) else kernel
        else:
            gauge = Gauge.of(metric, space)
        gauge.check(space)
        pairs = gauge.pairs(training.points)
        if given is not None:
            pairs = Pairs(pairs.positions, given.pairs.values[training.ids])
        masses = training.weights if given is None else given.masses[training.ids]
        masses, sizes = weigh(training, pairs.values, masses, density, self.integral)
        rows = np.flatnonzero(sizes > 0)
        exponent, softening = learn_kernel(
            gauge,
            pairs[rows],
            labels[rows],
            (masses * sizes)[rows],
            None if folds is None else folds[rows],
            kernel,
            rng,
        )
        placed = position_dimensions(space)
        concepts = []
        for k, name in enumerate(training.names):
            own = rows[labels[rows] == k]
            values = pairs.values[own]
            region = FuzzyMasses(
                gauge, pairs.positions[own], values.lower, values.upper, values.levels, masses[own],
                exponent, softening, dense=density != "uniform",
            )  # fmt: skip
            if self.base_rule and placed:
                cell = np.zeros(len(placed)) if given is None else given.cells[self.classes_[k]]
                region = region.replace(
                    base=training.points.values[np.ix_(own, placed)].astype(float), cell=cell
                )
            concepts.append(Concept(name, (region,)))
        return concepts, (exponent, softening)
