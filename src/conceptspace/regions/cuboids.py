"""Bechberger's fuzzy star-shaped set: cuboids with a common point, and a degree that decays around them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import require, require_array, require_indices, require_positive
from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Points, Space

_TILE = 64


class Cuboids(Region, tag="cuboids", frozen=True):
    """Degree mu0 · exp(-c · d), where d is the distance to the nearest cuboid.

    d = Σ_domain domain_weight · sqrt(Σ_axis weight · gap²): Euclidean within a domain, Manhattan across them.
    """

    #: In rising order. The cuboids are unbounded along every other axis.
    axes: np.ndarray
    #: (cuboids, axes). A prototype is a cuboid whose corners coincide.
    lows: np.ndarray
    highs: np.ndarray
    c: float
    mu0: float
    #: Each axis's domain. Domains are numbered in the order of their first axes.
    domains: np.ndarray
    #: They sum to the number of domains.
    domain_weights: np.ndarray
    #: One for each axis. They sum to 1 within each domain.
    weights: np.ndarray

    @classmethod
    def of(
        cls,
        axes: ArrayLike,
        lows: ArrayLike,
        highs: ArrayLike,
        c: float,
        mu0: float = 1.0,
        *,
        domains: ArrayLike = 0,
        domain_weights: ArrayLike = 1.0,
        weights: ArrayLike = 1.0,
    ) -> Self:
        """Put the axes in order and normalise the weights. By default there is one domain, evenly weighted.

        ``domains`` (any labels), ``domain_weights`` and ``weights`` give a value per axis, or one for all.
        """
        order = np.argsort(axes)
        labels, outer, inner = (np.full(len(order), v)[order] for v in (domains, domain_weights, weights))
        numbers: dict[object, int] = {}
        own = np.array([numbers.setdefault(label, len(numbers)) for label in labels.tolist()], np.int64)
        outer = np.bincount(own, outer) / np.bincount(own)
        return cls(
            np.asarray(axes, np.int64)[order],
            np.array(lows, float, ndmin=2).take(order, axis=1),
            np.array(highs, float, ndmin=2).take(order, axis=1),
            float(c),
            float(mu0),
            own,
            outer * (len(outer) / outer.sum()),
            inner / np.bincount(own, inner)[own],
        )

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "cuboids' axes")
        require(len(self.axes) and (self.axes[1:] > self.axes[:-1]).all(), "The cuboids' axes must rise.")
        require_array(self.lows, (None, len(self.axes)), "cuboids' corners")
        require_array(self.highs, self.lows.shape, "cuboids' corners")
        require(len(self.lows), "There is no cuboid.")
        require((self.lows.max(axis=0) <= self.highs.min(axis=0)).all(), "The cuboids must share a point.")
        require_positive(self.c, "sensitivity c")
        require(0 < self.mu0 <= 1, f"mu0 must be above 0 and at most 1, not {self.mu0}.")
        require_array(self.domains, self.axes.shape, "cuboids' domains", "i")
        require_array(self.domain_weights, (None,), "domain weights")
        require_array(self.weights, self.axes.shape, "dimension weights")
        in_order = list(dict.fromkeys(self.domains.tolist())) == list(range(len(self.domain_weights)))
        require(in_order, "The cuboids' domains do not fit their weights.")
        require(self.weights.min() > 0 and self.domain_weights.min() > 0, "Weights must be positive.")
        require(1e-150 < self.rates.min() <= self.rates.max() < 1e150, "c or a weight is too extreme.")

    @cached_property
    def rates(self) -> Floats:
        """How fast the log degree falls along each axis: c · domain_weight · sqrt(weight)."""
        return kernel_array(self.c * self.domain_weights[self.domains] * np.sqrt(self.weights))

    @property
    def n_parts(self) -> int:
        return len(self.lows)

    def batch_key(self) -> object:
        return self.axes.tobytes(), self.domains.tobytes()

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        order = np.argsort(regions[0].domains, kind="stable")
        axes = kernel_array(regions[0].axes[order], np.int64)
        ends = np.cumsum(np.bincount(regions[0].domains), dtype=np.int64)
        lows = kernel_array(np.vstack([region.lows for region in regions])[:, order])
        highs = kernel_array(np.vstack([region.highs for region in regions])[:, order])
        rates = kernel_array([region.rates[order] for region in regions])
        owners = np.repeat(np.arange(len(regions), dtype=np.int64), [region.n_parts for region in regions])
        log_heights = np.log([region.mu0 for region in regions])

        def score(points: Points) -> Floats:
            falls = np.full((len(points), len(regions)), np.inf)
            least_falls(exact_coordinates(points), axes, ends, lows, highs, rates, owners, falls)
            return log_heights - falls

        return score

    def shares(self, points: Points) -> Floats:
        """Each domain's part of the fall from the nearest cuboid is split among its axes by their squares."""
        coordinates = exact_coordinates(points)[:, self.axes]
        shares, least = np.zeros(coordinates.shape), np.full(len(points), np.inf)
        for low, high in zip(self.lows, self.highs, strict=True):
            gaps = np.fmax(np.maximum(low - coordinates, coordinates - high), 0)
            squares = np.minimum(gaps * self.rates, 1e150) ** 2
            lengths = np.sqrt(domain_sums(squares, self.domains))
            nearer = lengths.sum(axis=1) < least
            least[nearer] = lengths[nearer].sum(axis=1)
            shares[nearer] = (squares / np.maximum(lengths, 1e-300)[:, self.domains])[nearer]
        return points.space.by_dimension(shares, self.axes)


