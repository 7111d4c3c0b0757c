import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptspace.language.amounts import digits_apart, number, rounded, span
from conceptspace.language.grammar import listed, percent

finite = st.floats(-1e200, 1e200)


def read(text):
    return float(text.replace(",", ""))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (70.0, "70"),
        (0.43512, "0.435"),
        (2007, "2007"),
        (123456.7, "123,457"),
        (-0.0, "0"),
        (2.5e-7, "2.5e-7"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [("1", "1.2", "1.0–1.2"), ("-3", "5", "-3 to 5"), ("4", "4", "4"), ("7.05", "71", "7.05–71")],
)
def test_spans(low, high, text):
    assert span(low, high) == text


@given(finite, st.floats(1e-16, 1))
def test_a_value_just_beyond_an_end_is_written_beyond_it(end, step):
    value = max(end + abs(end) * step, float(np.nextafter(end, np.inf)))
    digits = digits_apart(value, end)
    assert read(number(value, digits)) > read(number(end, digits))


@given(finite)
def test_rounding_in_bulk_keeps_three_digits(value):
    assert read(number(rounded(np.array([value]), np.array(3))[0])) == pytest.approx(value, rel=0.0051)


def test_lists_and_shares():
    assert [listed(words) for words in ([], ["a", ""], "ab", "abc")] == ["", "a", "a and b", "a, b and c"]
    assert list(map(percent, [0, 0.001, 0.5, 0.999, 1])) == ["0%", "under 1%", "50%", "over 99%", "100%"]
