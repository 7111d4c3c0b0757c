"""How far a point, or a whole set, lies between two others."""

import itertools

import numpy as np

from conceptspace._checks import require, require_choice
from conceptspace._compute import kernel_array
from conceptspace._typing import Floats
from conceptspace.concepts.algebra.cores import TOLERANCE, same_domains
from conceptspace.concepts.algebra.inclusion import is_subset
from conceptspace.concepts.algebra.search import THOROUGH_AXES, least_between
from conceptspace.regions.cuboids import Cuboids, domain_sums

_LEVELS = np.arange(20, 0, -1) / 20
#: Further falls below mu0 at which the infimum is sought.
_DEPTHS = 2.0 ** np.arange(2, 11)
#: The starts of the search where there are too many corners to try each.
_SAMPLED_CORNERS = 32
_MOST_WORK = 10_000


def distances(metric: Cuboids, first: Floats, second: Floats) -> Floats:
    """The combined metric between coordinates (..., the region's axes). Blanks add nothing."""
    steps = np.nan_to_num((first - second) * (metric.rates / metric.c))
    return np.sqrt(domain_sums(steps**2, metric.domains)).sum(axis=-1)


def point_betweenness(metric: Cuboids, first: Floats, middle: Floats, second: Floats) -> Floats:
    """d(first, second) / (d(first, middle) + d(middle, second)), and 1 where all three coincide."""
    detour = distances(metric, first, middle) + distances(metric, middle, second)
    direct = distances(metric, first, second)
    return np.minimum(np.divide(direct, detour, out=np.ones_like(detour), where=detour > 0), 1.0)


def betweenness(first: Cuboids, middle: Cuboids, second: Cuboids, method: str = "integral") -> float:
    """The mean (``integral``) or the least (``infimum``) over the levels of how far the cuts lie between.

    At one level, it is that of the worst point of the middle cut, between the best points of the other two.
    """
    require_choice(method, ("integral", "infimum"), "method")
    if not (same_domains(first, middle) and same_domains(middle, second)):
        return 0.0
    work = first.n_parts * middle.n_parts * second.n_parts * len(middle.axes)
    require(
        work <= _MOST_WORK,
        f"The three counts of cuboids times the axes make {work:,}, and the limit is {_MOST_WORK:,}.",
    )
    if is_subset(middle, first) or is_subset(middle, second):
        return 1.0
    lowest = min(first.mu0, second.mu0)
    if method == "infimum":
        if (
            middle.mu0 > lowest
            or (np.minimum(first.rates, second.rates) > middle.rates * (1 + TOLERANCE)).any()
        ):
            return 0.0
        log_levels = np.log(middle.mu0) + np.concatenate([np.log(_LEVELS), -_DEPTHS])
        return float(_at_levels(first, middle, second, log_levels).min())
    levels = _LEVELS[min(lowest, middle.mu0) >= _LEVELS]
    empty = (middle.mu0 < _LEVELS).sum()
    return float((empty + _at_levels(first, middle, second, np.log(levels)).sum()) / len(_LEVELS))


def _at_levels(first: Cuboids, middle: Cuboids, second: Cuboids, log_levels: Floats) -> Floats:
    """Search in coordinates in which the middle set's metric has no weights."""
    origin, sets = middle.lows[0], (first, middle, second)
    packed = [
        np.stack(
            np.broadcast_arrays(
                (own.lows - origin) * middle.rates,
                (own.highs - origin) * middle.rates,
                own.rates / middle.rates,
            ),
            axis=1,
        )
        for own in sets
    ]
    radii = np.maximum(np.log([own.mu0 for own in sets]) - log_levels[:, None], 0)
    away = -(packed[0][:, :2].mean(axis=(0, 1)) + packed[2][:, :2].mean(axis=(0, 1))) / 2
    away += packed[1][:, :2].mean(axis=(0, 1))
    directions = np.vstack([away / (np.abs(away).max() or 1), _corner_directions(len(origin))])
    first_cuts, middle_cuts, second_cuts = map(kernel_array, packed)
    return least_between(
        first_cuts, middle_cuts, second_cuts, radii, kernel_array(middle.domains, np.int64), directions
    )


def _corner_directions(n_axes: int) -> Floats:
    """Towards corners, each leaning along one axis so that it leaves the cuboid there."""
    if n_axes > THOROUGH_AXES:
        return np.random.default_rng(0).standard_normal((_SAMPLED_CORNERS, n_axes))
    signs = np.array(list(itertools.product([-1.0, 1.0], repeat=n_axes)))
    return (signs[:, None] * (0.2 + np.eye(n_axes))).reshape(-1, n_axes)
