"""The values that Bechberger publishes for ConceptualSpaces 1.2 to 1.3.2."""

import numpy as np
import pytest
from naive import algebra as naive
from naive.algebra_cases import FRUIT
from pytest import approx

from conceptspace.concepts import write_concept, write_space

pear, orange, lemon, granny, apple, banana = FRUIT
red = write_concept("red", FRUIT.space, {"hue": (0.9, 1)}, c=40)
not_sweet = write_concept("not sweet", FRUIT.space, {"sweet": (0, 0.2)}, c=14)


def core(concept):
    return np.stack([concept.cuboids.lows, concept.cuboids.highs], axis=1)


def test_membership():
    assert pear.membership([[0.6, 0.5, 0.4], [0.3, 0.2, 0.1]]) == approx([1, 1.243706023602872e-07], 1e-9)


def test_intersection_and_union():
    both, either = pear.intersect(apple), pear.unify(apple)
    assert core(both) == approx(np.array([[[0.5, 0.625, 0.35], [0.7, 0.625, 0.45]]]))
    assert core(either) == approx(np.array([[[0.5, 0.4, 0.35], [0.7125, 0.66875, 0.45625]], *core(apple)]))
    for concept, mu0 in ((both, 0.4723665527), (either, 1)):
        assert (concept.cuboids.mu0, concept.cuboids.c) == approx((mu0, 20), abs=1e-9)
        assert concept.cuboids.domain_weights == approx([0.5, 1.375, 1.125])


def test_projection_and_cut():
    colour = pear.project("colour")
    assert (core(colour).tolist(), colour.cuboids.rates.tolist()) == ([[[0.5], [0.7]]], [24])
    below, above = pear.cut("round", 0.5)
    assert core(below).tolist() == [[[0.5, 0.4, 0.35], [0.7, 0.5, 0.45]]]
    assert core(above).tolist() == [[[0.5, 0.5, 0.35], [0.7, 0.6, 0.45]]]
    assert [part is None for at in (0.4, 0.6) for part in pear.cut("round", at)] == [True, False, False, True]


def test_sizes():
    sizes = [0.016296296, 0.004629630, 0.005, 0.001764, 0.0455, 0.068962963]
    assert [concept.size() for concept in FRUIT] == approx(sizes, abs=1e-9)


@pytest.mark.parametrize(
    ("part", "whole", "degree"),
    [
        (granny, apple, 1),
        (apple, granny, 0.0763504155),
        (apple, pear, 0.0504346720),
        (pear, apple, 0.1180916382),
        (apple, red, 0.2727272727),
        (lemon, not_sweet, 1),
        (red, not_sweet, 0),
    ],
)
def test_subsethood(part, whole, degree):
    assert part.subsethood(whole) == approx(degree, abs=1e-9)
    assert part.is_subset(whole) == (degree == 1)


def test_similarity():
    assert [apple.similarity(pear), granny.similarity(apple)] == approx([0.0398322124, 0.1537267081], 1e-8)


@pytest.mark.parametrize(
    ("top", "bottom", "similarity"),
    [((0.4, 0.5, 0.6), (0.4, 0.4, 0.6), 0.488486914178), ((0.4, 0.3, 0.1), (0.8, 0.6, 0.7), 0.305151)],
)
def test_similarity_in_a_domain_of_two_dimensions(top, bottom, similarity):
    space = write_space({"one": ["x"], "two": ["y", "z"]})
    first = {name: (0, end) for name, end in zip("xyz", top, strict=True)}
    second = {name: (end, 1) for name, end in zip("xyz", bottom, strict=True)}
    a = write_concept("a", space, first, c=1, domain_weights={"one": 0.25, "two": 1.75})
    b = write_concept("b", space, second, c=2, dimension_weights={"y": 0.75, "z": 0.25})
    assert a.similarity(b) == approx(similarity, abs=5e-5)


def test_betweenness():
    assert apple.between(lemon, orange) == approx(0.87553, abs=2e-3)
    assert apple.between(lemon, orange, "infimum") == banana.between(granny, pear, "infimum") == 0
    assert granny.between(apple, banana) == 1
    assert red.between(lemon, orange) == 0


def test_betweenness_where_the_published_optimiser_is_off():
    """It gives 0.82472, 0.87891 and 0.43812. Linear programmes at every vertex give the figures below."""
    exact = naive.between_at(lemon.cuboids, granny.cuboids, orange.cuboids, 1.0)
    assert granny.between(lemon, orange, "infimum") == approx(exact) == approx(29 / 35)
    assert granny.between(lemon, orange) == approx(0.86005, abs=1e-4)
    assert banana.between(granny, pear) == approx(0.30981, abs=1e-4)
