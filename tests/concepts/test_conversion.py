import numpy as np
import polars as pl
import pytest
from naive.algebra_cases import FRUIT, example
from pytest import approx
from scipy.optimize import approx_fprime

import conceptspace as cs
from conceptspace.concepts.fitting import Problem
from conceptspace.model.relations import Relations


@pytest.fixture(scope="module")
def learnt(leaves):
    table = pl.DataFrame(leaves[0])
    return cs.ConceptClassifier(random_state=0).fit(table, leaves[1]).model_, table


def test_the_error_names_the_conversion(learnt):
    with pytest.raises(cs.InputError, match=r"'oak' is not .* concept\.to_cuboids\(\)"):
        learnt[0]["oak"].size()


@pytest.mark.parametrize("with_rows", [True, False])
def test_a_learnt_concept_converts_and_reports_its_fit(learnt, with_rows):
    model, table = learnt
    fit = model["oak"].to_cuboids(table if with_rows else None, among=model)
    pair = np.array([model["oak"].membership(table), fit.concept.membership(table)])
    agreement = pair.min(axis=0).sum() / pair.max(axis=0).sum()
    assert agreement > 0.7 and fit.agreement == approx(agreement, abs=0.25)
    assert not fit.exact and fit.on_rows == with_rows and 0 < fit.mean_error < fit.largest_error
    assert fit.concept.size() > 0 and fit.concept.similarity(fit.concept) == approx(1)


def test_cuboids_that_share_a_point_enter_exactly():
    apple = FRUIT["apple"].cuboids
    parts = tuple(apple.replace(lows=apple.lows[[k]], highs=apple.highs[[k]]) for k in range(3))
    concept = cs.Concept("apple", parts, space=FRUIT.space)
    assert concept.to_cuboids().exact and concept.size() == approx(0.0455)


def test_separate_cuboids_need_rows():
    two = cs.Concept("two", (FRUIT["pear"].cuboids, FRUIT["apple"].cuboids), space=FRUIT.space)
    with pytest.raises(cs.InputError, match="a table"):
        two.to_cuboids()
    with pytest.raises(cs.InputError, match="No point near"):
        two.to_cuboids(np.full((9, 3), 50.0))
    assert two.to_cuboids(np.random.default_rng(0).uniform(0.3, 1, (2000, 3))).agreement > 0.7


def test_the_gradient_of_the_fit():
    rng, bound = np.random.default_rng(0), np.full(4, 0.8)
    domains, partners = np.array([0, 0, 1, 0]), np.array([1, 0, 2, 3])
    problem = Problem(rng.normal(size=(80, 4)), rng.random(80), domains, partners, -bound, bound)
    parameters = rng.uniform(0.05, 0.6, 24)
    numerical = approx_fprime(parameters, lambda at: problem.squared_error(at)[0])
    assert problem.squared_error(parameters)[1] == approx(numerical, abs=1e-4)


def test_each_english_colour_lies_between_its_neighbours(data):
    colours = example("colour_names")
    circle = colours["BASIC_NAMES"]
    relations = Relations(*colours["learn_colours"](data / "colour" / "hue_name_counts.csv"))
    neighbours = {name: {circle[k - 1], circle[(k + 1) % 7]} for k, name in enumerate(circle)}
    assert {found.middle: {found.first, found.second} for found in relations.between} == neighbours
