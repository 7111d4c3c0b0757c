"""The hyperbox methods, as ways of running the same kernels."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from conceptspace._checks import require, require_positive
from conceptspace._compute import kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.learn.hyperbox import growth
from conceptspace.learn.hyperbox.growth import MERGED, UNLABELLED, Pool, Rules
from conceptspace.learn.hyperbox.index import empty_index
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_geometry import (
    LAST_BIT,
    TOLERANCE,
    Boxes,
    Metric,
    Pooling,
    joined,
    metric_of,
    pick,
)
from conceptspace.regions.hyperbox_scan import Scanner
from conceptspace.space import Category, Space
from conceptspace.space.text import find_name

MAX_BOXES = 100_000
#: A kernel returns after this many rows, so that Ctrl-C is noticed.
_STRIDE = 4_096
#: Contraction only halves what is left, so corners rest once they move by less than this share of the range.
_AT_REST = 1e-4


class Method(NamedTuple):
    pooling: Pooling
    on_overlap: int
    merges: bool = False


CLASSIFIERS = {
    "exclusion": Method("greatest", growth.ALLOW),
    "simpson": Method("simpson", growth.CONTRACT),
    "gfmm": Method("greatest", growth.CONTRACT),
    "online": Method("greatest", growth.AVOID),
    "agglomerative": Method("greatest", growth.AVOID, merges=True),
}
CLUSTERING = Method("mean", growth.CONTRACT_EVERY_SIDE)


@dataclass(frozen=True)
class Labelled:
    """Boxes or cases, each with its class (or ``UNLABELLED``) and the number of examples in it."""

    boxes: Boxes
    labels: Ints
    counts: Ints

    @classmethod
    def cases(cls, boxes: Boxes, labels: Ints) -> "Labelled":
        return cls(boxes, kernel_array(labels, np.int64), np.ones(len(labels), np.int64))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def n_points(self) -> int:
        """How many boxes spell out an example: they took in only one, or have no extent."""
        flat = ~(self.boxes.lower < self.boxes.upper).any(axis=1)
        return int(((self.counts == 1) | flat & (np.bitwise_count(self.boxes.sets) <= 1).all(axis=1)).sum())

    def __getitem__(self, which: slice | Ints | Bools) -> "Labelled":
        return Labelled(pick(self.boxes, which), self.labels[which], self.counts[which])

    def __add__(self, other: "Labelled") -> "Labelled":
        labels, counts = np.r_[self.labels, other.labels], np.r_[self.counts, other.counts]
        return Labelled(joined([self.boxes, other.boxes]), labels, counts)


@dataclass(frozen=True)
class Learner:
    """A method with its settings, in one space."""

    method: Method
    metric: Metric
    rules: Rules
    #: The length, in coordinates, of the widest column: the greatest ``theta`` that makes a difference.
    span: float
    most_boxes: int

    @classmethod
    def of(
        cls,
        method: Method,
        space: Space,
        cases: Boxes,
        gamma: Any,
        halfway: bool = True,
        sigma: float = 0.0,
        most_boxes: int = MAX_BOXES,
    ) -> "Learner":
        """A learner with no limit on size yet."""
        sizes = np.array([len(d.categories) for d in space.dimensions if isinstance(d, Category)])
        shares = 1 / np.clip(sizes - 1.0, 1, LAST_BIT) / max(len(sizes), 1)
        lengths = np.fmax.reduce(cases.upper, axis=0) - np.fmin.reduce(cases.lower, axis=0)
        span = float(np.fmax.reduce(lengths, initial=0.0)) or 1.0
        rules = Rules(span, 1.0, shares, method.on_overlap, halfway, 1 - float(sigma) if sigma else np.inf)
        return cls(
            method, metric_of(space, _steepness(gamma, space), method.pooling), rules, span, most_boxes
        )

    @property
    def theta(self) -> float:
        return self.rules.theta

    @property
    def by_count(self) -> bool:
        """Whether ties go by the boxes' counts, which contraction would have made unreliable."""
        return self.method.on_overlap == growth.AVOID

    def sized(self, theta: float) -> "Learner":
        return replace(self, rules=self.rules._replace(theta=float(theta), variety=float(theta / self.span)))

    def learn(self, cases: Labelled, before: Labelled | None = None) -> Labelled:
        """One pass over the cases, continuing from the boxes ``before``."""
        before = cases[:0] if before is None else before
        if self.method.merges:
            return self._merged(before + cases)
        pool, n_boxes = (
            _pool(before, cases.boxes, min(len(before) + len(cases), self.most_boxes)),
            len(before),
        )
        for start in range(0, len(cases), _STRIDE):
            part = cases[start : start + _STRIDE]
            n_boxes = growth.present(pool, n_boxes, part.boxes, part.labels, self.metric, self.rules)
            require(
                n_boxes >= 0, f"theta={self.theta:g} makes over {self.most_boxes:,} boxes. Use a larger one."
            )
        return _contents(pool, np.arange(n_boxes))

    def learn_shrinking(
        self, cases: Labelled, theta_min: float, shrink: float
    ) -> tuple[Labelled, float, int]:
        """Repeat with ever smaller ``theta`` until no case is wrong. Return the last one, and the passes."""
        learner, learnt, passes = self, self.learn(cases), 1
        known = cases[cases.labels != UNLABELLED]
        while learner.theta * shrink >= theta_min:
            gaps = self.scanner(learnt)(known.boxes).gaps
            if (gaps[np.arange(len(known)), known.labels] <= gaps.min(axis=1) + TOLERANCE).all():
                break
            learner, passes = learner.sized(learner.theta * shrink), passes + 1
            learnt = learner.learn_again(cases, learnt)
        return learnt, learner.theta, passes

    def learn_until_still(self, cases: Labelled, max_iter: int) -> tuple[Labelled, int, bool]:
        """Repeat until no corner moves. Also return the passes, and whether the boxes came to rest."""
        learnt = self.learn(cases)
        for passes in range(2, max_iter + 1):
            before, learnt = learnt, self.learn_again(cases, learnt)
            corners = zip(before.boxes[:2], learnt.boxes[:2], strict=True)
            same_sets = np.array_equal(before.boxes.sets, learnt.boxes.sets)
            if same_sets and all(np.allclose(*pair, 0, _AT_REST * self.span, True) for pair in corners):
                return learnt, passes, True
        return learnt, max_iter, False

    def learn_again(self, cases: Labelled, learnt: Labelled) -> Labelled:
        """A further pass over the same cases, which counts them afresh."""
        return self.learn(cases, replace(learnt, counts=np.zeros_like(learnt.counts)))

    def scanner(self, learnt: Labelled) -> Scanner:
        """A scanner of the boxes that have a label."""
        known = learnt[learnt.labels != UNLABELLED]
        return Scanner(known.boxes, known.labels, known.counts, self.metric, self.by_count)

    def region(self, learnt: Labelled) -> Hyperboxes:
        return Hyperboxes(*learnt.boxes, learnt.counts, **self.metric._asdict())

    def _merged(self, start: Labelled) -> Labelled:
        count = len(start)
        require(
            count <= self.most_boxes,
            f"The agglomerative method takes up to {self.most_boxes:,} rows at once, not {count:,}. "
            "Use partial_fit, or method='online'.",
        )
        while True:
            pool = _pool(start, start.boxes, len(start))
            for first in range(0, len(start), _STRIDE):
                last = min(first + _STRIDE, len(start))
                growth.merge(pool, len(start), first, last, self.metric, self.rules)
            if MERGED not in pool.labels:
                return start
            start = _contents(pool, pool.labels != MERGED)


