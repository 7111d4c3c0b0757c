import numpy as np
import pytest
from hypothesis import given
from naive import fuzzy as naive
from naive.fuzzy import numbers
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import (
    FUZZY_METRICS,
    FuzzyNumber,
    great_circle,
    max_hausdorff,
    mean_hausdorff,
    minkowski,
    supremum,
)

pytestmark = pytest.mark.filterwarnings("error")


def test_worked_example():
    query = FuzzyNumber.triangle(0.2, 0.3, 0.5)
    prototypes = FuzzyNumber.triangle([0.1, 0.6], [0.2, 0.8], [0.3, 0.9])
    assert mean_hausdorff(query, prototypes) == approx([0.15, 0.45], abs=1e-15)
    assert max_hausdorff(query, prototypes) == approx([0.2, 0.5], abs=1e-15)
    assert supremum(query, prototypes) == approx([1, 1])
    assert prototypes.centroid() == approx([0.2, 23 / 30], abs=1e-15)


def test_crisp_numbers_and_vertical_sides():
    assert [metric(2, [2, 5]).tolist() for metric in FUZZY_METRICS.values()] == [[0, 3], [0, 3], [0, 1]]
    assert supremum(FuzzyNumber.triangle(0, 1, 2), FuzzyNumber.triangle(1, 1, 2)) == approx(1)


@given(numbers(), numbers())
def test_against_a_grid(a, b):
    assert mean_hausdorff(a, b) == approx(np.trapezoid(naive.hausdorff(a, b), naive.LEVELS), abs=1e-6)
    assert max_hausdorff(a, b) == approx(naive.hausdorff(a, b).max())
    x = (np.arange(-50, 51)[:, None] / 10 + [-1e-7, 0, 1e-7]).ravel()
    assert supremum(a, b) == approx(np.abs(a(x) - b(x)).max(), abs=1e-5)


@pytest.mark.parametrize("metric", FUZZY_METRICS.values())
@given(numbers(), numbers(), numbers())
def test_laws(metric, a, b, c):
    assert metric(a, a) == 0
    assert metric(a, b) == metric(b, a)
    assert metric(a, b) > 0 or a == b
    assert metric(a, c) <= metric(a, b) + metric(b, c) + 1e-12


def test_minkowski():
    assert [minkowski([0, 0], [3, -4], p) for p in (1, 2, 3, 1000, np.inf)] == approx(
        [7, 5, 91 ** (1 / 3), 4, 4]
    )
    with pytest.raises(InputError, match="at least 1"):
        minkowski([0], [1], 0.5)
    with pytest.raises(InputError, match="same number of coordinates"):
        minkowski([0], [1, 2])


def test_great_circle():
    starts, stops = (
        [[0, 0], [179, 0], [10, 90], [0, 0], [0, 45]],
        [[180, 0], [-179, 0], [70, 90], [0, 1e-9], [90, 45]],
    )
    assert np.degrees(great_circle(starts, stops, radius=2)) == approx([360, 4, 0, 2e-9, 120], abs=1e-12)
    with pytest.raises(InputError, match="longitude, latitude"):
        great_circle([0, 120], [0, 0])
