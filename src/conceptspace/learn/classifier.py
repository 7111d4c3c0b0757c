"""The default learner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from conceptspace._checks import require_whole
from conceptspace._typing import Floats, Table
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.base import ConceptClassifierBase, Fitted
from conceptspace.learn.default.condensing import prototype_sources, sampled_sources
from conceptspace.learn.default.ellipsoids import fit_ellipsoids
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import masses_of, sparse_metric
from conceptspace.learn.default.profiles import fit_profiles
from conceptspace.learn.domains.grouping import find_domains
from conceptspace.learn.relevance import evidence
from conceptspace.learn.training import Training
from conceptspace.learn.updating import join_examples, periods_of
from conceptspace.learn.validation import Draft
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum
from conceptspace.model.decisions import Decision
from conceptspace.space.learning import mark_blanks

#: The most masses in a model, however many rows it learnt from.
MAX_MASSES = 8_192
#: Larger tables are sampled down to this many rows, with rare concepts kept whole.
MAX_TRAINING_ROWS = 50_000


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
    class_weight
        ``"balanced"``, or a weight for some concepts by name. It multiplies each concept's odds, so that a
        rare one is named more readily.
    circular
        The period of each circular column, by name or position, such as ``{"hue": 360}``.
    keep
        Columns to learn from though they look like ids.
    words
        The vocabulary for sentences.
    random_state
        The seed for samples. None is the same as 0.
    n_jobs
        Threads; None uses every core. Results do not depend on it.
    """

    def __init__(
        self,
        max_regions: int | None = None,
        unknown_rate: float = 0.02,
        *,
        class_weight: Any = None,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_regions = max_regions
        self.unknown_rate = unknown_rate
        self.class_weight = class_weight
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from rows and their labels. Rows that share one of ``groups`` are held out together."""
        self._fit(X, y, sample_weight, groups)
        return self

    def partial_fit(self, X: Table, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add examples, of known or new concepts. The earlier ones are recalled from the model's regions.

        ``classes`` is accepted as in scikit-learn, but a concept only appears once it has an example.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y, sample_weight)
        old = self.model_
        joined = join_examples(old, self._points(X), y, sample_weight, self._rng())
        inherited = {"circular": periods_of(old), "keep": old.space.names, "words": old.words}
        learner = type(self)(**self.get_params(deep=False) | inherited)
        new = learner.fit(joined.table, joined.labels, joined.weights).model_
        new = new.with_counts(joined.counts[concept.name] for concept in new)
        # Recalled rows are no fair test, so the new model claims no held-out accuracy.
        provenance = new.provenance.replace(
            label=old.provenance.label, held_out=None, validation="", checksum=Checksum()
        )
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
        kept = ("max_regions", "unknown_rate", "class_weight", "random_state")
        given = {name: settings[name] for name in kept if name in settings}
        learner = cls(**given, circular=periods_of(model) or None, words=model.words)
        learner.model_, learner.classes_, learner.notes_ = model, model.classes_, []
        learner.n_features_in_ = len(model.space) + len(model.space.skipped)
        return learner

    def _fit(self, X: Table, y: Any, sample_weight: Any, groups: Any) -> Fitted:
        if self.max_regions is not None:
            require_whole(self.max_regions, "max_regions")
        examples = self._examples(X, y, sample_weight, groups)
        training = _with_telling_blanks(examples.training)
        domains = find_domains(training, Vocabulary.of(self.words, training.space))
        training = training.in_space(training.space.replace(domains=domains))
        return self._finish(examples._replace(training=training), self._learn, "concepts", self._rng())

    def _learn(self, training: Training, rng: np.random.Generator) -> Draft:
        part = training.sample(MAX_TRAINING_ROWS, rng)
        examples = Examples.of(part)
        layers = [fit_ellipsoids(examples)]
        if self.max_regions != 1:
            layers.append(fit_profiles(examples))
        if self.max_regions is None:
            doubt: Floats = np.zeros(len(part))
            if len(part) > MAX_MASSES:
                right = Decision().probabilities(layers[-1].scores(part.points))
                doubt = 1 - right[np.arange(len(part)), part.labels]
            sources = sampled_sources(examples, doubt, MAX_MASSES, rng)
            layers.append(masses_of(examples, sources, sparse_metric(examples, rng)))
            return Draft(layers=layers, stored_rows=sum(region.n_parts for region in layers[-1].regions))
        if self.max_regions > 2:
            sources = prototype_sources(
                examples, min(self.max_regions - 2, MAX_MASSES // part.n_concepts), rng
            )
            layers.append(masses_of(examples, sources, sparse_metric(examples, rng, sources)))
        return Draft(layers=layers)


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
