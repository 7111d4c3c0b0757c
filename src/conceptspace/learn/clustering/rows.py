"""The rows that c-means passes over: all of them in blocks, or a sample for the trials."""

import functools
import operator
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from conceptspace._compute import map_blocks
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.errors import InputError
from conceptspace.language.grammar import counted
from conceptspace.learn.clustering.sums import Objective, Sums, Tiles, block_assessment, block_sums
from conceptspace.model.decisions.cmeans import rows_per_block
from conceptspace.regions.centre import Block, Norm
from conceptspace.space import Points

Result = TypeVar("Result")

#: The tiles of a larger table are not kept, but laid out again on every pass.
_KEPT_BYTES = 2**27


class Rows:
    """Every row, passed over a block at a time in threads."""

    def __init__(self, points: Points, weights: Floats, norm: Norm, n_jobs: int | None) -> None:
        self._points, self._weights, self._norm, self._n_jobs = points, weights, norm, n_jobs
        self._kept: dict[int, Tiles] = {}

    def __len__(self) -> int:
        """How many of the rows have weight."""
        return int(np.count_nonzero(self._weights))

    def _map(self, work: Callable[[slice], Result]) -> list[Result]:
        return map_blocks(work, len(self._points), self._n_jobs, rows_per_block(self._points.space.n_axes))

    def _tiles(self, rows: slice) -> Tiles:
        if rows.start in self._kept:
            return self._kept[rows.start]
        tiles = Tiles.of(self._norm.block(self._points[rows]), self._weights[rows])
        if 8 * (self._points.space.n_axes + 1) * len(self._points) <= _KEPT_BYTES:
            self._kept[rows.start] = tiles
        return tiles

    def sums(self, centres: Floats, objective: Objective) -> Sums:
        parts = self._map(lambda rows: block_sums(self._tiles(rows), centres, objective))
        return functools.reduce(operator.add, parts)

    def assess(self, centres: Floats, objective: Objective) -> tuple[Ints, Bools, Floats]:
        """As ``block_assessment``, over all the rows. It is the last pass, and frees what was kept."""
        labels, is_noise = np.empty(len(self._points), np.int64), np.empty(len(self._points), bool)

        def assess_block(rows: slice) -> Floats:
            labels[rows], is_noise[rows], totals = block_assessment(self._tiles(rows), centres, objective)
            self._kept.pop(rows.start, None)
            return totals

        return labels, is_noise, np.sum(self._map(assess_block), axis=0)

    def widened(self, sample: "Sample", count: int, rng: np.random.Generator) -> "Sample":
        """The sample, with more rows if it has fewer than ``count`` different ones."""
        if sample.n_distinct() >= count:
            return sample
        used = np.flatnonzero(self._weights)
        prints = np.concatenate(
            self._map(lambda rows: _fingerprints(self._norm.block(self._points[rows]).places))
        )
        distinct = used[np.unique(prints[used], return_index=True)[1]]
        if len(distinct) < count:
            rows = counted(len(used), "row") if len(used) < count else counted(len(distinct), "different row")
            raise InputError(f"Cannot find {count:,} clusters among only {rows}.")
        more = self._norm.block(self._points[rng.permutation(distinct)[: 20 * count]]).places
        return Sample(np.vstack([sample.places, more]), np.r_[sample.weights, np.ones(len(more))])


class Sample:
    """A few rows' places and positive weights."""

    def __init__(self, places: Floats, weights: Floats) -> None:
        self.places, self.weights, self.block = places, weights, Block.of(places)
        self._tiles = Tiles.of(self.block, weights)

    def __len__(self) -> int:
        return len(self.places)

    def sums(self, centres: Floats, objective: Objective) -> Sums:
        return block_sums(self._tiles, centres, objective)

    def nearest(self, centres: Floats, objective: Objective) -> Ints:
        """Each row's cluster, or -1 for noise."""
        gaps = self.block.gaps(centres, objective.tchebyschev)
        return np.where(gaps.min(axis=0) > objective.noise, -1, gaps.argmin(axis=0))

    def crisp_means(self, centres: Floats, objective: Objective) -> tuple[Floats, Bools]:
        """The mean of the rows that each centre wins, or else the centre; and whether it wins any."""
        labels = self.nearest(centres, objective)
        members = (labels == np.arange(len(centres))[:, None]) * self.weights
        wins = members.any(axis=1)
        means = centres.copy()
        means[wins] = members[wins] @ self.places / members[wins].sum(axis=1, keepdims=True)
        return means, wins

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
