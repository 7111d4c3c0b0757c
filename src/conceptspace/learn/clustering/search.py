"""Trials on a sample: restarts, and the choice of m, the noise distance and the number of clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from conceptspace._progress import report
from conceptspace._typing import Floats
from conceptspace.learn.clustering.iteration import Run, Summer, iterate
from conceptspace.learn.clustering.rows import Sample, draw_rows
from conceptspace.learn.clustering.sums import Objective
from conceptspace.learn.clustering.validity import separation, silhouette

Seeder: TypeAlias = Callable[[Sample, int, Objective, np.random.Generator], Floats]

#: The values of m that are tried, in this order.
FUZZINESS = (2.0, 1.7, 1.5, 1.35, 1.25, 1.17, 1.1, 1.05, 1.02, 1.005, 1.0001)
#: The separation that a chosen m must keep, and that below which centres count as merged.
APART, MERGED = 0.6, 0.2
MAX_CHOSEN_CLUSTERS = 50
_ALWAYS_TRIED = 10
_WINDOW = 3
_SILHOUETTE_ROWS = 1_500


@dataclass(frozen=True)
class Search:
    """How trials are run."""

    sample: Sample
    seeder: Seeder
    n_init: int
    max_iter: int
    tol: float
    #: Whether m may be lowered to keep the centres apart.
    free_m: bool
    rng: np.random.Generator

    def final_run(
        self, summer: Summer, count: int, objective: Objective, free_noise: bool, whole: bool
    ) -> Run:
        """Run any trials that are needed, and go on from the best with all the rows.

        ``free_noise`` lets the trials set the noise distance. ``whole`` says that the sample is all the rows.
        """
        if self.n_init == 1 and not self.free_m and not free_noise:
            start = self.seeder(self.sample, count, objective, self.rng)
            return iterate(summer, start, objective, self.max_iter, self.tol)
        while True:
            run = self.best_run(count, objective)
            objective = run.objective
            if free_noise:
                objective = replace(
                    objective, noise=noise_gap(self.sample, run.centres, objective.tchebyschev)
                )
            elif whole:
                return run
            run = iterate(summer, run.centres, objective, self.max_iter, self.tol)
            if (lower := self.lowered(run, MERGED)) is None:
                return run
            objective = lower

    def best_run(self, count: int, objective: Objective) -> Run:
        """The restart that ends lowest, at the highest m that keeps its centres apart."""
        while True:
            starts = (self.seeder(self.sample, count, objective, self.rng) for _ in range(self.n_init))
            runs = (iterate(self.sample.sums, start, objective, self.max_iter, self.tol) for start in starts)
            best = next(runs)
            # A first run that has merged outright is enough to rule this m out.
            if not self.lowered(best, MERGED):
                best = min([best, *runs], key=lambda run: run.objectives[-1])
            if (lower := self.lowered(best, APART)) is None:
                return best
            objective = lower

    def lowered(self, run: Run, least: float) -> Objective | None:
        """The objective with the next m, if the run's separation is below ``least`` and m may fall."""
        lower = [m for m in FUZZINESS if m < run.objective.m]
        if self.free_m and lower and separation(self.sample, run) < least:
            return replace(run.objective, m=lower[0])
        return None

    def silhouettes(self, objective: Objective) -> dict[int, float]:
        """The silhouette of each count from 2, until the last few do no better than the few before."""
        rows, weights = draw_rows(self.sample.weights, _SILHOUETTE_ROWS, self.rng)
        few = Sample(self.sample.places[rows], weights)
        quick = replace(self, sample=few, n_init=min(self.n_init, 4), max_iter=100, tol=1e-3)
        gaps = few.block.gaps(few.places, objective.tchebyschev)
        distances = gaps if objective.tchebyschev else np.sqrt(gaps)
        scores: dict[int, float] = {}
        for count in range(2, min(few.n_distinct(), max(len(few) - 1, 2), MAX_CHOSEN_CLUSTERS) + 1):
            report(f"Trying {count} clusters")
            run = quick.best_run(count, objective)
            scores[count] = silhouette(distances, few.nearest(run.centres, run.objective), weights)
            recent = list(scores.values())[-2 * _WINDOW :]
            if count >= _ALWAYS_TRIED and max(recent[_WINDOW:]) <= max(recent[:_WINDOW]):
                break
        return scores


def highest_m(sample: Sample) -> float:
    """The first m worth trying.

    Let λ be the largest eigenvalue of the mean of e e', where e is the direction from the mean to a row. All
    the centres lying on the mean is a stable solution once m > 1 / (1 - 2λ).
    """
    offsets = sample.places - np.average(sample.places, 0, sample.weights)
    lengths = np.maximum(np.linalg.norm(offsets, axis=1), 1e-100)
    directions = offsets * (np.sqrt(sample.weights / sample.weights.sum()) / lengths)[:, None]
    probe = directions[lengths.argmax()]
    for _ in range(20):  # The power method, since the whole matrix may be huge.
        probe = directions @ (probe / max(float(np.linalg.norm(probe)), 1e-100)) @ directions
    level = float(np.linalg.norm(probe))
    return next((m for m in FUZZINESS if m * (1 - 2 * level) < 1), FUZZINESS[-1]) if level else FUZZINESS[0]


def noise_gap(sample: Sample, centres: Floats, tchebyschev: bool) -> float:
    """The gap at four times the median distance from a row to its nearest centre."""
    gaps = sample.block.gaps(centres, tchebyschev).min(axis=0)
    off = gaps > 1e-12
    if not off.any():
        return 1.0
    median = np.quantile(gaps[off], 0.5, weights=sample.weights[off], method="inverted_cdf")
    return float(median * (4 if tchebyschev else 16))
