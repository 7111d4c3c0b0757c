"""The default learner."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from conceptspace._checks import require_whole
from conceptspace._compute import map_threads, serial_blas
from conceptspace._progress import report
from conceptspace._typing import Bools, Floats, Table
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.base import ConceptClassifierBase
from conceptspace.learn.default.condensing import prototype_sources, sampled_sources
from conceptspace.learn.default.ellipsoids import fit_ellipsoids
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import masses_of, sparse_metric
from conceptspace.learn.default.profiles import fit_profiles
from conceptspace.learn.domains.grouping import find_domains
from conceptspace.learn.pooling import Layer, pool_layers
from conceptspace.learn.relevance import evidence
from conceptspace.learn.training import Training
from conceptspace.learn.updating import join_examples, periods_of
from conceptspace.model import ConceptModel
from conceptspace.model.decisions import Decision
from conceptspace.space.learning import mark_blanks

#: The most masses in a model, however many rows it learnt from.
MAX_MASSES = 8_192
#: Larger tables are sampled down to this many rows, with rare concepts kept whole.
MAX_TRAINING_ROWS = 50_000
_CHECKED_ROWS = 6_000


class ConceptClassifier(ConceptClassifierBase):
    """Learns each concept as an ellipsoid, a profile and masses, and gives a case to the strongest.

    Held-out rows decide how much each kind of region counts, so there is nothing to tune.

    Parameters
    ----------
    max_regions
        The most regions per concept, each stored point counting as one. With a cap, the masses are means
        of clusters. Without one, they are up to 8,192 of the training rows.
    unknown_rate
        The share of unseen cases of known concepts that may be called unknown.
    circular
        The period of each circular column, by name or position, such as ``{"hue": 360}``.
    words
        The vocabulary for sentences.
    random_state
        The seed for folds and samples. None is the same as 0.
    n_jobs
        Threads; None uses every core. Results do not depend on it.
    """

    def __init__(
        self,
        max_regions: int | None = None,
        unknown_rate: float = 0.02,
        *,
        circular: Mapping[str | int, float] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_regions = max_regions
        self.unknown_rate = unknown_rate
        self.circular = circular
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from rows and their labels. Rows that share one of ``groups`` are held out together."""
        if self.max_regions is not None:
            require_whole(self.max_regions, "max_regions")
        rng = self._rng()
        with serial_blas():
            everything = self._training(X, y, sample_weight, groups, rng)
            self._learn(everything, rng)
        return self

    def partial_fit(self, X: Table, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add examples, of known or new concepts. The earlier ones are recalled from the model's regions.

        ``classes`` is accepted as in scikit-learn, but a concept only appears once it has an example.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y, sample_weight)
        old = self.model_
        joined = join_examples(old, self._points(X), y, sample_weight, self._rng())
        learner = type(self)(
            **self.get_params(deep=False) | {"circular": periods_of(old), "words": old.words}
        )
        new = learner.fit(joined.table, joined.labels, joined.weights).model_
        new = new.with_counts(joined.counts[concept.name] for concept in new)
        # Recalled rows are no fair test, so the new model claims no held-out accuracy.
        provenance = new.provenance.replace(label=old.provenance.label, held_out=None, validation="")
        columns = sorted(set(range(len(old.space) + len(old.space.skipped))) - set(old.space.skipped))
        lost = [columns[at] for at in new.space.skipped]
        space = new.space.replace(named=old.space.named, skipped=(*old.space.skipped, *lost))
        self.model_ = new.replace(space=space, provenance=provenance, inputs=old.inputs)
        self.classes_, self.notes_ = learner.classes_, learner.notes_
        if joined.n_repeats:
            self.notes_.append(
                f"Rows that the model already holds were not counted again: {joined.n_repeats:,}."
            )
        return self

    @classmethod
    def from_model(cls, model: ConceptModel) -> Self:
        """A fitted estimator around a saved model, with the model's settings, ready for ``partial_fit``."""
        settings = model.provenance.settings
        given = {n: settings[n] for n in ("max_regions", "unknown_rate", "random_state") if n in settings}
        learner = cls(**given, circular=periods_of(model) or None, words=model.words)
        learner.model_, learner.classes_, learner.notes_ = model, model.classes_, []
        learner.n_features_in_ = len(model.space) + len(model.space.skipped)
        return learner

    def _learn(self, everything: Training, rng: np.random.Generator) -> None:
        report("Learning the concepts")
        training = _with_telling_blanks(everything.sample(MAX_TRAINING_ROWS, rng))
        domains = find_domains(training, Vocabulary.of(self.words, training.space))
        training = replace(training, points=training.space.replace(domains=domains).encode(training.points))
        training.points.filled  # noqa: B018 (worked out once, before the threads need it)
        jobs = [
            (np.ones(len(training), bool), np.zeros(len(training), bool)),
            *training.splits(_CHECKED_ROWS),
        ]
        layers, scores = zip(
            *map_threads(
                lambda job: self._fit_layers(training, *job[0], job[1]),
                zip(jobs, rng.spawn(len(jobs)), strict=True),
                self.n_jobs,
            ),
            strict=True,
        )
        checked = np.concatenate([np.flatnonzero(check) for _, check in jobs])
        concepts, held_out = pool_layers(layers[0], np.concatenate(scores, axis=1), checked, training)
        stored = sum(region.n_parts for region in layers[0][-1].regions) if self.max_regions is None else 0
        self._finish(training, concepts, "concepts", rng, held_out=held_out, stored_rows=stored)

    def _fit_layers(
        self, training: Training, learn: Bools, check: Bools, rng: np.random.Generator
    ) -> tuple[list[Layer], Floats]:
        """Each kind of region as learnt from some rows, and its scores (kinds, rows, concepts) for others."""
        part = training[learn]
        examples = Examples.of(part)
        fitted = [fit_ellipsoids(examples)]
        if self.max_regions != 1:
            fitted.append(fit_profiles(examples))
        if self.max_regions is None:
            doubt: Floats = np.zeros(len(part))
            if len(part) > MAX_MASSES:
                right = Decision().probabilities(fitted[-1].scores(part.points))
                doubt = 1 - right[np.arange(len(part)), part.labels]
            sources = sampled_sources(examples, doubt, MAX_MASSES, rng)
            fitted.append(masses_of(examples, sources, sparse_metric(examples, rng)))
        elif self.max_regions > 2:
            sources = prototype_sources(
                examples, min(self.max_regions - 2, MAX_MASSES // part.n_concepts), rng
            )
            fitted.append(masses_of(examples, sources, sparse_metric(examples, rng, sources)))
        checked = training.points[check]
        return fitted, np.array([layer.scores(checked) for layer in fitted])


def _with_telling_blanks(training: Training) -> Training:
    """Add an axis for each dimension whose being blank says something about the label."""
    blank = np.isnan(training.points.values)
    often = np.flatnonzero(blank.sum(axis=0) >= 5)
    if not len(often):
        return training
    information, error = evidence(
        blank[:, often] * 1.0, training.labels, training.weights, training.n_concepts
    )
    return replace(training, points=mark_blanks(training.points, often[information > 3 * error]))
