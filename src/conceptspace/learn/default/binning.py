"""Cases as a bin on each axis and category dimension, which is all that boosting sees of them."""

from dataclasses import dataclass

import numpy as np

from conceptspace._compute import exact_kernel
from conceptspace._typing import Floats, Ints
from conceptspace.space import Category, Points, Space
from conceptspace.space.limits import LEAST_ROWS

#: A bin holds about this many rows, within these limits on the number of bins.
_ROWS_PER_BIN, _LEAST_BINS, _MOST_BINS = 12, 16, 512
_BLOCK_CELLS = 2**20


@dataclass(frozen=True)
class Binning:
    """The features are the ``axes``, then the ``categories``, whose first bin is for blanks."""

    space: Space
    axes: Ints
    #: (axes, most bins - 1), rising and padded with infinity.
    edges: Floats
    categories: Ints
    #: By feature, the chance that it says anything about the labels by itself.
    credence: Floats

    @classmethod
    def of(cls, sample: Points, n_rows: int, telling: Ints, credence: Floats | float = 1.0) -> "Binning":
        """For a table of ``n_rows``: the ``telling`` axes, with their ``credence``, and every category."""
        space = sample.space
        categories = [
            at for at, d in enumerate(space.dimensions) if isinstance(d, Category) and len(d.categories) > 2
        ]
        axes = telling[~np.isin(space.owners[telling], categories) | (telling >= space.starts[-1])]
        n_bins = int(np.clip(n_rows // _ROWS_PER_BIN, _LEAST_BINS, _MOST_BINS))
        edges = np.full((len(axes), n_bins - 1), np.inf, np.float32)
        for own, ordered in zip(edges, np.sort(sample.filled[:, axes].T), strict=True):
            found = _edges(ordered, n_bins)
            own[: len(found)] = found
        credence = np.r_[
            np.broadcast_to(credence, telling.shape)[np.isin(telling, axes)], np.ones(len(categories))
        ]
        return cls(space, axes, edges, np.array(categories, int), credence)

    @property
    def sizes(self) -> Ints:
        """The number of bins of each feature."""
        counts = [len(getattr(self.space.dimensions[at], "categories", ())) for at in self.categories]
        return np.r_[np.isfinite(self.edges).sum(axis=1), counts].astype(np.int64) + 1

    def __call__(self, points: Points) -> np.ndarray:
        """(features, rows). Coordinates are worked out a block at a time, and not kept."""
        bins = np.empty((len(self.axes) + len(self.categories), len(points)), np.uint16)
        step = max(_BLOCK_CELLS // self.space.n_axes, 1)
        for start in range(0, len(points), step):
            _find_bins(points[start : start + step].filled, self.axes, self.edges, bins, start)
        for feature, at in enumerate(self.categories, len(self.axes)):
            bins[feature] = np.fmax(points.values[:, at] + 1, 0)
        return bins


def _edges(ordered: Floats, n_bins: int) -> Floats:
    """Midway between neighbouring values, with about as many rows in each bin and a few beyond every edge."""
    gaps = np.flatnonzero(np.diff(ordered) > 0) + 1
    gaps = gaps[(gaps >= LEAST_ROWS) & (gaps <= len(ordered) - LEAST_ROWS)]
    if len(gaps) >= n_bins:
        # Half the weight goes by distinct values, or one common value would use up most of the bins.
        places = (gaps / len(ordered) + np.arange(len(gaps)) / len(gaps)) / 2
        gaps = gaps[np.unique(np.searchsorted(places, np.arange(1, n_bins) / n_bins).clip(max=len(gaps) - 1))]
    return (ordered[gaps - 1] + ordered[gaps]) / 2


@exact_kernel
def _find_bins(filled: Floats, axes: Ints, edges: Floats, out: Ints, start: int) -> None:
    """out[feature, start + row] is the number of edges that the coordinate exceeds."""
    for feature in range(len(axes)):
        own = edges[feature]
        for row in range(len(filled)):
            value, low, span = filled[row, axes[feature]], 0, len(own) + 1
            while span > 1:  # Written so that it compiles without a branch to mispredict.
                half = span >> 1
                low += half * (own[low + half - 1] < value)
                span -= half
            out[feature, start + row] = low
