"""Bechberger's operations on fuzzy star-shaped sets, in coordinates. ``Concept`` puts names to them."""

from conceptspace.concepts.algebra.betweenness import betweenness, distances, point_betweenness
from conceptspace.concepts.algebra.cores import cut, project, unify
from conceptspace.concepts.algebra.inclusion import is_subset, similarity, subsethood
from conceptspace.concepts.algebra.intersection import intersect
from conceptspace.concepts.algebra.size import log_size

__all__ = [
    "betweenness",
    "cut",
    "distances",
    "intersect",
    "is_subset",
    "log_size",
    "point_betweenness",
    "project",
    "similarity",
    "subsethood",
    "unify",
]
