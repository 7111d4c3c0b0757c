"""The rows that c-means passes over: all of them in blocks, or a sample for the trials."""

import functools
import operator
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from conceptspace._compute import kernel_array, map_blocks
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.errors import InputError
from conceptspace.language.grammar import counted
from conceptspace.learn.clustering.sums import Objective, Sums, block_assessment, block_sums
from conceptspace.model.decisions.cmeans import rows_per_block
from conceptspace.regions.centre import Block, Norm
from conceptspace.space import Points

Result = TypeVar("Result")

#: Blocks that had to be converted are kept up to this size in all. The rest are converted on every pass.
_KEPT_BYTES = 2**27


class Rows:
    """Every row, passed over a block at a time in threads."""

    def __init__(self, points: Points, weights: Floats, norm: Norm, n_jobs: int | None) -> None:
        self._points, self._weights, self._norm, self._n_jobs = points, kernel_array(weights), norm, n_jobs
        self._kept: dict[int, Block] = {}

    def _map(self, work: Callable[[Block, slice], Result]) -> list[Result]:
        n_axes = self._points.space.n_axes

        def on_block(rows: slice) -> Result:
            block = self._kept.get(rows.start) or self._norm.block(self._points[rows])
            if 8 * n_axes * rows.stop <= _KEPT_BYTES or np.may_share_memory(block.cells, self._points.values):
                self._kept[rows.start] = block
            return work(block, rows)

        return map_blocks(on_block, len(self._points), self._n_jobs, rows_per_block(n_axes))

    def sums(self, centres: Floats, objective: Objective) -> Sums:
        parts = self._map(lambda block, rows: block_sums(block, self._weights[rows], centres, objective))
        return functools.reduce(operator.add, parts)

    def assess(self, centres: Floats, objective: Objective) -> tuple[Ints, Bools, Floats]:
        """As ``block_assessment``, over all the rows."""
        labels, is_noise = np.empty(len(self._points), np.int64), np.empty(len(self._points), bool)

        def assess_block(block: Block, rows: slice) -> Floats:
            labels[rows], is_noise[rows], totals = block_assessment(
                block, self._weights[rows], centres, objective
            )
            return totals

        return labels, is_noise, np.sum(self._map(assess_block), axis=0)

    def widened(self, sample: "Sample", count: int, rng: np.random.Generator) -> "Sample":
        """The sample, with more rows if it has fewer than ``count`` different ones."""
        if sample.n_distinct() >= count:
            return sample
        used = np.flatnonzero(self._weights)
        prints = np.concatenate(self._map(lambda block, _: _fingerprints(block.places)))
        distinct = used[np.unique(prints[used], return_index=True)[1]]
        if len(distinct) < count:
            rows = counted(len(used), "row") if len(used) < count else counted(len(distinct), "different row")
            raise InputError(f"Cannot find {count:,} clusters among only {rows}.")
        more = self._norm.block(self._points[rng.permutation(distinct)[: 20 * count]]).places
        return Sample(np.vstack([sample.places, more]), np.r_[sample.weights, np.ones(len(more))])


class Sample:
    """A few rows' places and positive weights."""

    def __init__(self, places: Floats, weights: Floats) -> None:
        self.places, self.weights, self.block = places, kernel_array(weights), Block.of(places)

    def __len__(self) -> int:
        return len(self.places)

    def sums(self, centres: Floats, objective: Objective) -> Sums:
        return block_sums(self.block, self.weights, centres, objective)

    def nearest(self, centres: Floats, objective: Objective) -> tuple[Ints, Floats]:
        """Each row's cluster, which is -1 for noise, and its gap to the nearest centre."""
        gaps = self.block.gaps(centres, objective.tchebyschev)
        least = gaps.min(axis=0)
        return np.where(least > objective.noise, -1, gaps.argmin(axis=0)), least

    def n_distinct(self) -> int:
        return len(np.unique(_fingerprints(self.places)))


def draw_rows(weights: Floats, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """At most ``most`` rows, and weights with which they stand for all. Heavy rows are drawn more often."""
    if np.count_nonzero(weights) <= most:
        rows = np.flatnonzero(weights)
        return rows, weights[rows]
    if weights.min() == weights.max():
        return np.sort(rng.choice(len(weights), most, replace=False)), np.ones(most)
    rows, counts = np.unique(rng.choice(len(weights), most, p=weights / weights.sum()), return_counts=True)
    return rows, counts.astype(float)


def _fingerprints(places: Floats) -> Floats:
    """A number for each row, which differs between different rows."""
    return (places * np.sqrt(np.pi + np.arange(places.shape[1]))).sum(axis=1)
