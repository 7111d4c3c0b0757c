"""What every kind of region offers."""

from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

import numpy as np

from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.space import Points, Space

#: Gives log degrees (rows, regions) for a block of points.
Scorer: TypeAlias = Callable[[Points], Floats]


class Region(Record, frozen=True):
    """A fuzzy set of points. Its fields are its stored form, and ``tag=`` names its kind in a model file."""

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        """Pack regions of this kind, once, so that a single kernel call scores them all.

        A row's result must not depend on the other rows of its block. A degree of 0 is -inf.
        """
        raise NotImplementedError

    def shares(self, points: Points) -> Floats:
        """How much each dimension lowers the log degree: (rows, dimensions)."""
        raise NotImplementedError

    def check(self, space: Space) -> None:
        """Raise ``InputError`` unless the region fits the space. Kernels rely on it."""
        raise NotImplementedError

    def batch_key(self) -> object:
        """Regions of one kind share a scorer if their keys are equal."""
        return None

    @property
    def n_parts(self) -> int:
        """How many regions this counts as: each stored point or box is one."""
        return 1

    def log_degree(self, points: Points) -> Floats:
        """(rows,)"""
        return self.scorer([self])(points)[:, 0]

    def degree(self, points: Points) -> Floats:
        """(rows,)"""
        return np.exp(self.log_degree(points))


def joint_scorer(regions: Sequence[Region]) -> Scorer:
    """A scorer for regions of any kinds, in their order."""
    batches: dict[tuple[type[Region], object], list[int]] = {}
    for at, region in enumerate(regions):
        batches.setdefault((type(region), region.batch_key()), []).append(at)
    scorers = [kind.scorer([regions[at] for at in members]) for (kind, _), members in batches.items()]
    order = np.argsort(np.concatenate(list(batches.values())))
    return lambda points: np.concatenate([score(points) for score in scorers], axis=1, dtype=float)[:, order]
