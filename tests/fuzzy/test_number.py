import operator
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from naive import fuzzy as naive
from naive.fuzzy import numbers, tenths
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber

pytestmark = pytest.mark.filterwarnings("error")

triangle = FuzzyNumber.triangle
A, B = triangle(1, 2, 3), triangle(2, 3, 4)


def test_product_of_triangles():
    product = A * B
    assert (product.support(), product.core(), product.cut(0.5)) == ((2, 12), (6, 6), (3.75, 8.75))
    assert round(product(5.0), 4) == 0.7913
    assert product(5.0) == approx((21**0.5 - 3) / 2, abs=1e-5)


def test_quotient_near_zero_keeps_its_accuracy():
    x = np.array([0.6, 1.5, 30, 900])
    divisor = triangle(0.001, 1, 2)
    assert (1 / divisor)(x) == approx(divisor(1 / x), abs=2e-5)


def test_linear_operations_are_exact():
    assert triangle(3, 5, 7) == A + B
    assert triangle(-3, -1, 1) == A - B
    assert -2 * A == A / -0.5 == triangle(-6, -4, -2)
    assert len((A * 0.3).levels) == 2
    assert np.array([1, -1]) * A == FuzzyNumber.stack([A, -A])
    assert triangle(-2, -1, 0) == 1 - A
    assert sum([A, B]) == FuzzyNumber.stack([A, B]).sum()


@given(numbers(), numbers())
def test_arithmetic_follows_the_extension_principle(a, b):
    cases = [(operator.add, b), (operator.sub, b), (operator.mul, b), (operator.truediv, b - 6)]
    for level in (0, 0.37, 1):
        for operation, other in cases:
            assert operation(a, other).cut(level) == approx(
                naive.extended(operation, a, other, level), abs=2e-3
            )
        assert a.minimum(b).cut(level) == approx(naive.extended(np.minimum, a, b, level), abs=1e-3)


@given(numbers(), tenths)
def test_degree_and_centroid_against_a_grid(number, x):
    assert number(x) == approx(naive.degree(number, x), abs=1e-4)
    expected = number.core()[0] if number.is_crisp() else naive.centroid(number)
    assert number.centroid() == approx(expected, abs=1e-3)


def test_edge_values():
    assert A([-np.inf, 1, 2, np.inf, np.nan]) == approx([0, 0, 1, 0, np.nan], nan_ok=True)
    assert FuzzyNumber.crisp(2)([1.999, 2, np.nan]) == approx([0, 1, np.nan], nan_ok=True)
    assert (triangle(1, 2.5, 4).height(), triangle(1, 2.5, 4).centroid()) == (1, 2.5)
    assert triangle(0, 0, 3e300).centroid() == approx(1e300)


def test_batches():
    batch = triangle(0, [[1, 2, 3], [4, 5, 6]], 9)
    assert (batch.shape, batch.lower.shape, len(batch)) == ((2, 3), (2, 3, 2), 2)
    assert batch[1, 2] == batch[..., -1][1] == list(batch.reshape(-1))[5] == triangle(0, 6, 9)
    assert batch[batch.centroid() > 4.5].shape == (2,)
    assert batch(1) == approx(1 / np.arange(1, 7).reshape(2, 3))
    assert batch.resample(5).lower.shape == (2, 3, 5)
    assert batch[0].joint([[1, 1, 1], [1, 2, 3]]) == approx([1 / 3, 1])
    assert (batch[:0] * A).centroid().shape == (0, 3)
    assert FuzzyNumber.stack([A, A * B, 7], levels=33)[2] == FuzzyNumber.crisp(7)


def test_single_numbers_are_cells():
    cells = [A, A * B]
    assert np.array(cells).shape == (2,)
    assert np.array([[1.0, A], [2.0, B]], dtype=object).shape == (2, 2)
    table = pd.DataFrame({"x": [1, 2], "song": cells})
    assert table["song"][1] is cells[1]
    assert not table["song"].isna().any() and table["song"].nunique() == 2
    assert "about 2 (1 to 3)" in str(table)
    assert pd.DataFrame([[1, A], [2, B]]).shape == (2, 2)
    batch = FuzzyNumber.of(table["song"])
    assert batch == FuzzyNumber.stack(cells) == FuzzyNumber.of(batch.to_cells())


@given(numbers())
def test_copies(number):
    for original in (number, FuzzyNumber.stack([number, number + 1])):
        copy = pickle.loads(pickle.dumps(original))
        assert naive.rebuilt(original) == copy == original
        assert hash(copy) == hash(original) and not copy.lower.flags.writeable


@pytest.mark.parametrize(
    ("envelope", "expected"),
    [("peaks", [0, 0.5, 0.75, 1, 0.8, 0.6, 0.1]), ("majorant", [0, 0.5, 0.5, 1, 0.6, 0.6, 0.1])],
)
def test_envelopes(envelope, expected):
    number = FuzzyNumber.from_curve(range(7), np.array([0, 0.5, 0.2, 1, 0.3, 0.6, 0.1]) * 8, envelope)
    x = np.linspace(-1, 7, 33)
    assert number(x) == approx(np.interp(x, range(7), expected, left=0, right=0))
    assert FuzzyNumber.from_curve(range(7), [0, 0, 1, 0, 1, 0, 0], envelope) == FuzzyNumber.trapezoid(
        1, 2, 4, 5
    )
    assert FuzzyNumber.from_curve([3], [2], envelope) == FuzzyNumber.crisp(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FuzzyNumber([0, -1], [3, 2]), "not nested"),
        (lambda: FuzzyNumber([0, 2], [3, 1]), "lower end above"),
        (lambda: FuzzyNumber([0, 1], [3, 2], [0, 0.5]), "from 0 to 1"),
        (lambda: FuzzyNumber([0, 1], [3, 2], [0, 0.5, 1]), "3 levels for 2 cuts"),
        (lambda: FuzzyNumber([0, 1], [3]), "one shape"),
        (lambda: triangle(2, 1, 3), "in order"),
        (lambda: triangle(0, np.nan, 3), "finite"),
        (lambda: A / triangle(-1, 1, 2), "includes zero"),
        (lambda: A / 0, "includes zero"),
        (lambda: A * 1e308, "finite"),
        (lambda: A + "two", "numeric"),
        (lambda: A.cut(1.5), "between 0 and 1"),
        (lambda: triangle(0, [1, 2], 3) + np.ones(3), "do not match"),
        (lambda: FuzzyNumber.stack([]), "one or more"),
        (lambda: FuzzyNumber.from_curve([0, 1], [0, 0]), "above 0"),
        (lambda: FuzzyNumber.from_curve([1, 0], [0, 1]), "rising"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()
