"""The ranking and the bicliques."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score as information

from conceptspace.learn.domains.bicliques import find_bicliques, members_of
from conceptspace.learn.domains.ranking import rank_dimensions


@pytest.mark.parametrize("criterion", ["jmi", "mifs"])
def test_ranking_follows_the_formulas(make_training, criterion):
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 3, 300)
    codes = [np.where(rng.random(300) < p, labels, rng.integers(0, 4, 300)) for p in rng.random(6) * 0.7]
    training = make_training({f"c{at}": np.array(list("abcd"))[c] for at, c in enumerate(codes)}, labels)
    ranking, relevance = rank_dimensions(training, criterion, 4, 0.7)

    def merit(column, target, chosen):
        if criterion == "jmi" and chosen:
            return sum(information(column * 4 + codes[s], target) for s in chosen)
        return information(column, target) - 0.7 * sum(information(column, codes[s]) for s in chosen)

    for k in range(3):
        target, chosen = labels == k, []
        for _ in range(4):
            merits = [-np.inf if f in chosen else merit(codes[f], target, chosen) for f in range(6)]
            chosen.append(np.argmax(merits))
        assert ranking[k].tolist() == chosen
        expected = [information(column, target) / information(target, target) for column in codes]
        assert relevance[k] == pytest.approx(expected, abs=1e-3)


def test_jmi_prefers_a_partner_to_a_copy(make_training):
    rng = np.random.default_rng(0)
    a, b = rng.random(800) < 0.5, rng.random(800) < 0.3
    training = make_training({"a": a, "copy": a, "noise": rng.random(800), "b": b}, a ^ b)
    assert rank_dimensions(training, "jmi", 2, 0.5)[0].tolist() == [[0, 3], [0, 3]]


GRAPH = np.array([[0.9, 0.8, 0, 0, 0.1], [0.7, 0.6, 0, 0.2, 0], [0, 0, 0.5, 0.5, 0]])


def test_bicliques_are_disjoint_and_best_first():
    assert find_bicliques(GRAPH, 3, 9, until_covered=False) == [[0, 1], [2, 3], [4]]
    assert find_bicliques(GRAPH, 3, 9, until_covered=True) == [[0, 1], [2, 3]]
    assert find_bicliques(GRAPH, 1, 2, until_covered=False) == [[0], [1]]


def test_a_concept_in_no_biclique_joins_its_most_relevant_domain():
    assert members_of([[0, 1], [3, 4]], GRAPH, GRAPH).tolist() == [[True, True, False], [False, False, True]]


@pytest.mark.parametrize("seed", range(10))
def test_the_search_finds_the_best_pair(seed):
    rng = np.random.default_rng(seed)
    graph = rng.random((5, 7)) * (rng.random((5, 7)) < 0.6)

    def score(dimensions):
        edges = graph[:, list(dimensions)]
        return edges[edges.all(axis=1)].sum()

    best = max(map(score, [*combinations(range(7), 1), *combinations(range(7), 2)]))
    assert score(find_bicliques(graph, 2, 1, until_covered=False)[0]) == pytest.approx(best)
