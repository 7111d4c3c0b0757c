import numpy as np
import pytest
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber, integrate, weighted_sum

triangle = FuzzyNumber.triangle


def test_weighted_sum():
    assert weighted_sum([triangle(0, 1, 2), triangle(1, 2, 4)], [2, 0.5]) == triangle(0.5, 3, 6)


def test_interval_and_box():
    result = integrate(lambda x: triangle(x**2, x, np.exp(x)), 0, 1)
    assert [*result.support(), *result.core()] == approx([1 / 3, np.e - 1, 0.5, 0.5], abs=1e-12)
    assert integrate(lambda x: triangle(1, 2, 3) * x.prod(axis=1), [0, 0], [1, 2]).support() == approx((1, 3))
    assert integrate(lambda x: triangle(1, 2, 3), 0, 2).support() == approx((2, 6))


def test_a_change_of_sign_swaps_the_ends():
    assert integrate(lambda x: triangle(1, 2, 3) * x, -1, 2).support() == approx((0.5, 5.5))


def test_errors():
    with pytest.raises(InputError, match="not negative"):
        weighted_sum([1, 2], [1, -1])
    with pytest.raises(InputError, match="low < high"):
        integrate(np.sin, 1, 0)
    with pytest.raises(InputError, match="up to 4 axes"):
        integrate(np.sin, [0] * 5, [1] * 5)
