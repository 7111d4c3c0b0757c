import numpy as np
import pytest
from naive.fuzzy import rebuilt
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import Complement, Hedge

AT_A_QUARTER = {
    Complement(): 0.75,
    Complement("sugeno", 2): 0.5,
    Complement("sugeno", -0.5): 6 / 7,
    Complement("yager", 0.5): 0.25,
    Complement("yager", 2): 15**0.5 / 4,
    Hedge("very"): 1 / 16,
    Hedge("extremely"): 1 / 64,
    Hedge("somewhat"): 0.5,
    Hedge("indeed"): 1 / 8,
    Hedge(1.5): 1 / 8,
}


@pytest.mark.parametrize(("modifier", "expected"), AT_A_QUARTER.items(), ids=repr)
def test_modifier(modifier, expected):
    a = np.array([0.1, 0.3, 0.6, 0.9, np.nan])
    assert modifier(0.25) == approx(expected)
    assert modifier.derivative(a) == approx((modifier(a + 1e-6) - modifier(a - 1e-6)) / 2e-6, nan_ok=True)
    assert rebuilt(modifier) == modifier
    if isinstance(modifier, Complement):
        assert modifier([0, 1]).tolist() == [1, 0]
        assert modifier(modifier(a)) == approx(a, nan_ok=True)
    else:
        assert modifier([0, 1]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Complement("sugeno", -1), "greater than -1"),
        (lambda: Complement("yager"), "takes a parameter"),
        (lambda: Complement("standard", 1), "takes no parameter"),
        (lambda: Hedge("rather"), "no hedge"),
        (lambda: Hedge(0), "greater than 0"),
    ],
)
def test_errors(build, message):
    with pytest.raises(InputError, match=message):
        build()
