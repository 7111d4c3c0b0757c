"""Fuzzy min-max hyperboxes: membership is 1 inside a box, and falls in a straight line outside it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._typing import Floats
from conceptspace.regions.base import Region, Scorer
from conceptspace.regions.hyperbox_geometry import Boxes, Metric, as_boxes, joined, layout, pick
from conceptspace.regions.hyperbox_scan import Scanner, labels_of
from conceptspace.space import Points, Space


class Hyperboxes(Region, tag="hyperboxes", frozen=True):
    """The union of some boxes. Its degree is max(0, 1 - the gap to the nearest one).

    The fields are those of :class:`Boxes` and :class:`Metric`.
    """

    lower: np.ndarray
    upper: np.ndarray
    sets: np.ndarray
    #: How many examples each box took in.
    counts: np.ndarray
    slopes: np.ndarray
    caps: np.ndarray
    penalties: np.ndarray
    summed: bool

    def check(self, space: Space) -> None:
        owners, categories = layout(space)
        require_array(self.counts, (None,), "boxes' counts", "i")
        require(len(self.counts) and self.counts.min() >= 0, "There is no box, or a count is negative.")
        for corners in (self.lower, self.upper):
            require_array(corners, (self.n_parts, len(owners)), "boxes' corners", finite=False)
            require(not np.isinf(corners).any(), "The boxes' corners must be finite.")
        ordered = (self.lower <= self.upper) | (np.isnan(self.lower) & np.isnan(self.upper))
        require(ordered.all(), "A box's lower corner lies above its upper one.")
        require_array(self.sets, (self.n_parts, len(categories)), "boxes' categories", "i")
        require((self.sets >= 0).all(), "The boxes' categories are out of range.")
        for weights, over in ((self.slopes, owners), (self.caps, owners), (self.penalties, categories)):
            require_array(weights, over.shape, "boxes' slopes")
            require((weights > 0).all(), "The boxes' slopes must be positive.")

    @property
    def n_parts(self) -> int:
        return len(self.counts)

    @property
    def boxes(self) -> Boxes:
        return Boxes(self.lower, self.upper, self.sets)

    @property
    def metric(self) -> Metric:
        slopes, caps, penalties = (np.array(w, float) for w in (self.slopes, self.caps, self.penalties))
        return Metric(slopes, caps, penalties, self.summed)

    def batch_key(self) -> object:
        return self.slopes.tobytes(), self.caps.tobytes(), self.penalties.tobytes(), self.summed

    @classmethod
    def scanner(cls, regions: Sequence[Self], by_count: bool = False) -> Scanner:
        """A scanner with each region as a class. Their batch keys must be equal."""
        labels = labels_of([region.n_parts for region in regions])
        counts = np.concatenate([region.counts for region in regions])
        return Scanner(
            joined([region.boxes for region in regions]), labels, counts, regions[0].metric, by_count
        )

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        scan = cls.scanner(regions)

        def score(points: Points) -> Floats:
            with np.errstate(divide="ignore"):
                return np.log1p(-np.minimum(scan(as_boxes(points)).gaps, 1))

        return score

    def shares(self, points: Points) -> Floats:
        """Each dimension's own gap to the nearest box, which near the box is what it takes off the log."""
        cases = as_boxes(points)
        nearest = pick(self.boxes, self.scanner([self])(cases).winners)
        beyond = np.fmax(np.maximum(cases.upper - nearest.upper, nearest.lower - cases.lower), 0)
        owners, categories = layout(points.space)
        shares = points.space.by_dimension(beyond * self.slopes, points.space.starts[owners])
        shares[:, categories] = self.penalties * ((nearest.sets != 0) & (cases.sets & ~nearest.sets != 0))
        return shares
