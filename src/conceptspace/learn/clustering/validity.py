"""How good a fuzzy partition is."""

import math
from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.learn.clustering.iteration import Run
from conceptspace.learn.clustering.rows import Sample
from conceptspace.regions.centre import Block


@dataclass(frozen=True)
class Validity:
    """Indices over all the rows, by their weights. A noise cluster counts as one of the clusters."""

    #: Σ u² / rows: 1 for a crisp partition, and 1 / clusters when nothing is told apart.
    partition_coefficient: float
    #: -Σ u ln u / rows: 0 for a crisp partition, and ln(clusters) when nothing is told apart.
    partition_entropy: float
    #: J / (rows · least gap between centres). Lower is better, and a single cluster has NaN.
    xie_beni: float

    @classmethod
    def of(cls, totals: Floats, centres: Floats, tchebyschev: bool) -> "Validity":
        """From the sums that ``block_assessment`` gives."""
        objective, coefficient, entropy = (totals[1:] / totals[0]).tolist()
        least = float(_between(centres, tchebyschev).min(initial=math.inf))
        xie_beni = math.nan if len(centres) == 1 else objective / least if least else math.inf
        return cls(coefficient, max(entropy, 0.0), xie_beni)


def separation(sample: Sample, run: Run) -> float:
    """How far the centres have kept apart: about 1 if they are distinct, and 0 if two have merged.

    For each pair of centres, their distance is divided by that between the means of the rows that they win;
    the result is the least. Merging centres still split their rows, so those means stay apart. An outlier
    can drag a mean anywhere, so the divisor is at most twice the median distance from a row to its centre.
    """
    means, wins = sample.crisp_means(run.centres, run.objective)
    if not wins.all():
        return 0.0
    width = 4 * np.median(sample.block.gaps(run.centres, False).min(axis=0))
    ratios = _between(run.centres, False) / np.maximum(np.minimum(_between(means, False), width), 1e-200)
    return float(np.sqrt(ratios.min(initial=1.0)))


def silhouette(distances: Floats, labels: Ints, weights: Floats) -> float:
    """The mean of (b - a) / max(a, b), where a and b are a row's mean distances to its own cluster and to
    the next. Noise (-1), and a row that is alone in its cluster, count as 0.
    """
    members = (labels[:, None] == np.unique(labels[labels >= 0])) * weights[:, None]
    if members.shape[1] < 2:
        return 0.0
    own, sizes, totals = members > 0, members.sum(axis=0), distances @ members
    others = own @ sizes - weights
    inside = (totals * own).sum(axis=1) / np.where(others > 0, others, 1)
    outside = np.where(own, np.inf, totals / sizes).min(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
    return float(np.average(np.where(own @ own.sum(axis=0) > 1, widths, 0), weights=weights))


def _between(places: Floats, tchebyschev: bool) -> Floats:
    """The gap of each pair."""
    return Block.of(places).gaps(places, tchebyschev)[np.triu_indices(len(places), 1)]
