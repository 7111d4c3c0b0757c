import pytest
from hypothesis import given
from naive.fuzzy import numbers
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import RANKINGS, Adamo, FuzzyNumber, compare, possibility, preference, rank_scores

triangle = FuzzyNumber.triangle
WIDE, NARROW = triangle(0, 1, 8), triangle(1, 2, 3)


def test_rankings_can_disagree():
    assert rank_scores([WIDE, NARROW]) == approx([3, 2])
    assert rank_scores([WIDE, NARROW], "adamo") == approx([4.5, 2.5])
    assert [compare(WIDE, NARROW, way) for way in ("centroid", Adamo(1), "possibility")] == [1, -1, -1]


def test_relations():
    assert (possibility(WIDE, NARROW), possibility(NARROW, WIDE), possibility(0, NARROW)) == (7 / 8, 1, 0)
    assert (preference(NARROW, 0), preference(NARROW, 2), preference(2, 2)) == (1, 0.5, 0.5)
    assert preference(FuzzyNumber.interval(-1, 3), 0) == 0.75


@pytest.mark.parametrize("ranking", RANKINGS)
@given(numbers(), numbers())
def test_laws(ranking, a, b):
    assert compare(a, b, ranking) == -compare(b, a, ranking)
    assert compare(a, a, ranking) == 0
    assert rank_scores([[a + 20, a, a + 40]] * 2, ranking).argsort().tolist() == [[1, 0, 2]] * 2


@pytest.mark.parametrize("ranking", RANKINGS)
def test_rounding_does_not_break_a_tie(ranking):
    assert compare(triangle(0, 0.1, 0.2) + 0.2, triangle(0.2, 0.3, 0.4), ranking) == 0
    assert compare(0.1 + 0.2, 0.3, ranking) == 0


def test_errors():
    with pytest.raises(InputError, match="no ranking"):
        rank_scores([WIDE], "best")
    with pytest.raises(InputError, match="between 0 and 1"):
        Adamo(2)
