"""Classifying with fuzzy min-max hyperboxes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np

from conceptspace._checks import require, require_choice, require_positive
from conceptspace._typing import Bools, Floats, Table
from conceptspace.concepts import Concept
from conceptspace.language.box_rules import Rule, exclusion_rules
from conceptspace.learn.base import ConceptClassifierBase, Fitted, TableExamples
from conceptspace.learn.hyperbox import selection
from conceptspace.learn.hyperbox.batches import extended, read_batch, remembered
from conceptspace.learn.hyperbox.growth import UNLABELLED
from conceptspace.learn.hyperbox.methods import CLASSIFIERS, Labelled, Learner
from conceptspace.learn.hyperbox.reading import BoxEstimator
from conceptspace.learn.training import Training, encode_labels
from conceptspace.learn.validation import Draft
from conceptspace.model.checksum import Checksum
from conceptspace.model.decisions.nearest_box import NearestBox
from conceptspace.regions.hyperbox_geometry import TOLERANCE, as_boxes


class HyperboxClassifier(BoxEstimator, ConceptClassifierBase):
    """Learns each concept as a union of boxes, each of which reads as a rule.

    Membership is 1 inside a box, and falls with the distance outside it. The order of the rows matters.

    Parameters
    ----------
    method
        ``"exclusion"`` lets the classes' boxes overlap, and calls a case in an overlap ambiguous.
        ``"simpson"`` and ``"gfmm"`` contract overlapping boxes. ``"online"`` (IOL-GFMM) refuses growth that
        would overlap, and ``"agglomerative"`` merges boxes under the same condition.
    theta
        The longest side of a box or, for ``"simpson"``, the mean side. None chooses it by cross-validation.
    gamma
        How steeply membership falls: one number, one for each column, or a dict by column name.
    scale
        Whether each column's training range counts as 0 to 1. Otherwise the columns are taken as they are.
    theta_min, shrink
        Given ``theta_min``, passes repeat with ``theta`` multiplied by ``shrink`` until no training row is
        wrong or ``theta`` would fall below it.
    contraction
        Whether overlapping boxes meet ``"halfway"``, or only the ``"grown"`` one gives way.
    sigma
        The least membership of one box in another for ``"agglomerative"`` to merge them.
    prune
        Whether to hold out a fifth of the rows, and drop the boxes that get most of theirs wrong.
    unknown_rate, class_weight, circular, keep, words, random_state, n_jobs
        As for :class:`ConceptClassifier`.

    Attributes
    ----------
    theta_, n_iter_, n_boxes_
        The size limit in the last pass, the number of passes, and the number of boxes.
    """

    def __init__(
        self,
        method: str = "exclusion",
        theta: float | None = None,
        gamma: Any = 1.0,
        scale: bool = True,
        *,
        theta_min: float | None = None,
        shrink: float = 0.9,
        contraction: str = "halfway",
        sigma: float = 0.5,
        prune: bool = False,
        unknown_rate: float = 0.02,
        class_weight: Any = None,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.theta = theta
        self.gamma = gamma
        self.scale = scale
        self.theta_min = theta_min
        self.shrink = shrink
        self.contraction = contraction
        self.sigma = sigma
        self.prune = prune
        self.unknown_rate = unknown_rate
        self.class_weight = class_weight
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, groups: Any = None) -> Self:
        """Learn from rows in their order. ``"gfmm"`` also learns from those whose label is blank."""
        self._fit(X, y, None, groups)
        return self

    def partial_fit(self, X: Table, y: Any, classes: Any = None) -> Self:
        """Learn further rows. They may bring new classes, so ``classes`` is accepted but not used.

        The first call is ``fit``. It fixes the method, ``theta_``, and the columns' scales and categories.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y)
        points, labels, names, moved = read_batch(self._points(X), y, self.classes_)
        known, rng = labels != UNLABELLED, self._rng()
        cases = Labelled.cases(as_boxes(points), labels)
        learnt = self._learner.learn(
            cases if self._learner.method == CLASSIFIERS["gfmm"] else cases[known],
            replace(self._learnt, labels=moved[self._learnt.labels]),
        )
        # Each batch draws afresh, and the same batches always give the same model.
        rng = np.random.default_rng([rng.integers(2**31), self._sample.counts.sum()])
        sample = extended(self._sample, points[known], labels[known], names, moved, rng)

        def learn(part: Training, _: np.random.Generator) -> Draft:
            boxes = learnt if part is sample else self._learner.learn(_cases_of(part))
            return _draft(self._learner, boxes, part)

        self.notes_ = []
        self._finish(TableExamples(sample, np.arange(0), Checksum()), learn, "hyperbox", rng)
        # The folds of a small sample cannot show how good the boxes from all the batches are.
        self.model_ = self.model_.replace(
            provenance=self.model_.provenance.replace(held_out=None, validation="")
        )
        self._keep(learnt, sample)
        self.classes_ = names
        return self

    def exclusion_boxes(self) -> list[Rule]:
        """Where the boxes of two classes intersect, in the user's units."""
        return exclusion_rules(self._concepts())

    def exclusion(self, X: Table) -> Floats:
        """Each row's second highest membership, which is 1 inside an exclusion box: (rows,)."""
        memberships = self.membership(X)
        return np.sort(np.c_[np.zeros(len(memberships)), memberships], axis=1)[:, -2]

    def contenders(self, X: Table) -> Bools:
        """Which classes have a box that holds each row: (rows, classes). Two or more contest the row."""
        return self.membership(X) >= 1 - TOLERANCE

    def _check_parameters(self) -> None:
        require_choice(self.method, CLASSIFIERS, "method")
        require_choice(self.contraction, ("halfway", "grown"), "contraction")
        for name in ("theta", "theta_min"):
            if getattr(self, name) is not None:
                require_positive(getattr(self, name), f"size {name}")
        require(
            isinstance(self.shrink, Real) and 0 < self.shrink <= 0.99, "shrink is above 0, and at most 0.99."
        )
        require(isinstance(self.sigma, Real) and 0 <= self.sigma <= 1, "sigma is a number from 0 to 1.")
        require(
            self.theta_min is None or self.method != "agglomerative",
            "theta_min does not go with the agglomerative method, which makes no passes over the rows.",
        )

    def _sized_learner(self, training: Training, cases: Labelled, rng: np.random.Generator) -> Learner:
        """The learner at its size."""
        halfway = self.contraction == "halfway"
        learner = Learner.of(
            CLASSIFIERS[self.method], training.space, cases.boxes, self.gamma, halfway, self.sigma
        )
        if self.theta is not None:
            return learner.sized(self.theta)
        learners = [learner.sized(share * learner.span) for share in selection.SIZES]
        sample = training.sample(selection.CHOOSING_ROWS, rng)
        return selection.best_predicting(learners, sample, len(training), self.n_jobs)

    def _fit(self, X: Table, y: Any, sample_weight: Any, groups: Any) -> Fitted:
        self._check_parameters()
        require(sample_weight is None, "Hyperboxes take no weights.")
        examples = self._examples(X, y, None, groups, "range" if self.scale else "none", merge=False)
        everything, rng = examples.training, self._rng()
        with_unlabelled = self.method == "gfmm" and UNLABELLED in encode_labels(y)[0]
        if with_unlabelled:
            self.notes_ = [note for note in self.notes_ if "without a label" not in note]
        table = everything.space.encode(X) if with_unlabelled else everything.points
        of_rows = examples.of_rows if with_unlabelled else everything.ids

        def learn(training: Training, rng: np.random.Generator) -> Draft:
            labelled = _cases_of(training)
            learner = self._sized_learner(training, labelled, rng)
            spared = training.folds == training.folds.max() if self.prune else np.zeros(len(training), bool)
            spared &= training.folds >= 0
            rows = np.isin(of_rows, training.ids[~spared]) | ((of_rows < 0) & ~table.unmeasured)
            labels = np.append(everything.labels, UNLABELLED)[of_rows[rows]]
            cases = Labelled.cases(as_boxes(table[rows]), labels)
            learnt, theta, passes = learner.learn_shrinking(cases, self.theta_min or np.inf, self.shrink)
            if self.prune:
                learnt = selection.pruned(learner, learnt, labelled[spared])
            draft = _draft(learner.sized(theta), learnt, training)
            return replace(draft, extras=(learner.sized(theta), learnt, passes))

        fitted = self._finish(examples, learn, "hyperbox", rng)
        self._learner, learnt, self.n_iter_ = fitted.held_out.draft.extras
        self._keep(learnt, remembered(everything, rng))
        return fitted

    def _keep(self, learnt: Labelled, sample: Training) -> None:
        self._learnt, self._sample = learnt, sample
        self.theta_, self.n_boxes_ = self._learner.theta, int((learnt.labels != UNLABELLED).sum())


def _cases_of(training: Training) -> Labelled:
    return Labelled.cases(as_boxes(training.points), training.labels)


def _draft(learner: Learner, learnt: Labelled, training: Training) -> Draft:
    few = training.points[:: len(training) // selection.UNIT_ROWS + 1]
    sharpness = 1 / selection.score_unit(learner.scanner(learnt)(as_boxes(few)).scores)
    return Draft(
        [
            Concept(name, (learner.region(learnt[learnt.labels == k]),), graded=True)
            for k, name in enumerate(training.names)
        ],
        NearestBox(sharpness, by_count=learner.by_count),
        chosen={"theta": learner.theta},
        stored_rows=learnt[learnt.labels != UNLABELLED].n_points,
    )
