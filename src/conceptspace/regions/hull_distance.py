"""Distance to the convex hull of some vertices, in any number of axes and however flat the hull is.

The nearest point is found by Wolfe's method. It keeps a small simplex of vertices, adds the vertex that
reaches farthest towards the case, and drops those that no longer hold up the nearest point.
"""

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints

#: A point this close to a hull is inside it. Coordinates have single precision.
INSIDE = 1e-6
_MAX_STEPS = 64


@kernel
def distances_to_hulls(points: Floats, stretches: Floats, vertices: Floats, starts: Ints) -> Floats:
    """(rows, hulls). Each hull's stretched vertices (axes, vertices) lie flat, from its start to the next."""
    n_rows, n_axes = points.shape
    out, stretched = np.empty((n_rows, len(stretches))), np.empty((n_rows, n_axes))
    for hull in range(len(stretches)):
        for row in range(n_rows):
            for a in range(n_axes):
                stretched[row, a] = points[row, a] * stretches[hull, a]
        gaps = gaps_to_hull(stretched, vertices[starts[hull] : starts[hull + 1]].reshape(n_axes, -1))
        for row in range(n_rows):
            square = 0.0
            for a in range(n_axes):
                square += gaps[row, a] ** 2
            out[row, hull] = np.sqrt(square)
    return out


@kernel
def gaps_to_hull(points: Floats, vertices: Floats) -> Floats:
    """The shortest way (rows, axes) from each point to the hull of vertices (axes, vertices)."""
    n_axes, n_vertices = vertices.shape
    out = np.zeros(points.shape)
    if n_axes == 1:
        low, high = vertices.min(), vertices.max()
        for row in range(len(points)):
            way = min(max(points[row, 0], low), high) - points[row, 0]
            out[row, 0] = way if abs(way) > INSIDE else 0.0
        return out
    # The simplex's corners relative to the case, and their shares in its nearest point, `gap`.
    corners, basis = np.empty((n_axes + 1, n_axes)), np.empty((n_axes, n_axes))
    shares, wanted, gap = np.empty(n_axes + 1), np.empty(n_axes + 1), np.empty(n_axes)
    factors, reaches = np.empty((n_axes, n_axes)), np.empty(n_vertices)
    centre = vertices.sum(axis=1) / n_vertices
    for row in range(len(points)):
        size, square = 0, np.inf
        for a in range(n_axes):
            gap[a] = centre[a] - points[row, a]
        for _ in range(_MAX_STEPS):
            best = _support(vertices, gap, reaches)
            reach = 0.0
            for a in range(n_axes):
                corners[size, a] = vertices[a, best] - points[row, a]
                reach += corners[size, a] * gap[a]
            if size and reach >= square * (1 - 1e-9):
                break
            shares[size] = 0.0
            size = _settle(corners, size + 1, shares, wanted, basis, factors)
            before, square = square, 0.0
            for a in range(n_axes):
                total = 0.0
                for i in range(size):
                    total += shares[i] * corners[i, a]
                gap[a] = total
                square += total * total
            if size > n_axes or square <= INSIDE**2 or square >= before:
                break
        if square > INSIDE**2:
            for a in range(n_axes):
                out[row, a] = gap[a]
    return out


@kernel
def _support(vertices: Floats, direction: Floats, reaches: Floats) -> int:
    """The vertex that lies least far along ``direction``."""
    for j in range(len(reaches)):
        reaches[j] = vertices[0, j] * direction[0]
    for a in range(1, len(direction)):
        along = direction[a]
        for j in range(len(reaches)):
            reaches[j] += vertices[a, j] * along
    best, least = 0, reaches[0]
    for j in range(1, len(reaches)):
        best = j if reaches[j] < least else best
        least = reaches[j] if reaches[j] < least else least
    return best


@kernel
def _settle(
    corners: Floats, size: int, shares: Floats, wanted: Floats, basis: Floats, factors: Floats
) -> int:
    """Move ``shares`` to the simplex's point nearest the origin. Return how many corners still hold it up."""
    n_axes = corners.shape[1]
    while size > 1:
        # The nearest point of the corners' whole plane, by Gram-Schmidt on the edges from the first corner.
        for i in range(size - 1):
            for a in range(n_axes):
                basis[i, a] = corners[i + 1, a] - corners[0, a]
            for j in range(i):
                overlap = 0.0
                for a in range(n_axes):
                    overlap += basis[i, a] * basis[j, a]
                factors[j, i] = overlap * factors[j, j]
                for a in range(n_axes):
                    basis[i, a] -= factors[j, i] * basis[j, a]
            length, along = 1e-300, 0.0
            for a in range(n_axes):
                length += basis[i, a] * basis[i, a]
                along -= basis[i, a] * corners[0, a]
            factors[i, i] = 1 / length
            wanted[i + 1] = along * factors[i, i]
        wanted[0] = 1.0
        for i in range(size - 2, -1, -1):
            for j in range(i + 1, size - 1):
                wanted[i + 1] -= factors[i, j] * wanted[j + 1]
            wanted[0] -= wanted[i + 1]
        # Go towards it until a share reaches zero, and drop that corner.
        step, leaving = 1.0, -1
        for i in range(size):
            if wanted[i] < 0 and shares[i] <= step * (shares[i] - wanted[i]):
                step, leaving = shares[i] / (shares[i] - wanted[i]), i
        for i in range(size):
            shares[i] += step * (wanted[i] - shares[i])
        if leaving < 0:
            return size
        size -= 1
        shares[leaving] = shares[size]
        for a in range(n_axes):
            corners[leaving, a] = corners[size, a]
    shares[0] = 1.0
    return size


@kernel
def outermost(points: Floats, most: int) -> Ints:
    """The rows that span the hull of points (rows, axes), or the ``most`` that span the greater part of it.

    Each in turn is the point farthest from the hull of those before it.
    """
    rows = np.arange(len(points))
    squares = ((points - points.sum(axis=0) / len(points)) ** 2).sum(axis=1)
    chosen = np.empty(most, np.int64)
    count = 0
    while count < most and len(rows):
        chosen[count] = rows[squares.argmax()]
        count += 1
        vertices = np.ascontiguousarray(points[chosen[:count]].T)
        squares = (gaps_to_hull(points[rows], vertices) ** 2).sum(axis=1)
        rows, squares = rows[squares > 0], squares[squares > 0]
    return chosen[:count]
