"""Classifying with fuzzy min-max hyperboxes."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np

from conceptspace._checks import require, require_choice, require_positive
from conceptspace._compute import serial_blas
from conceptspace._progress import report
from conceptspace._typing import Bools, Floats, Table
from conceptspace.concepts import Concept
from conceptspace.language.box_rules import Rule, exclusion_rules
from conceptspace.learn.base import ConceptClassifierBase
from conceptspace.learn.hyperbox import selection
from conceptspace.learn.hyperbox.batches import extended, read_batch, remembered
from conceptspace.learn.hyperbox.growth import UNLABELLED
from conceptspace.learn.hyperbox.methods import CLASSIFIERS, Labelled, Learner
from conceptspace.learn.hyperbox.reading import BoxEstimator
from conceptspace.learn.training import Training, encode_labels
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
        Whether to hold out a quarter of the rows, and drop the boxes that get most of theirs wrong.
    unknown_rate, circular, words, random_state, n_jobs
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
        circular: Mapping[str | int, float] | None = None,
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
        self.circular = circular
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, groups: Any = None) -> Self:
        """Learn from rows in their order. ``"gfmm"`` also learns from those whose label is blank."""
        self._check_parameters()
        rng = self._rng()
        with serial_blas():
            training = self._training(X, y, None, groups, rng, "range" if self.scale else "none")
            labelled = cases = Labelled.cases(as_boxes(training.points), training.labels)
            learner, self._sharpness = self._validated_learner(training, labelled, rng)
            report("Growing the boxes")
            if self.method == "gfmm" and UNLABELLED in encode_labels(y)[0]:
                self.notes_ = [note for note in self.notes_ if "without a label" not in note]
                points, labels, *_ = read_batch(training.space.encode(X), y, self.classes_)
                cases = Labelled.cases(as_boxes(points), labels)
            if self.prune:
                held_out = np.flatnonzero(cases.labels != UNLABELLED)[training.folds == 0]
                cases = cases[np.delete(np.arange(len(cases)), held_out)]
            learnt, theta, self.n_iter_ = learner.learn_shrinking(
                cases, self.theta_min or np.inf, self.shrink
            )
            if self.prune:
                learnt = selection.pruned(learner, learnt, labelled[training.folds == 0])
            self._learner = learner.sized(theta)
            self._publish(learnt, remembered(training, rng), rng)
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
        with serial_blas():
            self._publish(
                learnt, extended(self._sample, points[known], labels[known], names, moved, rng), rng
            )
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

    def _validated_learner(
        self, training: Training, cases: Labelled, rng: np.random.Generator
    ) -> tuple[Learner, float]:
        """The learner at its size, and the sharpness of its probabilities."""
        halfway = self.contraction == "halfway"
        learner = Learner.of(
            CLASSIFIERS[self.method], training.space, cases.boxes, self.gamma, halfway, self.sigma
        )
        if self.theta is None:
            report("Choosing the size of the boxes")
            sizes, most = [share * learner.span for share in selection.SIZES], selection.CHOOSING_ROWS
        else:
            sizes, most = [self.theta], selection.CALIBRATING_ROWS
        learners = [learner.sized(size) for size in sizes]
        return selection.validate(learners, training.sample(most, rng), len(training), self.n_jobs)

    def _publish(self, learnt: Labelled, sample: Training, rng: np.random.Generator) -> None:
        learner = self._learner
        concepts = [
            Concept(name, (learner.region(learnt[learnt.labels == k]),), graded=True)
            for k, name in enumerate(sample.names)
        ]
        known = learnt[learnt.labels != UNLABELLED]
        chosen = {"theta": learner.theta}
        decision = NearestBox(self._sharpness, by_count=learner.by_count)
        self._finish(sample, concepts, "hyperbox", rng, decision, chosen, stored_rows=known.n_points)
        self._learnt, self._sample = learnt, sample
        self.theta_, self.n_boxes_ = learner.theta, len(known)
