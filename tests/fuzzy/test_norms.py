import pickle

import numpy as np
import pytest
from hypothesis import given
from naive.fuzzy import degrees, rebuilt
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import T_CONORMS, T_NORMS, t_conorm, t_norm

NORMS = [*T_NORMS.values(), *T_CONORMS.values()]
each_norm = pytest.mark.parametrize("norm", NORMS, ids=repr)


def test_values():
    assert [norm(0.6, 0.7) for norm in NORMS] == approx([0.6, 0.42, 0.3, 0, 0.7, 0.88, 1, 1])


@each_norm
@given(degrees, degrees, degrees)
def test_laws(norm, a, b, c):
    assert 0 <= norm(a, b) == norm(b, a) <= 1
    assert norm(a, norm.identity) == a
    assert norm(norm(a, b), c) == approx(norm(a, norm(b, c)), abs=1e-15)
    assert norm(a, min(b, c)) <= norm(a, max(b, c)) + 1e-15


@given(degrees, degrees)
def test_order(a, b):
    chain = [norm(a, b) for norm in [*reversed(T_NORMS.values()), *T_CONORMS.values()]]
    assert (np.diff(chain) >= -1e-15).all()


@each_norm
def test_de_morgan(norm):
    a, b = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 9))
    assert norm.dual(a, b) == approx(1 - norm(1 - a, 1 - b))


@each_norm
def test_blanks_stay_blank(norm):
    assert np.isnan([norm(np.nan, [0, 0.5, 1]), norm([0, 0.5, 1], np.nan)]).all()


@each_norm
@pytest.mark.parametrize("count", [0, 1, 2, 7])
def test_reduce(norm, count):
    table = np.abs(norm.identity - np.random.default_rng(0).random((3, count)) / 8)
    expected = np.full(3, norm.identity)
    for column in table.T:
        expected = norm(expected, column)
    assert norm.reduce(table) == approx(expected)


@pytest.mark.parametrize("norm", [norm for norm in NORMS if norm.slope], ids=repr)
def test_partials(norm):
    a, b = np.array([0.2, 0.9, 0.5, np.nan]), np.array([0.4, 0.7, 0.5, 0.5])
    by_a, by_b = norm.partials(a, b)
    assert by_a == approx((norm(a + 1e-6, b) - norm(a - 1e-6, b)) / 2e-6, nan_ok=True)
    assert by_b == approx((norm(a, b + 1e-6) - norm(a, b - 1e-6)) / 2e-6, nan_ok=True)


@each_norm
def test_copies(norm):
    assert rebuilt(norm) == norm == pickle.loads(pickle.dumps(norm))


def test_errors():
    with pytest.raises(InputError, match="Choose from 'minimum'"):
        t_norm("min")
    with pytest.raises(InputError, match="no t-conorm"):
        t_conorm(t_norm("product"))
    with pytest.raises(InputError, match="not continuous"):
        t_norm("drastic").partials(0.5, 0.5)
