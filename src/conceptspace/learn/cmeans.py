"""Fuzzy c-means."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, Self, cast

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from conceptspace._checks import require, require_whole
from conceptspace._compute import serial_blas
from conceptspace._progress import report
from conceptspace._typing import Bools, Floats, Table
from conceptspace.concepts import Concept
from conceptspace.learn.clusterer import ConceptClustererBase
from conceptspace.learn.clustering.granules import Granules, granules
from conceptspace.learn.clustering.iteration import Run
from conceptspace.learn.clustering.norms import learn_norm
from conceptspace.learn.clustering.rows import Rows, Sample, draw_rows
from conceptspace.learn.clustering.search import MERGED, Search, Seeder, highest_m, noise_gap
from conceptspace.learn.clustering.seeding import random_seeds, spread_seeds
from conceptspace.learn.clustering.sums import Objective
from conceptspace.learn.clustering.validity import Validity, separation
from conceptspace.model.decisions.cmeans import MAX_M, RelativeNearness, placed_centres
from conceptspace.regions.centre import Centre, Norm
from conceptspace.space import Points
from conceptspace.space.limits import MAX_CONCEPTS

_SEEDERS: dict[str, Seeder] = {"k-means++": spread_seeds, "random": random_seeds}
_SAMPLE_ROWS = 3_000
_WEAK_SILHOUETTE = 0.25


class FuzzyCMeans(ConceptClustererBase):
    """Finds centres v and degrees u that minimise J = Σ u^m |x - v|², each row's degrees summing to 1.

    Parameters
    ----------
    n_clusters
        None chooses the count with the best silhouette.
    m
        The fuzziness, above 1. None is 2, or less where the centres would merge.
    metric
        "euclidean", "mahalanobis", "tchebyschev" (not squared in J), or the matrix A of an A-norm.
    max_iter, tol
        Stop when no centre moves by ``tol`` times the widest column's spread. 0 runs every iteration.
    init
        "k-means++", "random", or a table of starting centres in the user's units.
    n_init
        Restarts. On a large table they run on a sample, and the best goes on with all the rows.
    scale
        Whether to standardise the columns.
    noise
        Add a noise cluster at this distance from every row; True chooses the distance.
    unknown_rate, circular, keep, words, random_state, n_jobs
        As for ``ConceptClassifier``.

    Attributes
    ----------
    cluster_centers_
        (clusters, dimensions) in the user's units. A category is its position among the dimension's.
    labels_, is_noise_, n_noise_
        Each row's nearest cluster, whether the noise cluster is nearer still, and for how many it is.
    n_clusters_, m_, noise_distance_, silhouettes_
        What was given or chosen, and the silhouette of each count that was tried.
    objective_, validity_
        J, and the partition coefficient, partition entropy and Xie-Beni index.
    n_iter_, objective_history_, shift_history_
        The iterations, J before each, and the measure that ``tol`` is compared with.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        m: float | None = None,
        metric: Any = "euclidean",
        *,
        max_iter: int = 300,
        tol: float = 1e-5,
        init: Any = "k-means++",
        n_init: int = 8,
        scale: bool = True,
        noise: bool | float = False,
        unknown_rate: float = 0.02,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.metric = metric
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
        self.n_init = n_init
        self.scale = scale
        self.noise = noise
        self.unknown_rate = unknown_rate
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any = None, sample_weight: Any = None) -> Self:
        """Find clusters among the rows. ``y`` is ignored."""
        return self._fit(X, sample_weight, Rows)

    def _fit(self, X: Table, sample_weight: Any, all_rows: Callable[..., Rows]) -> Self:
        """``all_rows`` takes the arguments of ``Rows``, and may pass over more rows than ``X`` holds."""
        self._check_parameters()
        rng = self._rng()
        with serial_blas():
            points, weights = self._unlabelled(X, sample_weight, "standard")
            drawn, drawn_weights = draw_rows(weights, max(_SAMPLE_ROWS, 20 * (self.n_clusters or 0)), rng)
            few = points[drawn]
            norm, unit = learn_norm(few, drawn_weights, self.metric, self.scale, robust=bool(self.noise))
            rows, sample = (
                all_rows(points, weights, norm, self.n_jobs),
                Sample(norm.block(few).places, drawn_weights),
            )
            start = None if isinstance(self.init, str) else self._start(points, norm)
            count = self.n_clusters if start is None else len(start)
            sample = rows.widened(sample, count or 1, rng)
            seeder = _SEEDERS[self.init] if start is None else lambda *_: start
            n_init = self.n_init if start is None else 1
            search = Search(sample, seeder, n_init, self.max_iter, self.tol, self.m is None, rng)
            objective = self._objective(sample, norm, unit)
            self.silhouettes_ = {} if count else search.silhouettes(objective)
            count = count or max(self.silhouettes_, key=self.silhouettes_.__getitem__, default=1)
            report(f"Finding {count} clusters")
            whole = len(drawn) == len(rows)
            run = search.final_run(rows.sums, count, objective, self.noise is True, whole)
            self._tell_of_problems(sample, run, few)
            self._keep(run, rows, points, weights, norm, unit, rng)
        return self

    def predict(self, X: Table) -> np.ndarray:
        points = self._points(X)
        return cast(RelativeNearness, self.model_.decision).nearest(self.model_.concepts, points, self.n_jobs)

    def degrees(self, X: Table) -> Floats:
        """The c-means degrees (rows, clusters). They sum to 1, less any noise cluster's share."""
        points = self._points(X)
        return cast(RelativeNearness, self.model_.decision).degrees(self.model_.concepts, points, self.n_jobs)

    def granules(self, X: Table, level: float = 0.5) -> Granules:
        """Each cluster's box of degrees above ``level``, with its deformation and its coverage of ``X``."""
        points = self._points(X)
        return granules(self.model_, points, level, self.n_jobs)

    def _in_noise(self, X: Table) -> Bools:
        degrees = self.degrees(X)
        return 1 - degrees.sum(axis=1) > degrees.max(axis=1)

    def _check_parameters(self) -> None:
        require_whole(self.max_iter, "max_iter")
        require_whole(self.n_init, "n_init")
        if self.n_clusters is not None:
            require_whole(self.n_clusters, "n_clusters", most=MAX_CONCEPTS)
        fuzzy = self.m is None or (isinstance(self.m, Real) and 1 < self.m <= MAX_M)
        require(fuzzy, f"m must be above 1 and at most {MAX_M}, not {self.m!r}.")
        require(isinstance(self.tol, Real) and self.tol >= 0, f"tol must be 0 or more, not {self.tol!r}.")
        distance = isinstance(self.noise, Real) and 0 <= self.noise < math.inf
        require(distance, f"noise must be True, False or a distance, not {self.noise!r}.")
        if isinstance(self.init, str):
            require(
                self.init in _SEEDERS, f"init must be 'k-means++', 'random' or centres, not {self.init!r}."
            )

    def _start(self, points: Points, norm: Norm) -> Floats:
        start = norm.place(points.space.encode(self.init).completed)
        fits = 1 <= len(start) <= MAX_CONCEPTS and self.n_clusters in (None, len(start))
        require(fits, f"init has {len(start):,} centres, but n_clusters is {self.n_clusters}.")
        return start

    def _objective(self, sample: Sample, norm: Norm, unit: float) -> Objective:
        """The objective to begin with. A chosen noise distance starts from the table's overall spread."""
        noise = math.inf
        if self.noise is True:
            noise = noise_gap(sample, np.median(sample.places, axis=0)[None], norm.tchebyschev)
        elif self.noise:
            noise = (float(self.noise) / unit) ** (1 if norm.tchebyschev else 2)
        return Objective(highest_m(sample) if self.m is None else float(self.m), norm.tchebyschev, noise)

    def _tell_of_problems(self, sample: Sample, run: Run, few: Points) -> None:
        problems = []
        if separation(sample, run) < MERGED:
            advice = "Ask for fewer clusters" + ", or leave m to be chosen" * (self.m is not None)
            problems.append(f"At m={run.objective.m:g}, some centres have merged or won no rows. {advice}.")
        if self.tol and run.shifts[-1] >= max(self.tol, 1e-3):
            problems.append(f"The centres were still moving after {len(run.shifts):,} iterations.")
        for problem in problems:
            warnings.warn(problem, ConvergenceWarning, stacklevel=5)
        self.notes_ += problems
        if (best := max(self.silhouettes_.values(), default=1)) < _WEAK_SILHOUETTE:
            self.notes_.append(
                f"The clusters overlap much (silhouette {best:.2f}), so their number is a guess."
            )
        sizes = np.bincount(sample.nearest(run.centres, run.objective) + 1)[1:]
        if not self.noise and (sizes == 1).any() and len(sample) >= 10 * len(sizes):
            self.notes_.append("One row has a cluster to itself. The noise option sets such outliers aside.")
        if np.isnan(few.values).any():
            self.notes_.append("Values that were not measured were estimated from the rest of their row.")

    def _keep(
        self,
        run: Run,
        rows: Rows,
        points: Points,
        weights: Floats,
        norm: Norm,
        unit: float,
        rng: np.random.Generator,
    ) -> None:
        """Number the clusters, assess every row, and set the fitted attributes."""
        positions, objective = norm.coordinates(run.centres), run.objective
        gap_unit = unit if norm.tchebyschev else unit**2
        if isinstance(self.init, str):
            positions = positions[np.lexsort(positions.round(2).T[::-1])]
        concepts = [Concept(k, (Centre(position, norm),)) for k, position in enumerate(positions)]
        _, centres = placed_centres(concepts)
        labels, self.is_noise_, totals = rows.assess(centres, objective)
        self.cluster_centers_, self.m_ = points.space.decode(positions), objective.m
        self.objective_, self.validity_ = totals[1] * gap_unit, Validity.of(totals, centres, norm.tchebyschev)
        self.objective_history_, self.shift_history_ = run.objectives * gap_unit, run.shifts
        self.n_iter_, self.n_noise_ = len(run.shifts), int(self.is_noise_[weights > 0].sum())
        noise = objective.noise if self.noise else None
        self.noise_distance_ = noise and (noise * gap_unit) ** (1 if norm.tchebyschev else 0.5)
        chosen = {"m": self.m_, "noise": self.noise_distance_ or False}
        decision = RelativeNearness(m=self.m_, noise=noise)
        self._finish_clusters(
            points, weights, labels, concepts, "cmeans", rng, decision, chosen, ~self.is_noise_
        )
