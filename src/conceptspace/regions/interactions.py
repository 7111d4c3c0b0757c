"""Interactions: many small cuboids, each over a few dimensions, that raise or lower a concept's degree."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._compute import kernel, kernel_array
from conceptspace._record import Record
from conceptspace._typing import Floats, Ints
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Category, Points, Space

MAX_DEPTH = 8
#: Rows that a kernel turns on their side at a time, so that its inner loops run along them.
_TILE = 512


class Condition(Record, frozen=True):
    """That a dimension lies above or below a value in the user's units, or is among some categories."""

    dimension: int
    above: bool = False
    value: float = 0.0
    categories: tuple[int, ...] = ()


class Conjunction(Record, frozen=True):
    """Two conditions that say more of a concept together than either does alone."""

    first: Condition
    second: Condition
    #: The concept's share of the examples that meet both, and of those that meet only the first.
    share: float
    share_without: float


class Tests(NamedTuple):
    """The grids' tests, laid out for the kernels."""

    #: (grids, depth): a position among the axes and then the category dimensions below.
    slots: Ints
    cuts: Floats
    #: (sets, categories), of 0 and 1.
    members: np.ndarray
    axes: Ints
    categories: Ints


class Interactions(Region, tag="interactions", frozen=True):
    """Each grid is a few tests, which cut the space into two cuboids, those into four, and so on.

    The log degree is the sum of the gains of all the cuboids that hold a case. A cuboid's gain is the share
    of the dimension in its last test, since that is what sets it apart from the larger cuboid around it.
    """

    #: (grids, depth): the axis that each test looks at, or -1 less the position of a category dimension.
    sources: np.ndarray
    #: The coordinate that passes a test if it is exceeded; for categories, a position in ``sets``.
    cuts: np.ndarray
    #: (sets, words): a bit for a blank or unseen cell, then one for each category. It is 1 if that passes.
    sets: np.ndarray
    #: (grids, cuboids). A cuboid's place is 2 less than what a 1 and its tests' outcomes spell in binary.
    gains: np.ndarray
    #: The strongest pairs of tests, as the examples bore them out.
    chief: tuple[Conjunction, ...] = ()

    def check(self, space: Space) -> None:
        require_array(self.sources, (None, None), "interactions' tests", "i")
        count, depth = self.sources.shape
        require(count and 1 <= depth <= MAX_DEPTH, "The interactions have too many or no tests.")
        require_array(self.cuts, (count, depth), "interactions' cuts")
        require_array(self.sets, (None, None), "interactions' sets", "i")
        require_array(self.gains, (count, 2 ** (depth + 1) - 2), "interactions' gains")
        require(np.abs(self.gains).max() < 1e6, "The interactions' gains are out of range.")
        require(
            self.sources.min() >= -len(space) and self.sources.max() < space.n_axes,
            "A test has no dimension.",
        )
        rows = self.cuts[self.sources < 0]
        require(((rows >= 0) & (rows < len(self.sets))).all(), "A test has no set of categories.")
        for at in (-1 - np.unique(self.sources[self.sources < 0])).tolist():
            dimension = space.dimensions[at]
            fits = isinstance(dimension, Category) and len(dimension.categories) < 64 * self.sets.shape[1]
            require(fits, "A test does not fit its categories.")
        for pair in self.chief:
            for condition in (pair.first, pair.second):
                require(0 <= condition.dimension < len(space), "A condition has no dimension.")
                count = len(getattr(space.dimensions[condition.dimension], "categories", ()))
                fits = all(0 <= code < count for code in condition.categories)
                require(abs(condition.value) < 1e200, "A condition is out of range.")
                require(fits and bool(count) == bool(condition.categories), "A condition does not fit.")

    @property
    def n_parts(self) -> int:
        return self.gains.size

    def batch_key(self) -> object:
        return self.sources.shape, self.sources.tobytes(), self.cuts.tobytes(), self.sets.tobytes()

    def _tests(self, space: Space) -> Tests:
        if "_packed" not in self.__dict__:
            used, slots = np.unique(
                np.where(self.sources < 0, space.n_axes - self.sources, self.sources), return_inverse=True
            )
            axes, categories = used[used < space.n_axes], used[used >= space.n_axes] - space.n_axes - 1
            members = np.unpackbits(self.sets.astype("<i8").view(np.uint8), axis=1, bitorder="little")
            self.__dict__["_packed"] = Tests(
                kernel_array(slots.reshape(self.sources.shape), np.int64),
                kernel_array(self.cuts, np.float32),
                kernel_array(members, np.uint8),
                *(kernel_array(part, np.int64) for part in (axes, categories)),
            )
        return self.__dict__["_packed"]

    @cached_property
    def _totals(self) -> Floats:
        """What each grid gives a case in each of its smallest cuboids: (grids, cuboids)."""
        totals = np.zeros((len(self.gains), 1))
        for level in range(1, self.sources.shape[1] + 1):
            totals = np.repeat(totals, 2, axis=1) + self.gains[:, 2**level - 2 : 2 ** (level + 1) - 2]
        return totals

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        totals = np.stack([region._totals for region in regions], axis=-1)
        # Single precision keeps its digits if the sums stay near 0.
        means = totals.mean(axis=1, keepdims=True)
        centred = kernel_array(totals - means, np.float32)

        def score(points: Points) -> Floats:
            scores = np.zeros((len(points), len(regions)), np.float32)
            _add_totals(
                points.filled, kernel_array(points.values), regions[0]._tests(points.space), centred, scores
            )
            return scores + means.sum(axis=(0, 1))

        return score

    def shares(self, points: Points) -> Floats:
        space, tests = points.space, self._tests(points.space)
        by_slot = np.zeros((len(tests.axes) + len(tests.categories), len(points)))
        _add_gains(
            points.filled, kernel_array(points.values), tests, kernel_array(self.gains, np.float32), by_slot
        )
        shares = -space.by_dimension(by_slot[: len(tests.axes)].T, tests.axes)
        shares[:, tests.categories] -= by_slot[len(tests.axes) :].T
        return shares


