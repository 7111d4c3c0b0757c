"""Slow, obvious twins of the algebra of cuboids, straight from the definitions."""

import itertools
import math

import numpy as np
from scipy.optimize import linprog, minimize


def groups(region):
    return [np.flatnonzero(region.domains == d) for d in range(len(region.domain_weights))]


def distance(region, x, y):
    return sum(
        weight * np.sqrt((x - y)[..., own] ** 2 @ region.weights[own])
        for weight, own in zip(region.domain_weights, groups(region), strict=True)
    )


def degree(region, x):
    boxes = zip(region.lows, region.highs, strict=True)
    nearest = np.min([distance(region, x, np.clip(x, low, high)) for low, high in boxes], axis=0)
    return region.mu0 * np.exp(-region.c * nearest)


def subsets(items):
    return [list(chosen) for k in range(len(items) + 1) for chosen in itertools.combinations(items, k)]


def size(region):
    total = 0.0
    for boxes in subsets(range(len(region.lows)))[1:]:
        sides, product = region.highs[boxes].min(axis=0) - region.lows[boxes].max(axis=0), region.mu0
        for weight, own in zip(region.domain_weights, groups(region), strict=True):
            product *= sum(
                math.factorial(len(outside))
                * math.pi ** (len(outside) / 2)
                / math.gamma(len(outside) / 2 + 1)
                * math.prod(
                    1 / (region.c * weight * math.sqrt(region.weights[i])) if i in outside else sides[i]
                    for i in own
                )
                for outside in subsets(own)
            )
        total += product * (-1) ** (len(boxes) + 1)
    return total


def height_of_intersection(a, b):
    """For single cuboids, by a general optimiser."""
    start = np.append((a.lows[0] + a.highs[0] + b.lows[0] + b.highs[0]) / 4, 50)
    limits = [
        {"type": "ineq", "fun": lambda v, r=r: v[-1] + np.log(degree(r, v[:-1]) + 1e-300)} for r in (a, b)
    ]
    x = minimize(lambda v: v[-1], start, constraints=limits, options={"ftol": 1e-12, "maxiter": 300}).x[:-1]
    return min(degree(a, x), degree(b, x))


def corners(low, high):
    return np.array(list(itertools.product(*zip(low, high, strict=True))))


def cut_vertices(region, level, extreme_only=False):
    """Where domains have one axis each: every corner, pushed out along one axis to the cut's edge."""
    reach, n = np.log(region.mu0 / level) / region.rates, len(region.axes)
    signs = [-np.ones(n), np.ones(n)] if extreme_only else corners(-np.ones(n), np.ones(n))
    return np.unique(
        [
            np.where(sign < 0, low, high) + sign * reach * along
            for low, high in zip(region.lows, region.highs, strict=True)
            for sign in signs
            for along in np.eye(n)
        ],
        axis=0,
    )


def most_between(first, metric, second, y, level):
    """max d(x, z) / (d(x, y) + d(y, z)) over two cuts, exactly, for single cuboids and one axis per domain.

    For each sign of x - z it is a linear-fractional programme. The variables are t times x - y, z - y, their
    absolute values, and their gaps from the cuboids; and lastly t, which is 1 over the detour.
    """
    if max(degree(first, y), degree(second, y)) >= level:
        return 1.0
    n, w = len(y), metric.rates
    part, t = np.eye(6 * n + 1)[:-1].reshape(6, n, -1), np.eye(6 * n + 1)[-1]
    rows = []
    for region, point, absolute, gap in ((first, *part[0::2]), (second, *part[1::2])):
        rows += [point - absolute, -point - absolute, -gap, -t]
        rows += [
            np.outer(region.lows[0] - y, t) - point - gap,
            point - np.outer(region.highs[0] - y, t) - gap,
        ]
        rows += [region.rates @ gap - np.log(region.mu0 / level) * t]
    rows, detour = np.vstack(rows), [w @ (part[2] + part[3])]
    return max(
        -linprog((w * sign) @ (part[0] - part[1]), rows, np.zeros(len(rows)), detour, [1], (None, None)).fun
        for sign in corners(-np.ones(n), np.ones(n))
    )


def between_at(first, middle, second, level, extreme_only=False):
    return min(
        most_between(first, middle, second, y, level) for y in cut_vertices(middle, level, extreme_only)
    )