def joined(regions: Sequence[Cuboids]) -> Cuboids | None:
    """The same union as one region, or None unless they decay alike and share a point."""
    first = regions[0]
    if len({(r.batch_key(), r.rates.tobytes(), r.mu0) for r in regions}) > 1:
        return None
    lows, highs = np.vstack([r.lows for r in regions]), np.vstack([r.highs for r in regions])
    return first.replace(lows=lows, highs=highs) if (lows.max(axis=0) <= highs.min(axis=0)).all() else None


def domain_sums(amounts: Floats, domains: Ints) -> Floats:
    """Add up amounts (..., axes) into (..., domains)."""
    order = np.argsort(domains, kind="stable")
    return np.add.reduceat(
        amounts.take(order, axis=-1), np.unique(domains[order], return_index=True)[1], axis=-1
    )


def exact_coordinates(points: Points) -> Floats:
    """(rows, axes) in double precision, which unscaled units need.

    A learnt space estimates blanks. In any other they stay NaN, and lower no degree.
    """
    coordinates, space = points.coordinates, points.space
    if space.filling is not None:
        return points.completed
    if any(points.unseen.values()):  # An unlisted category is no blank: it lies outside all the listed ones.
        return np.where(np.isnan(coordinates) & (points.values[:, space.owners] < 0), -1.0, coordinates)
    return coordinates


@kernel
def least_falls(
    points: Floats,
    axes: Ints,
    ends: Ints,
    lows: Floats,
    highs: Floats,
    rates: Floats,
    owners: Ints,
    out: Floats,
) -> None:
    """Lower out[row, owner] to c · d for each cuboid. Axes come domain by domain, up to each of ``ends``."""
    tile = np.zeros((len(axes), _TILE))
    squares, total = np.zeros(_TILE), np.empty(_TILE)
    for first in range(0, len(points), _TILE):
        count = min(_TILE, len(points) - first)
        for row in range(count):
            for a in range(len(axes)):
                tile[a, row] = points[first + row, axes[a]]
        for k in range(len(lows)):
            total[:] = 0
            for domain in range(len(ends)):
                for a in range(ends[domain - 1] if domain else 0, ends[domain]):
                    low, high, rate = lows[k, a], highs[k, a], rates[owners[k], a]
                    for row in range(_TILE):
                        x = tile[a, row]
                        gap = rate * ((low - x if x < low else 0.0) + (x - high if x > high else 0.0))
                        squares[row] += gap * gap
                for row in range(_TILE):
                    total[row] += np.sqrt(squares[row])
                    squares[row] = 0
            for row in range(count):
                out[first + row, owners[k]] = min(out[first + row, owners[k]], total[row])
