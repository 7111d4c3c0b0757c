"""Operations that only rearrange cuboids and weights: repair, union, projection and cut."""

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.regions.cuboids import Cuboids

#: Falls in log degree that differ by less than this are equal but for rounding.
TOLERANCE = 1e-9


def same_domains(a: Cuboids, b: Cuboids) -> bool:
    return a.axes.tolist() == b.axes.tolist() and a.domains.tolist() == b.domains.tolist()


def shared_axes(a: Cuboids, b: Cuboids) -> Ints:
    """The axes of the domains that both have. Domains that overlap in part are refused."""
    own, other = (
        {frozenset(side.axes[side.domains == d].tolist()) for d in range(len(side.domain_weights))}
        for side in (a, b)
    )
    shared = np.intersect1d(a.axes, b.axes)
    require(
        sum(map(len, own & other)) == len(shared),
        "The two concepts group their dimensions into different domains. Use project() to make them agree.",
    )
    return shared


def project(region: Cuboids, axes: Ints) -> Cuboids:
    """The region on those of its axes that are among ``axes``, with its weights normalised again."""
    kept = np.isin(region.axes, axes)
    require(kept.any(), "The concept has none of these dimensions.")
    domains = region.domains[kept]
    shadow = Cuboids.of(
        region.axes[kept],
        region.lows[:, kept],
        region.highs[:, kept],
        region.c,
        region.mu0,
        domains=domains,
        domain_weights=region.domain_weights[domains],
        weights=region.weights[kept],
    )
    return with_core(shadow, shadow.lows, shadow.highs)


def merged(a: Cuboids, b: Cuboids) -> Cuboids:
    """A result's domains, with the lesser c and the mean weights. Its core is still to come."""
    if same_domains(a, b):
        return a.replace(
            c=min(a.c, b.c),
            domain_weights=(a.domain_weights + b.domain_weights) / 2,
            weights=(a.weights + b.weights) / 2,
        )
    shared_axes(a, b)
    axes = np.union1d(a.axes, b.axes)
    sums, counts = np.zeros((3, len(axes))), np.zeros(len(axes))
    for side in (a, b):
        first_axes = side.axes[np.unique(side.domains, return_index=True)[1]]
        own = np.searchsorted(axes, side.axes)
        sums[:, own] += first_axes[side.domains], side.domain_weights[side.domains], side.weights
        counts[own] += 1
    domains, outer, inner = sums / counts
    return Cuboids.of(
        axes, counts, counts, min(a.c, b.c), domains=domains, domain_weights=outer, weights=inner
    )


def unify(a: Cuboids, b: Cuboids) -> Cuboids:
    """All the cuboids, stretched to a common point if they have none."""
    require(same_domains(a, b), "A union needs the same domains on both sides. Use project() first.")
    lows, highs = np.concatenate([a.lows, b.lows]), np.concatenate([a.highs, b.highs])
    return with_core(merged(a, b), lows, highs, max(a.mu0, b.mu0))


def cut(region: Cuboids, axis: int, at: float) -> tuple[Cuboids | None, Cuboids | None]:
    """The parts below and above a coordinate on one of the region's axes. An empty part is None."""
    along = region.axes == axis
    below, above = region.lows[:, along][:, 0] < at, region.highs[:, along][:, 0] > at
    below |= ~above  # A cuboid that lies flat on the cut.
    tops = np.where(along, np.minimum(region.highs, at), region.highs)
    bottoms = np.where(along, np.maximum(region.lows, at), region.lows)
    return (
        with_core(region, region.lows[below], tops[below]) if below.any() else None,
        with_core(region, bottoms[above], region.highs[above]) if above.any() else None,
    )


def with_core(region: Cuboids, lows: Floats, highs: Floats, mu0: float | None = None) -> Cuboids:
    """The region's c and weights around other cuboids, which are repaired into a star shape."""
    lows, highs = _repair(kernel_array(lows), kernel_array(highs), region.rates)
    return region.replace(lows=lows, highs=highs, mu0=region.mu0 if mu0 is None else mu0)


@exact_kernel
def _repair(lows: Floats, highs: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """Drop cuboids that lie in others. If the rest share no point, stretch each to their mean centre."""
    kept = _outermost(lows, highs, rates)
    lows, highs = lows[kept], highs[kept]
    apart = False
    for a in range(len(rates)):
        apart |= (lows[:, a].max() - highs[:, a].min()) * rates[a] > TOLERANCE
    for a in range(len(rates)):
        # Cuboids that miss each other by a rounding error are stretched by only that much.
        common = (lows[:, a].mean() + highs[:, a].mean()) / 2 if apart else lows[:, a].max()
        for k in range(len(lows)):
            lows[k, a], highs[k, a] = min(lows[k, a], common), max(highs[k, a], common)
    kept = _outermost(lows, highs, rates)
    return lows[kept], highs[kept]


@exact_kernel
def _outermost(lows: Floats, highs: Floats, rates: Floats) -> Bools:
    kept = np.ones(len(lows), np.bool_)
    for k in range(len(lows) - 1, -1, -1):
        for other in range(len(lows)):
            if other != k and kept[other] and lies_in(lows[k], highs[k], lows[other], highs[other], rates):
                kept[k] = False
                break
    return kept


@exact_kernel
def lies_in(low: Floats, high: Floats, outer_low: Floats, outer_high: Floats, rates: Floats) -> bool:
    for a in range(len(rates)):
        if max(outer_low[a] - low[a], high[a] - outer_high[a]) * rates[a] > TOLERANCE:
            return False
    return True
