import numpy as np
import pandas as pd
import pytest
from naive.fuzzy import rebuilt
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import DEFUZZIFIERS, DiscreteSet

CITY = DiscreteSet({"SF": 0.9, "Boston": 0.8, "LA": 0.6})
CHILDREN = DiscreteSet(dict(enumerate([0.1, 0.3, 0.7, 1, 0.6, 0.2, 0.1])))


def test_degrees():
    assert CITY("LA") == 0.6
    assert CITY([["SF", "Rome"], [None, np.nan]]) == approx(np.array([[0.9, 0], [np.nan] * 2]), nan_ok=True)
    assert DiscreteSet({(1, 2): 0.5})((1, 2)) == 0.5
    assert rebuilt(CITY) == CITY


def test_properties():
    assert (CITY.height(), CITY.is_normal(), CITY.core()) == (0.9, False, [])
    assert (CITY.cut(0.8), CITY.cut(0.8, strong=True)) == (["SF", "Boston"], ["SF"])
    assert (CHILDREN.core(), CHILDREN.bandwidth()) == ([3], 2)
    assert CHILDREN.is_convex() and not (~CHILDREN).is_convex() and not CHILDREN.is_symmetric()
    hill = DiscreteSet({2: 1, 0: 0, 1: 0.5, 3: 0.5, 7: 0})
    assert hill.is_symmetric() and hill.is_closed() and hill.crossovers() == hill.support()[1:] == [1, 3]
    step = DiscreteSet({0: 1, 1: 0})
    assert step.is_open_left() and (~step).is_open_right() and not step.is_closed()


def test_logic():
    cheap = DiscreteSet({"LA": 0.7, "Reno": 1})
    assert (CITY & cheap).to_dict() == {"SF": 0, "Boston": 0, "LA": 0.6, "Reno": 0}
    assert CITY.union(cheap, "algebraic")("LA") == approx(0.88)
    assert CITY.hedge("very") <= CITY and not cheap <= CITY
    assert CITY.clip(0.7).scale(0.5).degrees == approx([0.35, 0.35, 0.3])


def test_defuzzify():
    assert [CHILDREN.defuzzify(name) for name in DEFUZZIFIERS] == approx([8.7 / 3, 3, 3, 3, 3])
    assert [CHILDREN.clip(0.6).defuzzify(name) for name in DEFUZZIFIERS[2:]] == [3, 2, 4]
    assert np.isnan([CHILDREN.clip(0).defuzzify(name) for name in DEFUZZIFIERS]).all()


def test_errors():
    with pytest.raises(InputError, match="universe of numbers"):
        CITY.centroid()
    with pytest.raises(InputError, match="between 0 and 1"):
        DiscreteSet({"a": 1.2})
    with pytest.raises(InputError, match="dictionary"):
        DiscreteSet([0.5])


def test_every_kind_of_blank_has_no_degree():
    degrees = DiscreteSet({"a": 0.5})([pd.NA, pd.NaT, None, np.nan, "a", "b", ("a", 1)])
    np.testing.assert_array_equal(degrees, [np.nan] * 4 + [0.5, 0, 0])
