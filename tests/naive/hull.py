"""Distance to a hull, by trying every simplex of its vertices."""

from itertools import combinations

import numpy as np


def hull_distance(point, vertices):
    least = np.inf
    for size in range(1, len(point) + 2):
        for first, *others in combinations(vertices, size):
            edges = (np.reshape(others, (-1, len(point))) - first).T
            shares = np.linalg.lstsq(edges, point - first)[0]
            if (shares >= -1e-12).all() and shares.sum() <= 1 + 1e-12:
                least = min(least, np.linalg.norm(first + edges @ shares - point))
    return least