def _steepness(gamma: Any, space: Space) -> Floats:
    """``gamma`` for each dimension, from one number, one for each column, or some by name."""
    if isinstance(gamma, dict):
        named = {find_name(str(name), space.names, "dimension"): value for name, value in gamma.items()}
        values = [named.get(name, 1.0) for name in space.names]
    elif np.ndim(gamma) == 0:
        values = [gamma] * len(space)
    else:
        width = len(space) + len(space.skipped)
        require(len(gamma) == width, f"gamma needs one number, or one for each of the {width} columns.")
        values = [value for at, value in enumerate(gamma) if at not in space.skipped]
    for value in values:
        require_positive(value, "steepness gamma")
    return np.array(values, float)


def _pool(before: Labelled, cases: Boxes, capacity: int) -> Pool:
    def room(count: int) -> Boxes:
        lower, upper = np.full((2, count, cases.lower.shape[1]), np.nan)
        return Boxes(lower, upper, np.zeros((count, cases.sets.shape[1]), np.int64))

    labels, counts, hosts = np.zeros((3, capacity), np.int64)
    labels[: len(before)], labels[len(before) :] = before.labels, UNLABELLED
    counts[: len(before)] = before.counts
    pool = Pool(
        room(capacity), labels, counts, empty_index(cases, capacity), room(1), hosts, np.empty(capacity)
    )
    growth.place_all(pool, before.boxes)
    return pool


def _contents(pool: Pool, which: Ints | Bools) -> Labelled:
    return Labelled(pool.boxes, pool.labels, pool.counts)[which]
