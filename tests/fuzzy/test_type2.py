import pytest
from naive.fuzzy import rebuilt
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber, Triangle, Type2Set

HIGH, LOW, ZERO = FuzzyNumber.triangle(0.5, 0.75, 1), FuzzyNumber.interval(0.125, 0.25), FuzzyNumber.crisp(0)
RED = Type2Set([[0, 0], [0, 1], [1, 1]], [HIGH, LOW, 0])


def test_degrees_and_base():
    assert RED([0, 1]) == LOW
    assert list(RED([[5, 5], [-0.0, 0]])) == [ZERO, HIGH]
    assert RED.base().tolist() == [[0, 0], [0, 1]]
    assert RED.integral() == HIGH + LOW
    assert rebuilt(RED) == RED


def test_logic():
    other = Type2Set([[0, 1], [2, 2]], [HIGH, 1])
    assert list((RED | other).values) == [HIGH, HIGH, ZERO, FuzzyNumber.crisp(1)]
    assert list((RED & other).values) == [ZERO, LOW, ZERO, ZERO]
    assert (~RED)([0, 0]) == FuzzyNumber.triangle(0, 0.25, 0.5)


def test_sampled_regions():
    assert Type2Set.sample(lambda x: HIGH, [0, 0], [2, 3], cells=4).integral().support() == approx((3, 6))
    type1 = Type2Set.sample(Triangle(0, 1, 2), 0, 2, cells=4)
    assert type1.integral() == FuzzyNumber.crisp(1)
    assert type1([0.25, 0.75]).centroid() == approx([0.25, 0.75])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Type2Set([0, 0], [HIGH, LOW]), "all be different"),
        (lambda: Type2Set([0], [HIGH + 1]), "between 0 and 1"),
        (lambda: Type2Set([0], [HIGH], masses=0), "positive"),
        (lambda: Type2Set([], []), "one or more"),
        (lambda: RED([1, 2, 3]), "has 2 axes"),
        (lambda: RED | Type2Set([[0, 0]], [1], masses=2), "different masses"),
        (lambda: Type2Set.sample(lambda x: 1, [0] * 9, [1] * 9, 100), "at most"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_sampled_region_keeps_its_cells():
    region = Type2Set.sample(lambda x: x[:, 0], [0, 0], [1, 2], 4)
    assert (~region | region).cell.tolist() == [0.25, 0.5]
    assert rebuilt(region) == region != Type2Set(region.positions, region.values, region.masses)
    with pytest.raises(InputError, match="different sizes"):
        region | Type2Set([[9, 9]], [1])
    with pytest.raises(InputError, match="below 0"):
        Type2Set([1], [1], cell=-1)
