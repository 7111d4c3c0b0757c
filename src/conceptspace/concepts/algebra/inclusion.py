"""How far one set lies in another, and how alike two are."""

import math

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts.algebra.cores import TOLERANCE, project, same_domains, shared_axes, unify
from conceptspace.concepts.algebra.intersection import intersect
from conceptspace.concepts.algebra.size import log_size
from conceptspace.errors import InputError
from conceptspace.regions.cuboids import Cuboids, domain_sums

_MOST_BRANCHES = 20_000


def subsethood(a: Cuboids, b: Cuboids) -> float:
    """size(a and b) / size(a) on the shared domains, both under b's c and weights."""
    if (pair := _on_shared_domains(a, b)) is None:
        return 0.0
    a, b = pair
    return _ratio(log_size(intersect(a, b), b), log_size(a, b))


def similarity(a: Cuboids, b: Cuboids) -> float:
    """Jaccard's index, size(a and b) / size(a or b), on the shared domains."""
    if (pair := _on_shared_domains(a, b)) is None:
        return 0.0
    return _ratio(log_size(intersect(*pair)), log_size(unify(*pair)))


def _ratio(log_part: float, log_whole: float) -> float:
    return math.exp(min(log_part - log_whole, 0.0))  # Repair can make the part larger than the whole.


def _on_shared_domains(a: Cuboids, b: Cuboids) -> tuple[Cuboids, Cuboids] | None:
    if same_domains(a, b):
        return a, b
    axes = np.intersect1d(a.axes, b.axes)
    return (project(a, axes), project(b, axes)) if len(axes) else None


def is_subset(a: Cuboids, b: Cuboids) -> bool:
    """Whether b decays no faster than a along any axis, and reaches a's mu0 at every corner of a."""
    if a.mu0 > b.mu0 or len(shared_axes(a, b)) < len(b.axes):
        return False
    own = np.searchsorted(a.axes, b.axes)
    if (b.rates > a.rates[own] * (1 + TOLERANCE)).any():
        return False
    return _reaches_corners(b, np.stack([a.lows[:, own], a.highs[:, own]], axis=1), math.log(b.mu0 / a.mu0))


def _reaches_corners(region: Cuboids, boxes: Floats, allowed: float) -> bool:
    """Whether no corner of the boxes (boxes, 2, axes) falls by more than ``allowed``.

    There are 2^axes corners, so a box is split into two faces only while bounds leave the answer open.
    """
    pending = list(boxes)
    for _ in range(_MOST_BRANCHES):
        if not pending:
            return True
        box = pending.pop()
        gaps = np.maximum(np.maximum(region.lows - box[:, None], box[:, None] - region.highs), 0)
        squares = np.sort((gaps * region.rates) ** 2, axis=0)
        nearest, farthest = np.sqrt(domain_sums(squares, region.domains)).sum(axis=2) <= allowed + TOLERANCE
        if not nearest.any():
            return False
        if not farthest.any():
            axis = (squares[1] - squares[0])[nearest].sum(axis=0).argmax()
            faces = [np.where(np.arange(box.shape[1]) == axis, end, box) for end in box[:, axis]]
            pending += faces[:: 1 if gaps[0, nearest, axis].sum() < gaps[1, nearest, axis].sum() else -1]
    raise InputError("These cuboids interlock in too many ways to test every corner. Use subsethood().")
