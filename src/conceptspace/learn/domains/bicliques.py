"""Domains as bicliques: dimensions that are all linked to the same concepts."""

import numpy as np

from conceptspace._typing import Bools, Floats


def find_bicliques(graph: Floats, size: int, most: int, until_covered: bool) -> list[list[int]]:
    """The dimensions of up to ``most`` disjoint bicliques of up to ``size`` dimensions, the best first.

    ``graph`` is (concepts, dimensions), with 0 for no edge. A biclique scores the sum of its edges, and its
    dimensions then leave the graph. The search ends when no edge remains or, if ``until_covered``, when each
    concept is in a biclique.
    """
    linked = np.flatnonzero(graph.any(axis=0))
    graph, covered = graph[:, linked], np.zeros(len(graph), bool)
    found: list[list[int]] = []
    while graph.any() and len(found) < most and not (until_covered and covered.all()):
        grown = (_grow(graph, seed, size) for seed in np.flatnonzero(graph.any(axis=0)).tolist())
        _, dimensions = max(grown, key=lambda biclique: biclique[0])
        covered |= graph[:, dimensions].all(axis=1)
        graph[:, dimensions] = 0
        found.append(sorted(linked[dimensions].tolist()))
    return found


def members_of(domains: list[list[int]], graph: Floats, relevance: Floats) -> Bools:
    """Which concepts each domain characterises (domains, concepts).

    These are its biclique's. A concept that is in none joins the domain that is most relevant to it.
    """
    members = np.array([graph[:, dimensions].all(axis=1) for dimensions in domains])
    best = np.argmax([relevance[:, dimensions].sum(axis=1) for dimensions in domains], axis=0)
    left_out = np.flatnonzero(~members.any(axis=0))
    members[best[left_out], left_out] = True
    return members


def _grow(graph: Floats, seed: int, size: int) -> tuple[float, list[int]]:
    """From one dimension, add whichever raises the score most, while any does."""
    dimensions, score = [seed], float(graph[:, seed].sum())
    while len(dimensions) < size:
        linked = graph[graph[:, dimensions].all(axis=1)]
        scores = linked[:, dimensions].sum(axis=1) @ (linked > 0) + linked.sum(axis=0)
        scores[dimensions] = 0
        best = int(scores.argmax())
        if scores[best] <= score:
            break
        dimensions, score = [*dimensions, best], float(scores[best])
    return score, dimensions
