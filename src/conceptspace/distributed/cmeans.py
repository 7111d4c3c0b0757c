"""The passes of c-means over a table in parts. Only centres and sums travel."""

import functools
import operator
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptspace._compute import map_blocks, map_threads
from conceptspace._progress import report
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.distributed.summary import Batch, Source
from conceptspace.learn.clustering.rows import Rows
from conceptspace.learn.clustering.sums import Objective, Sums, Tiles, block_assessment, block_sums
from conceptspace.model.decisions.cmeans import rows_per_block
from conceptspace.regions.centre import Norm
from conceptspace.space import Points, Space


@dataclass(frozen=True)
class _Laid:
    """A part laid out for many passes."""

    blocks: list[Tiles]

    @property
    def nbytes(self) -> int:
        return sum(tiles.places.nbytes + tiles.weights.nbytes for tiles in self.blocks)

    def __sizeof__(self) -> int:
        """Dask goes by this when it chooses what to move to disk."""
        return self.nbytes


class PartPasses(ExitStack):
    """Holds the parts on the workers while a fit lasts, and keeps what its last pass counted."""

    counts: Ints
    n_noise: int

    def __init__(self, source: Source, n_rows: int) -> None:
        super().__init__()
        self.source, self.n_rows = source, n_rows

    def over(self, points: Points, weights: Floats, norm: Norm, n_jobs: int | None) -> Rows:
        """What stands in for ``Rows``, given the summary's points."""
        workers, items, load = self.source
        report("Laying out the parts")
        geometry = workers.share((points.space, norm))
        self.held = self.enter_context(workers.holding(_lay_out, items(), load, geometry, workers.n_jobs))
        return _AllRows(self, points, weights, norm, n_jobs)

    def add_up(self, work: Callable[..., list[Any]], centres: Floats, objective: Objective) -> Any:
        """The sum of what ``work`` gives for each part, in the parts' order so that it is repeatable."""
        workers = self.source.workers
        return _total(list(workers.stream(work, self.held, centres, objective, workers.n_jobs)))


class _AllRows(Rows):
    """Sums come from every part. Labels are given only for the summary's rows."""

    def __init__(self, passes: PartPasses, *summary: Any) -> None:
        super().__init__(*summary)
        self._passes, self._n_passes = passes, 0

    def __len__(self) -> int:
        return self._passes.n_rows

    def sums(self, centres: Floats, objective: Objective) -> Sums:
        self._n_passes += 1
        report(f"Pass {self._n_passes:,} over {len(self):,} rows")
        return self._passes.add_up(_sums, centres, objective)

    def assess(self, centres: Floats, objective: Objective) -> tuple[Ints, Bools, Floats]:
        labels, is_noise, _ = super().assess(centres, objective)
        tally = self._passes.add_up(_tally, centres, objective)
        self._passes.counts, self._passes.n_noise = (
            tally[: len(centres)].astype(int),
            int(tally[len(centres)]),
        )
        return labels, is_noise, tally[len(centres) + 1 :]


def _lay_out(
    item: Any, load: Callable[[Any], Batch | None], geometry: tuple[Space, Norm], n_jobs: int | None
) -> _Laid:
    if (batch := load(item)) is None:
        return _Laid([])
    space, norm = geometry
    points = space.encode(batch.table)
    weights = batch.checked_weights() * ~points.unmeasured

    def lay_out(rows: slice) -> Tiles:
        return Tiles.of(norm.block(points[rows]), weights[rows])

    return _Laid(map_blocks(lay_out, len(points), n_jobs, rows_per_block(space.n_axes)))


def _sums(part: _Laid, centres: Floats, objective: Objective, n_jobs: int | None) -> list[Sums]:
    sums = map_threads(lambda tiles: block_sums(tiles, centres, objective), part.blocks, n_jobs)
    return [_total(sums)] if sums else []


def _tally(part: _Laid, centres: Floats, objective: Objective, n_jobs: int | None) -> list[Floats]:
    """For each block: the rows of each cluster, those of the noise, and ``block_assessment``'s totals."""

    def tally(tiles: Tiles) -> Floats:
        labels, is_noise, totals = block_assessment(tiles, centres, objective)
        used = tiles.weights.ravel()[: tiles.n_rows] > 0
        return np.r_[np.bincount(labels[used], minlength=len(centres)), is_noise[used].sum(), totals]

    return map_threads(tally, part.blocks, n_jobs)


def _total(terms: list[Any]) -> Any:
    return functools.reduce(operator.add, terms)
