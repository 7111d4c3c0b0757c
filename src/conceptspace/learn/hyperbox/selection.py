"""What the hyperbox learners choose for themselves: the size, the unit of scores, and the boxes to prune."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import silhouette_score

from conceptspace._compute import map_threads
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.errors import InputError
from conceptspace.learn.hyperbox.growth import UNLABELLED
from conceptspace.learn.hyperbox.methods import Labelled, Learner
from conceptspace.learn.training import Training
from conceptspace.regions.hyperbox_geometry import TOLERANCE, as_boxes
from conceptspace.regions.hyperbox_scan import Nearest, Scanner
from conceptspace.space import Points

#: The sizes that are tried, as shares of the widest column's range.
SIZES = (1.0, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.06, 0.03)
#: The most rows for choosing a size, and for finding the unit of the scores.
CHOOSING_ROWS, UNIT_ROWS = 6_000, 1_000
_CLUSTERING_ROWS = 1_000
_MOST_CLUSTERS = 50


def best_predicting(learners: list[Learner], sample: Training, n_rows: int, n_jobs: int | None) -> Learner:
    """The first learner within half a standard error of the best on held-out rows.

    A case inside the boxes of k classes earns 1/k if its own is one, so contested space has a price.
    ``n_rows`` is the size of the table that was sampled.
    """
    cases = Labelled.cases(as_boxes(sample.points), sample.labels)
    splits = sample.splits()
    if not splits:
        return learners[len(learners) // 2]
    checked = np.concatenate([np.flatnonzero(check) for _, check in splits])
    truth, weights = sample.labels[checked], sample.weights[checked]

    def trial(learner: Learner) -> float:
        answers, density = [], 0.0
        for learn, check in splits:
            learnt = learner.learn(cases[learn])
            answers.append(learner.scanner(learnt)(cases[check].boxes))
            density = len(learnt) / learn.sum()
        nearest = Nearest(*map(np.concatenate, zip(*answers, strict=True)))
        accuracy = float(np.average(_credit(nearest, truth), weights=weights))
        return accuracy if density * n_rows <= learner.most_boxes else -1.0

    trials = map_threads(trial, learners, n_jobs)
    best = max(trials)
    enough = best - 0.5 * np.sqrt(max(best * (1 - best), 0) / len(truth))
    return next(learner for learner, accuracy in zip(learners, trials, strict=True) if accuracy >= enough)


def _credit(nearest: Nearest, truth: Ints) -> Floats:
    inside = nearest.gaps <= TOLERANCE
    shared = inside[np.arange(len(truth)), truth] / np.maximum(inside.sum(axis=1), 1)
    return np.where(inside.any(axis=1), shared, nearest.scores.argmax(axis=1) == truth)


def score_unit(scores: Floats) -> float:
    """A quarter of the winners' median lead. As 1 / sharpness, it gives that lead odds of about 55 to 1."""
    leads = np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1)
    return float(np.median(leads[leads > 1e-8])) / 4 if (leads > 1e-8).any() else 1.0


def pruned(learner: Learner, learnt: Labelled, held_out: Labelled) -> Labelled:
    """Without the boxes that are wrong for most of the held-out cases they win. Each class keeps one."""
    learnt = learnt[learnt.labels != UNLABELLED]
    winners = learner.scanner(learnt)(held_out.boxes).winners
    wins = np.bincount(winners, minlength=len(learnt))
    right = np.bincount(winners, learnt.labels[winners] == held_out.labels, len(learnt))
    accuracy = np.where(wins > 0, right / np.maximum(wins, 1), 0.5)
    kept: Bools = accuracy >= 0.5
    for label in np.setdiff1d(learnt.labels, learnt.labels[kept]):
        kept[np.where(learnt.labels == label, accuracy, -1).argmax()] = True
    return learnt[kept]


def each_its_own(learner: Learner, learnt: Labelled) -> Scanner:
    """A scanner for which every box is a class."""
    return Scanner(learnt.boxes, np.arange(len(learnt)), learnt.counts, learner.metric, by_count=False)


def best_separating(
    learner: Learner, points: Points, max_iter: int, rng: np.random.Generator, n_jobs: int | None
) -> Learner:
    """The size whose clusters have the best mean silhouette, on a sample of the points."""
    sample = points[np.sort(rng.permutation(len(points))[:_CLUSTERING_ROWS])]
    cases, filled = Labelled.cases(as_boxes(sample), np.full(len(sample), UNLABELLED)), sample.filled

    def silhouette(sized: Learner) -> float:
        try:
            learnt, _, _ = replace(sized, most_boxes=_MOST_CLUSTERS).learn_until_still(cases, max_iter)
        except InputError:  # Too many boxes.
            return -1.0
        labels = each_its_own(sized, learnt)(cases.boxes).scores.argmax(axis=1)
        return silhouette_score(filled, labels) if 1 < len(np.unique(labels)) < len(labels) else -1.0

    learners = [learner.sized(share * learner.span) for share in np.r_[1, np.geomspace(0.8, 0.04, 20)]]
    return learners[int(np.argmax(map_threads(silhouette, learners, n_jobs)))]