@kernel
def _load_tile(filled: Floats, values: Floats, tests: Tests, first: int, tile: Floats) -> int:
    """Set tile (slots, rows) to coordinates and to categories' codes. Return how many rows there were."""
    count, n_axes = min(_TILE, len(filled) - first), len(tests.axes)
    for row in range(count):
        for slot in range(n_axes):
            tile[slot, row] = filled[first + row, tests.axes[slot]]
        for at in range(len(tests.categories)):
            code = values[first + row, tests.categories[at]]
            tile[n_axes + at, row] = min(code + 1, tests.members.shape[1] - 1) if code >= 0 else 0
    return count


@kernel
def _descend(tile: Floats, tests: Tests, grid: int, level: int, cuboids: Ints) -> None:
    """Append one test's outcome to each row's binary number."""
    slot, cut = tests.slots[grid, level], tests.cuts[grid, level]
    cells = tile[slot]
    if slot < len(tests.axes):
        for row in range(len(cuboids)):
            cuboids[row] = np.uint32(2) * cuboids[row] + np.uint32(cells[row] > cut)
    else:
        members = tests.members[int(cut)]
        for row in range(len(cuboids)):
            cuboids[row] = np.uint32(2) * cuboids[row] + members[np.uint32(cells[row])]


@kernel
def _add_totals(filled: Floats, values: Floats, tests: Tests, totals: Floats, out: Floats) -> None:
    """``totals`` is (grids, smallest cuboids, regions)."""
    tile = np.empty((len(tests.axes) + len(tests.categories), _TILE), np.float32)
    spare, n_regions = np.empty(_TILE, np.uint32), totals.shape[2]
    for first in range(0, len(filled), _TILE):
        cuboids, sums = spare[: _load_tile(filled, values, tests, first, tile)], out[first:]
        for grid in range(len(totals)):
            cuboids[:] = 0
            for level in range(tests.slots.shape[1]):
                _descend(tile, tests, grid, level, cuboids)
            own = totals[grid]
            if n_regions == 2:  # A loop of two would take longer to start than to run.
                for row in range(len(cuboids)):
                    sums[row, 0] += own[cuboids[row], 0]
                    sums[row, 1] += own[cuboids[row], 1]
            else:
                for row in range(len(cuboids)):
                    cuboid = cuboids[row]
                    for k in range(n_regions):
                        sums[row, k] += own[cuboid, k]


@kernel
def _add_gains(filled: Floats, values: Floats, tests: Tests, gains: Floats, out: Floats) -> None:
    """``out`` is (slots, rows)."""
    tile, spare = np.empty((len(out), _TILE), np.float32), np.empty(_TILE, np.uint32)
    for first in range(0, len(filled), _TILE):
        cuboids = spare[: _load_tile(filled, values, tests, first, tile)]
        for grid in range(len(gains)):
            cuboids[:] = 0
            for level in range(tests.slots.shape[1]):
                _descend(tile, tests, grid, level, cuboids)
                own, sums = gains[grid, 2 ** (level + 1) - 2 :], out[tests.slots[grid, level], first:]
                for row in range(len(cuboids)):
                    sums[row] += own[cuboids[row]]
