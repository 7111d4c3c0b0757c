import numpy as np
import pytest
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import DiscreteSet, FuzzyRelation, Gaussian, Sigmoid, Triangle, extend

pytestmark = pytest.mark.filterwarnings("error")

WARM = Triangle(10, 20, 30)
CITY = DiscreteSet({"SF": 0.9, "LA": 0.6})


def test_extension_ignores_other_variables():
    assert extend(WARM, "x")(x=[[15], [20]], y=[1, 2, 3]).tolist() == [[0.5] * 3, [1] * 3]
    assert extend(WARM, "x").project("x").cut(0.5) == [(15, 25)]


def test_projections_of_a_product():
    both = extend(WARM, "x").intersect(extend(CITY, "city"), "product") & extend(Sigmoid(1, 0), "z")
    assert both.project("city") == CITY
    assert both.project("x")([15, 20, 40, np.nan]) == approx([0.45, 0.9, 0, np.nan], nan_ok=True)
    assert both.project("x", "city")(x=15, city="LA") == approx(0.3)
    assert (~both)(x=20, city="SF", z=0) == 0.5


def test_projection_finds_a_slanted_ridge():
    ridge = FuzzyRelation(
        lambda x, y: np.exp(-(x**2) / 2 - (y - x / 3) ** 2), ranges={"x": (-9, 9), "y": (-5, 5)}
    )
    x = np.linspace(-4, 4, 9)
    shadow = ridge.project("x")
    assert shadow(x) == approx(Gaussian(0, 1)(x), abs=1e-12)
    assert shadow.bandwidth() == approx(Gaussian(0, 1).bandwidth())
    assert ridge(x=0, y=5.1) == 0


def test_discrete_relation():
    near = FuzzyRelation(lambda a, b: 1 / (1 + abs(a - b)), elements={"a": [0, 1], "b": [1, 4]})
    assert near.project("b") == DiscreteSet({1: 1, 4: 0.25})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: extend(WARM, "x")(y=1), "value for x"),
        (lambda: extend(WARM, "x").project("y"), "no variable"),
        (lambda: extend(WARM, "x") & extend(CITY, "x"), "discrete in one"),
        (lambda: extend(WARM, "x") & WARM, "extend"),
        (lambda: FuzzyRelation(lambda x: x, ranges={"x": (1, 0)}), "low < high"),
        (lambda: FuzzyRelation(lambda x: x, ranges={"x": (0, 5)})(x=3), "between 0 and 1"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()
