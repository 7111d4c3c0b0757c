import random

import numpy as np
import pytest
from naive.logic import degree, random_formula

from conceptspace._record import Record
from conceptspace.errors import InputError
from conceptspace.logic import AGGREGATORS, IMPLICATIONS, Connectives, Logic, exists, for_all, parse
from conceptspace.logic.evaluation import evaluate
from conceptspace.logic.formula import Name

ATOMS = a, b, c = [Name(name) for name in "abc"]


def cases(count):
    rng, numbers = random.Random(1), np.random.default_rng(1)
    for _ in range(count):
        norm = rng.choice(["minimum", "product", "bounded"])
        logic = Logic(norm, rng.choice(IMPLICATIONS), *rng.sample(list(AGGREGATORS), 2))
        yield random_formula(rng, ATOMS, 3), {atom: numbers.uniform(0.05, 0.95, 4) for atom in ATOMS}, logic


def test_agrees_with_the_definitions():
    for formula, degrees, logic in cases(300):
        rows = [{atom.name: float(degrees[atom][i]) for atom in ATOMS} for i in range(4)]
        expected = [degree(formula, rows, row, logic) for row in rows]
        assert np.allclose(evaluate(formula, degrees, logic)[0], expected, atol=1e-6), (formula, logic)


def test_gradients_agree_with_differences():
    numbers = np.random.default_rng(2)
    for formula, degrees, logic in cases(300):
        step = {atom: 1e-7 * numbers.normal(size=4) for atom in ATOMS}
        up, down = (
            evaluate(formula, {atom: degrees[atom] + sign * step[atom] for atom in ATOMS}, logic, True)[0]
            for sign in (1, -1)
        )
        gradient = evaluate(formula, degrees, logic, True)[1](1.0)
        predicted = sum(slopes @ step[atom] for atom, slopes in gradient.items())
        assert predicted == pytest.approx((up - down) / 2, rel=1e-4, abs=1e-12), (formula, logic)


@pytest.mark.parametrize("aggregator", AGGREGATORS)
def test_quantifiers_over_no_rows_and_over_extremes(aggregator):
    logic = Logic("product", "residual", aggregator, aggregator)
    for nothing in (np.empty(0), np.full(2, np.nan)):
        for formula, expected in ((for_all(a), 1), (exists(a), 0)):
            value, gradient = evaluate(formula, {a: nothing}, logic)
            assert value == expected
            assert not gradient(1.0)[a].any()
    for degrees in ([0.0, 0.0], [1.0, 1.0], [0.0, 1.0, np.nan]):
        for text in ("for all: somewhat a", "exists: a implies not a"):
            value, gradient = evaluate(parse(text), {a: np.array(degrees)}, logic)
            assert 0 <= value <= 1
            assert np.isfinite(gradient(1.0)[a]).all()


@pytest.mark.parametrize("implication", IMPLICATIONS)
def test_a_blank_matters_only_where_it_could_change_the_answer(implication):
    degrees = {a: np.array([0, 0.5, 1]), b: np.full(3, np.nan)}
    nan = np.nan
    for formula, expected in [
        (a & b, [0, nan, nan]),
        (a | b, [nan, nan, 1]),
        (a >> b, [1, nan, nan]),
        (b >> a, [nan, nan, 1]),
    ]:
        np.testing.assert_array_equal(evaluate(formula, degrees, Logic(implication=implication))[0], expected)


class Column(Record, Connectives, frozen=True):
    name: int

    def membership(self, X):
        return X[:, self.name]


def test_operators_on_anything_with_a_membership():
    X, first, second = np.array([[0.2, 0.5], [0.9, 0.4]]), Column(0), Column(1)
    assert (first & ~second).membership(X) == pytest.approx([0.2, 0.6])
    assert (first | second).membership(X, Logic("product")) == pytest.approx([0.6, 0.94])
    assert (first >> second).truth(X) == pytest.approx(0.4)
    assert exists(first.hedge("very")).membership(X) == pytest.approx([0.81, 0.81])
    assert str(first & ~second) == "0 and not 1"
    with pytest.raises(InputError, match="Scope"):
        (first & "b").membership(X)
    with pytest.raises(InputError, match="no aggregator"):
        Logic(for_all="median")
