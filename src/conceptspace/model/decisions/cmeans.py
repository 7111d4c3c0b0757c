"""The c-means rule: a case is shared among the clusters by how near it lies to their centres."""

import math
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np

from conceptspace._checks import require, require_positive
from conceptspace._compute import map_blocks
from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.concept import LOWEST_SCORE
from conceptspace.model.decisions.softmax import Decision
from conceptspace.regions.base import Scorer
from conceptspace.regions.centre import Block, Centre, Norm
from conceptspace.regions.centre_kernels import TILE, all_degrees, all_nearest
from conceptspace.space import Points

MAX_M = 50


class RelativeNearness(Decision, tag="cmeans", frozen=True):
    """Degree u_k = 1 / Σ_j (gap_k / gap_j)^(1/(m-1)). Probabilities are these, ignoring any noise."""

    m: float = 2.0
    #: The gap at which every case lies from the noise cluster, if there is one.
    noise: float | None = None

    def check(self, concepts: Sequence[Concept]) -> None:
        super().check(concepts)
        require(1 < self.m <= MAX_M, f"m must be above 1, and at most {MAX_M}.")
        if self.noise is not None:
            require_positive(self.noise, "noise distance")
        regions = [region for concept in concepts for region in concept.regions]
        centres = [region for region in regions if isinstance(region, Centre)]
        require(len(centres) == len(regions) == len(concepts), "Each cluster must be a single centre.")
        require(len({centre.norm.key for centre in centres}) == 1, "The clusters must share one norm.")

    def scorer(self, concepts: Sequence[Concept]) -> Scorer:
        norm, centres = placed_centres(concepts)

        def score(points: Points) -> Floats:
            with np.errstate(divide="ignore"):
                scores = np.log(norm.block(points).gaps(centres, norm.tchebyschev).T) / (1 - self.m)
            return np.minimum(scores, -LOWEST_SCORE, order="C")

        return score

    def degrees(self, concepts: Sequence[Concept], points: Points, n_jobs: int | None = None) -> Floats:
        """(rows, clusters). What a row's degrees lack of 1 belongs to the noise cluster."""
        norm, centres = placed_centres(concepts)
        degrees = np.empty((len(points), len(centres)))
        _each_block(lambda block, rows: self.share(block, norm, centres, degrees[rows]), norm, points, n_jobs)
        return degrees

    def share(self, block: Block, norm: Norm, centres: Floats, out: Floats) -> None:
        """Set ``out`` to one block's degrees, given the places of the centres."""
        all_degrees(*block, centres, norm.tchebyschev, float(self.m), float(self.noise or math.inf), out)

    def nearest(self, concepts: Sequence[Concept], points: Points, n_jobs: int | None = None) -> Ints:
        """The position of each row's nearest centre, without keeping any scores: (rows,)."""
        norm, centres = placed_centres(concepts)
        nearest = np.empty(len(points), np.int64)
        _each_block(
            lambda block, rows: all_nearest(*block, centres, norm.tchebyschev, nearest[rows]),
            norm,
            points,
            n_jobs,
        )
        return nearest


def placed_centres(concepts: Sequence[Concept]) -> tuple[Norm, Floats]:
    """The norm that c-means clusters share, and the places of their centres."""
    centres = [cast(Centre, concept.regions[0]) for concept in concepts]
    return centres[0].norm, centres[0].norm.place(np.array([centre.position for centre in centres]))


def rows_per_block(n_axes: int) -> int:
    """Enough to outweigh the cost of a call, and few enough to share among threads."""
    return int(np.clip(2**18 // n_axes, 512, 16_384)) // TILE * TILE


def _each_block(work: Callable[[Block, slice], None], norm: Norm, points: Points, n_jobs: int | None) -> None:
    size = rows_per_block(points.space.n_axes)
    map_blocks(lambda rows: work(norm.block(points[rows]), rows), len(points), n_jobs, size)
