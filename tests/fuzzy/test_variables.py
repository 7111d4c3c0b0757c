import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive.fuzzy import rebuilt, tenths
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import DiscreteSet, LinguisticVariable, Triangle

AGE = LinguisticVariable.from_knots("age", [20, 30, 50, 70], ["young", "middle aged", "old"])


def test_degrees_and_words():
    assert AGE([-np.inf, 25, 65]).tolist() == [[1, 0, 0], [0.5, 0.5, 0], [0, 0.25, 0.75]]
    assert AGE.best([10, 40, np.inf, np.nan]).tolist() == ["young", "middle aged", "old", None]
    assert AGE.best(90) == "old"
    assert rebuilt(AGE) == AGE


def test_phrases():
    assert AGE["not very young"](25) == 0.75
    assert AGE["more or less middle aged"](65) == 0.5
    five = LinguisticVariable.from_knots("x", range(5), ["very low", "low", "medium", "high", "very high"])
    assert five["very low"]([0, 1]).tolist() == [1, 0]


def test_quantiles_share_the_data_equally():
    values = np.append(np.arange(300.0) ** 2, [np.nan, np.inf])
    words = LinguisticVariable.from_quantiles("x", values).best(values[:300]).tolist()
    assert [words.count(word) for word in ("low", "medium", "high")] == approx([100] * 3, abs=3)


@given(
    st.lists(tenths, min_size=2).filter(lambda v: len(set(v)) > 1),
    st.integers(2, 5),
    st.sampled_from([0.2, 1]),
)
def test_quantiles_always_give_a_partition(values, n_words, overlap):
    assert LinguisticVariable.from_quantiles("x", values * 3, list("abcde"[:n_words]), overlap).is_partition()


def test_is_partition():
    tents = LinguisticVariable("x", {"a": Triangle(0, 1, 2), "b": Triangle(1, 2, 3)})
    assert tents.is_partition(1, 2) and not tents.is_partition()
    assert tents.best(9) is None
    assert LinguisticVariable(
        "x", {"a": DiscreteSet({1: 1, 2: 0.5}), "b": DiscreteSet({2: 0.5})}
    ).is_partition()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: AGE["very tall"], "no word for age called 'tall'"),
        (lambda: LinguisticVariable.from_knots("x", [1, 2]), "3 peaks or 4 ends"),
        (lambda: LinguisticVariable.from_knots("x", [1, 1, 2, 3]), "some width"),
        (lambda: LinguisticVariable.from_knots("x", [1, 2], ["a", "a"]), "different words"),
        (lambda: LinguisticVariable.from_quantiles("x", [1, 1, np.nan]), "two different values"),
        (lambda: LinguisticVariable("x", {"a": 1}), "must be fuzzy sets"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()
