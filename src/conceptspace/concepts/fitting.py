"""The star-shaped cuboids whose degree is nearest, by least squares, to given memberships."""

from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.concepts.algebra.cores import with_core
from conceptspace.concepts.written import domain_numbers
from conceptspace.regions.cuboids import Cuboids, domain_sums
from conceptspace.space import Circular, Space

#: The least and greatest log rate, in units of the concept's own spread.
_LOG_RATES = (-5.0, 4.0)


def fit_cuboids(space: Space, coordinates: Floats, targets: Floats, n_cuboids: int) -> Cuboids:
    """Fit to the memberships (rows,) at coordinates (rows, axes). The highest of them becomes mu0."""
    from scipy.optimize import Bounds, minimize

    axes, mu0 = np.arange(coordinates.shape[1]), float(targets.max())
    domains = np.unique(domain_numbers(space)[space.owners[axes]], return_inverse=True)[1]
    partners = axes.copy()
    for first, dimension in zip(space.starts, space.dimensions, strict=False):
        if isinstance(dimension, Circular):
            partners[first : first + 2] = first + 1, first
    centre = np.average(coordinates, axis=0, weights=targets)
    variance = np.average((coordinates - centre) ** 2, axis=0, weights=targets)
    variance = np.maximum(variance, 0.01 * coordinates.var(axis=0))
    unit = np.sqrt((variance + variance[partners]) / 2)
    unit[unit < 1e-9] = 1.0
    points = (coordinates - centre) / unit
    members = points[targets >= mu0 / 2]
    problem = Problem(points, targets / mu0, domains, partners, members.min(axis=0), members.max(axis=0))
    start = _first_guess(members, domains, n_cuboids)
    least, most = np.zeros_like(start), np.zeros_like(start) + np.ptp(members, axis=0)
    least[0], most[0] = problem.floor, problem.ceiling
    least[1], most[1] = _LOG_RATES
    # From too wide a start, the first step overshoots to a degree of 0 everywhere, where there is no slope.
    starts = [
        np.clip(start + sharper * (np.arange(len(start)) == 1)[:, None], least, most) for sharper in range(4)
    ]
    found = minimize(
        problem.squared_error,
        min(starts, key=lambda guess: problem.squared_error(guess)[0]).ravel(),
        method="L-BFGS-B",
        jac=True,
        bounds=Bounds(least.ravel(), most.ravel()),
        options={"maxiter": 100, "ftol": 1e-6},
    )
    lows, highs, rates = problem.unpack(found.x)
    squares = (rates / unit) ** 2
    lengths = np.sqrt(domain_sums(squares, domains))
    region = Cuboids.of(
        axes,
        centre + lows * unit,
        centre + highs * unit,
        lengths.mean(),
        mu0,
        domains=domains,
        domain_weights=lengths[domains],
        weights=squares,
    )
    return with_core(region, region.lows, region.highs)


def _first_guess(members: Floats, domains: Ints, n_cuboids: int) -> Floats:
    """One cuboid for each slice of the members along their longest direction."""
    along = members @ np.linalg.svd(members, full_matrices=False)[2][0]
    slices = np.split(np.repeat(np.argsort(along), n_cuboids), n_cuboids)
    quartiles = np.array([np.quantile(members[rows], [0.25, 0.75], axis=0) for rows in slices])
    log_rates = -np.log((domains.max() + 1) * np.sqrt(np.bincount(domains)[domains]))
    reaches = np.maximum([-quartiles[:, 0], quartiles[:, 1]], 0.01)
    return np.vstack([np.zeros(len(domains)), log_rates, *reaches])


@dataclass(frozen=True)
class Problem:
    """The parameters are rows: the common point, the log rates, each reach below, each reach above."""

    points: Floats
    targets: Floats
    domains: Ints
    #: The axis whose rate each one shares. A circle's two must agree, or it would be measured as an ellipse.
    partners: Ints
    #: Cuboids stay within these. Nothing else would stop them where no point can lie, as inside a circle.
    floor: Floats
    ceiling: Floats

    def unpack(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Low corners, high corners and rates."""
        rows = parameters.reshape(-1, len(self.domains))
        below, above = np.split(rows[2:], 2)
        rates = np.exp((rows[1] + rows[1, self.partners]) / 2)
        return np.maximum(rows[0] - below, self.floor), np.minimum(rows[0] + above, self.ceiling), rates

    def squared_error(self, parameters: Floats) -> tuple[float, Floats]:
        """As a share of the error of a degree of 0 everywhere, with its gradient."""
        lows, highs, rates = self.unpack(parameters)
        steps = (self.points - np.minimum(np.maximum(self.points, lows[:, None]), highs[:, None])) * rates
        lengths = np.sqrt(domain_sums(steps**2, self.domains))
        nearest, rows = lengths.sum(axis=2).argmin(axis=0), np.arange(len(self.points))
        steps, lengths = steps[nearest, rows], lengths[nearest, rows]
        degrees = np.exp(-lengths.sum(axis=1))
        by_fall = -2 * (degrees - self.targets) * degrees
        slopes = steps / np.maximum(lengths, 1e-300)[:, self.domains]
        owned = (nearest == np.arange(len(lows))[:, None]) * by_fall
        by_below = owned @ np.minimum(slopes, 0) * rates * (lows > self.floor)
        by_above = -owned @ np.maximum(slopes, 0) * rates * (highs < self.ceiling)
        by_point, by_rate = (by_above - by_below).sum(axis=0), by_fall @ (slopes * steps)
        gradient = np.vstack([by_point, (by_rate + by_rate[self.partners]) / 2, by_below, by_above])
        whole = self.targets @ self.targets
        return float(((degrees - self.targets) ** 2).sum() / whole), gradient.ravel() / whole
