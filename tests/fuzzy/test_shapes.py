import pickle
import subprocess
import sys

import numpy as np
import pytest
from naive.fuzzy import rebuilt
from numpy import exp, inf, nan
from pytest import approx

from conceptspace import fuzzy as f
from conceptspace.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

VALUES = {
    f.Triangle(1, 2, 4): {-inf: 0, 1: 0, 1.5: 0.5, 2: 1, 3.5: 0.25, inf: 0},
    f.Triangle(1, 1, 2): {0.999: 0, 1: 1, 1.5: 0.5},
    f.Triangle(1, 1, 1): {0.999: 0, 1: 1, 1.001: 0},
    f.Trapezoid(0, 1, 2, 2): {0.5: 0.5, 2: 1, 2.001: 0},
    f.Trapezoid(-inf, -inf, 20, 30): {-inf: 1, 20: 1, 25: 0.5, inf: 0},
    f.Gaussian(1, 2): {-inf: 0, 1: 1, 3: exp(-0.5), 1e300: 0, inf: 0},
    f.Bell(10, 1, 50): {-inf: 0, 50: 1, 60: 0.5, 30: 0.2, inf: 0},
    f.Sigmoid(2, 1): {-inf: 0, -1e6: 0, 1: 0.5, 2: 1 / (1 + exp(-2)), inf: 1},
    f.SigmoidDifference(1, -1, 1, 1): {-inf: 0, 0: np.tanh(0.5), inf: 0},
    f.SigmoidProduct(1, 0, -1, 0): {-inf: 0, 0: 0.25, inf: 0},
    f.LeftRight(65, 60, 10): {-inf: 0, 5: 0, 29: 0.8, 65: 1, 75: exp(-1), inf: 0},
    f.Singleton(2, 0.5): {-inf: 0, 2: 0.5, 2.001: 0, inf: 0},
    f.PiecewiseLinear([0, 1, 1, 2], [0.2, 1, 0.5, 0.1]): {-inf: 0.2, 0.5: 0.6, 1: 1, 1.5: 0.3, inf: 0.1},
    f.PiecewiseLinear([0, 0], [0, 1]): {-1: 0, 0: 1, 1: 1},
    f.Interval(0, inf): {-inf: 0, 0: 1, inf: 1},
    f.Constant(0.3): {-inf: 0.3, inf: 0.3},
    (~f.Triangle(0, 1, 2).hedge("very")).clip(0.8): {-inf: 0.8, 0.5: 0.75, 1: 0},
}


@pytest.mark.parametrize(("shape", "table"), VALUES.items(), ids=repr)
def test_values_and_copies(shape, table):
    assert shape([*table, nan]) == approx([*table.values(), nan], nan_ok=True)
    assert shape(np.zeros((2, 0, 3))).shape == (2, 0, 3)
    assert isinstance(shape(1), float)
    assert rebuilt(shape) == shape == pickle.loads(pickle.dumps(shape))


def test_own_side():
    shape = f.LeftRight(0, 1, 2, "linear", lambda t: np.maximum(0, 1 - t**2))
    assert shape([-0.5, 1]) == approx([0.5, 0.75])
    assert shape.support() == [(-1, 2)]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: f.Triangle(2, 1, 3), "a <= b <= c"),
        (lambda: f.Triangle(0, nan, 3), "a <= b <= c"),
        (lambda: f.Trapezoid(-inf, 0, 1, 2), "shoulder"),
        (lambda: f.Gaussian(0, 0), "greater than 0"),
        (lambda: f.Gaussian(inf, 1), "finite"),
        (lambda: f.Bell(1, -1, 0), "greater than 0"),
        (lambda: f.SigmoidProduct(0, 1, 1, 2), "cannot be 0"),
        (lambda: f.LeftRight(0, 1, 1, "round"), "no side"),
        (lambda: f.LeftRight(0, 1, 1, np.tanh), "be 1 at 0"),
        (lambda: f.PiecewiseLinear([1, 0], [0, 1]), "rising"),
        (lambda: f.PiecewiseLinear([0, 1], [0, 2]), "between 0 and 1"),
        (lambda: f.Interval(1, 0), "low <= high"),
        (lambda: f.Singleton(0)("tall"), "numeric"),
    ],
)
def test_errors(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_import_is_light():
    heavy = "{'numba', 'scipy', 'sklearn', 'pandas', 'polars'}"
    code = f"import sys, conceptspace.fuzzy; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
