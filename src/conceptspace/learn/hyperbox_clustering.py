"""Simpson's fuzzy min-max clustering."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from conceptspace._checks import require_positive, require_whole
from conceptspace._compute import map_blocks, serial_blas
from conceptspace._progress import report
from conceptspace._typing import Table
from conceptspace.concepts import Concept
from conceptspace.learn.clusterer import ConceptClustererBase
from conceptspace.learn.hyperbox import selection
from conceptspace.learn.hyperbox.growth import UNLABELLED
from conceptspace.learn.hyperbox.methods import CLUSTERING, Labelled, Learner
from conceptspace.learn.hyperbox.reading import BoxEstimator
from conceptspace.model.decisions.nearest_box import NearestBox
from conceptspace.regions.hyperbox_geometry import as_boxes, pick
from conceptspace.space.limits import MAX_CONCEPTS


class HyperboxClustering(BoxEstimator, ConceptClustererBase):
    """Finds clusters that are each one box, and contracts boxes that overlap.

    Membership is 1 - mean_i min(1, gamma · d_i), where d_i is the distance outside the box on side i.

    Parameters
    ----------
    theta
        The longest mean side of a box. None takes the size whose clusters have the best silhouette.
    gamma, scale
        As for :class:`HyperboxClassifier`.
    max_iter
        The most passes over the rows. They stop sooner if no corner moves.
    unknown_rate, circular, keep, words, random_state, n_jobs
        As for :class:`ConceptClassifier`.

    Attributes
    ----------
    labels_, n_clusters_
        Each row's cluster, and their number. A box that is nearest to no row is dropped.
    theta_, n_iter_
        The size limit, and the number of passes.
    """

    def __init__(
        self,
        theta: float | None = None,
        gamma: Any = 1.0,
        scale: bool = True,
        *,
        max_iter: int = 30,
        unknown_rate: float = 0.02,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.theta = theta
        self.gamma = gamma
        self.scale = scale
        self.max_iter = max_iter
        self.unknown_rate = unknown_rate
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any = None) -> Self:
        """Cluster the rows, in their order. ``y`` is ignored."""
        if self.theta is not None:
            require_positive(self.theta, "size theta")
        require_whole(self.max_iter, "max_iter")
        rng = self._rng()
        points, weights = self._unlabelled(X, None, "range" if self.scale else "none")
        every, used = as_boxes(points), np.flatnonzero(weights)
        cases = Labelled.cases(pick(every, used), np.full(len(used), UNLABELLED))
        learner = Learner.of(CLUSTERING, points.space, cases.boxes, self.gamma, most_boxes=MAX_CONCEPTS)
        if self.theta is None:
            report("Choosing the size of the boxes")
            with serial_blas():
                learner = selection.best_separating(learner, points[used], self.max_iter, rng, self.n_jobs)
        else:
            learner = learner.sized(self.theta)
        report("Growing the boxes")
        learnt, self.n_iter_, still = learner.learn_until_still(cases, self.max_iter)
        if not still:
            self.notes_.append(f"The boxes had not come to rest after pass {self.n_iter_}.")

        def nearest(boxes: Labelled) -> np.ndarray:
            scan = selection.each_its_own(learner, boxes)
            parts = map_blocks(
                lambda rows: scan(pick(every, rows)).scores.argmax(axis=1), len(points), self.n_jobs
            )
            return np.concatenate(parts)

        labels = nearest(learnt)
        counts = np.bincount(labels[used], minlength=len(learnt))
        learnt = replace(learnt, counts=counts)[counts > 0]
        labels = labels if counts.all() else nearest(learnt)
        concepts = [Concept(k, (learner.region(learnt[k : k + 1]),), graded=True) for k in range(len(learnt))]
        few = rng.permutation(used)[: selection.UNIT_ROWS]
        scores = selection.each_its_own(learner, learnt)(pick(every, few)).scores
        decision = NearestBox(1 / selection.score_unit(scores))
        self.theta_ = learner.theta
        self._finish_clusters(
            points,
            weights,
            labels,
            concepts,
            "hyperbox",
            rng,
            decision,
            {"theta": self.theta_},
            stored_rows=learnt.n_points,
        )
        return self
