"""The default learner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from conceptspace._checks import require, require_whole
from conceptspace._compute import serial_blas
from conceptspace._typing import Table
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.anonymity import with_lone_rows_blurred
from conceptspace.learn.base import ConceptClassifierBase, Fitted
from conceptspace.learn.default.conjunctions import with_chief_interactions
from conceptspace.learn.default.recipe import Recipe
from conceptspace.learn.default.repeats import as_table, holds_earlier_rows, witnessed
from conceptspace.learn.default.updating import Update, as_known, require_updatable
from conceptspace.learn.domains.grouping import find_domains
from conceptspace.learn.relevance import evidence
from conceptspace.learn.training import Training
from conceptspace.learn.validation import HeldOutPass
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum
from conceptspace.model.witnesses import witnesses_of
from conceptspace.space import Circular, Points
from conceptspace.space.learning import mark_blanks


class ConceptClassifier(ConceptClassifierBase):
    """Learns each concept as an ellipsoid, a profile, interactions and prototypes; the strongest wins.

    Held-out rows decide how much each kind of region counts, so there is nothing to tune. The model holds
    no row of the table: nothing in it rests on fewer than three.

    Parameters
    ----------
    max_regions
        The most regions per concept, each prototype counting as one. A capped model has no interactions.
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
        """Add examples, of known or new concepts.

        A table that holds the earlier rows too is simply learnt again, which is the more accurate.
        ``classes`` is accepted as in scikit-learn, but a concept only appears once it has an example.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y, sample_weight)
        old, points = self.model_, self._points(X)
        require_updatable(old)
        labels = as_known(y, old)
        require(len(labels) == len(points), f"There are {len(points):,} rows but {len(labels):,} labels.")
        learner = clone(self).set_params(circular=periods_of(old), keep=old.space.names, words=old.words)
        if holds_earlier_rows(old, points, labels):
            new = learner._relearnt(old, points, labels, sample_weight)
        else:
            new = learner._extended(old, points, X, labels, sample_weight)
        self.model_ = new.replace(
            provenance=new.provenance.replace(label=old.provenance.label), inputs=old.inputs
        )
        self.classes_, self.notes_ = learner.classes_, learner.notes_
        return self

    def _relearnt(
        self, old: ConceptModel, points: Points, labels: list[Any], sample_weight: Any
    ) -> ConceptModel:
        new = self.fit(as_table(points), labels, sample_weight).model_
        held_out = None if old.provenance.group else new.provenance.held_out  # The groups are not known here.
        provenance = new.provenance.replace(
            held_out=held_out, validation=new.provenance.validation if held_out else ""
        )
        before = sum(concept.n_examples for concept in old)
        self.notes_.append(f"The table holds the earlier examples, which were not counted again: {before:,}.")
        columns = sorted(set(range(len(old.space) + len(old.space.skipped))) - set(old.space.skipped))
        lost = [columns[at] for at in new.space.skipped]
        space = new.space.replace(named=old.space.named, skipped=(*old.space.skipped, *lost))
        return new.replace(space=space, provenance=provenance)

    def _extended(
        self, old: ConceptModel, points: Points, X: Table, labels: list[Any], sample_weight: Any
    ) -> ConceptModel:
        # Each update draws afresh, and the same updates always give the same model.
        rng = np.random.default_rng([int(self._rng().integers(2**31)), sum(c.n_examples for c in old)])
        with serial_blas():
            update = Update.of(old, X, labels, sample_weight, rng)
            training, self.notes_ = with_lone_rows_blurred(update.training)
            update = replace(update, training=training)
            learn = partial(update.learn, Recipe.of(training, self.max_regions))
            held_out = HeldOutPass(training, learn, rng, self.n_jobs)
            new = update.finished(
                self._calibrated(held_out, "concepts", Checksum(), class_weight=self.class_weight)
            )
        self.classes_ = update.classes
        if update.n_held:
            self.notes_.append(
                f"Rows that the model already holds were not counted again: {update.n_held:,}."
            )
        if not old.provenance.stored_rows:
            self.notes_.append(
                "The model holds no rows, so this is less accurate than learning from all the examples "
                "at once. If you still have the earlier ones, update with the whole table."
            )
        # A table whose rows coincide by chance got no witnesses, and its later ones get none.
        tables = (*old.provenance.tables, witnessed(points, labels)) if old.provenance.tables else ()
        # Only the new rows were held out, which is no figure for the whole.
        return new.replace(provenance=new.provenance.replace(held_out=None, validation="", tables=tables))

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
        examples = self._examples(X, y, sample_weight, groups, "anonymous")
        training, notes = with_lone_rows_blurred(examples.training)
        self.notes_ += notes
        training = _with_telling_blanks(training)
        domains = find_domains(training, Vocabulary.of(self.words, training.space))
        training = training.in_space(training.space.replace(domains=domains))
        learn = Recipe.of(training, self.max_regions).learn
        fitted = self._finish(examples._replace(training=training), learn, "concepts", self._rng())
        model = with_chief_interactions(self.model_, training)
        hashes = examples.hashes[examples.of_rows >= 0]
        tables = () if examples.coarse else ((len(hashes), witnesses_of(hashes)),)
        self.model_ = model.replace(provenance=model.provenance.replace(tables=tables))
        return fitted


def periods_of(model: ConceptModel) -> dict[str | int, float]:
    return {d.name: d.period for d in model.space.dimensions if isinstance(d, Circular)}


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
