import pickle

import numpy as np
import pytest
from naive.inference import mamdani

from conceptspace.errors import InputError
from conceptspace.fuzzy import DEFUZZIFIERS, Gaussian, LinguisticVariable, Singleton, Trapezoid, Triangle
from conceptspace.logic import Mamdani, Sugeno

TERMS = {"lo": Triangle(0, 0, 4), "hi": Triangle(6, 10, 10)}
x, y, z = (LinguisticVariable(name, TERMS) for name in "xyz")
RULES = ["if x is lo then y is lo", "if x is hi then y is hi"]
nan = np.nan


def weighted(terms, weights, phrases=None, **settings):
    """The answer when rules fire at exactly these strengths."""
    rules = [
        f"if x is lo then y is {p} with {float(w)!r}" for p, w in zip(phrases or terms, weights, strict=True)
    ]
    system = Mamdani([x], [LinguisticVariable("y", terms)], rules, **settings)
    return system.infer([[0]])["y"][0]


def test_no_answer_when_no_rule_fires():
    system = Mamdani([x], [y], RULES)
    np.testing.assert_allclose(system.infer([[5], [1], [5], [nan]])["y"], [nan, 1.4, nan, nan])
    np.testing.assert_allclose([system.infer([[v]])["y"][0] for v in (5, 1, 5, nan)], [nan, 1.4, nan, nan])
    assert system.infer(np.empty((0, 1)))["y"].shape == (0,)


@pytest.mark.parametrize("weights", [(0.75, 0.25), (0.25, 0.75)])
def test_the_order_of_rules_does_not_matter(weights):
    assert weighted(TERMS, weights, ["lo", "lo"]) == pytest.approx(1.4)


@pytest.mark.parametrize("method", ["centroid", "bisector", "mean_of_maxima"])
def test_a_clipped_triangle(method):
    terms = {"t": Triangle(0, 1, 2)}
    for height in (1, 0.5, 1e-200):
        assert weighted(terms, [height], defuzzifier=method) == pytest.approx(1)
    assert np.isnan(weighted(terms, [0], defuzzifier=method))
    apart = terms | {"u": Triangle(8, 9, 10)}
    for height in (1, 0.3):
        assert weighted(apart, [height] * 2, defuzzifier=method) == pytest.approx(5, abs=1e-4)


@pytest.mark.parametrize("accumulation", ["maximum", "bounded", "algebraic"])
@pytest.mark.parametrize("activation", ["minimum", "product"])
def test_agrees_with_a_fine_grid(activation, accumulation):
    rng = np.random.default_rng(0)
    for method in DEFUZZIFIERS * 2:
        sets = [Trapezoid(*np.sort(rng.uniform(-1, 11, 4))) for _ in range(4)] + [Trapezoid(3, 3, 5, 7)]
        weights, settings = rng.uniform(0, 1, 5), {"activation": activation, "accumulation": accumulation}
        terms = dict(zip("abcde", sets, strict=True))
        found = weighted(terms, weights, defuzzifier=method, universes={"y": (0, 10)}, **settings)
        expected = mamdani(weights, sets, (0, 10), defuzzifier=method, **settings)
        assert found == pytest.approx(expected, abs=2e-2 if accumulation == "algebraic" else 2e-4)


def test_curved_and_hedged_conclusions():
    terms = {"a": Gaussian(3, 1), "b": Triangle(4, 7, 9)}
    sets = [terms["a"], terms["b"].hedge("somewhat"), ~terms["a"].hedge("very")]
    for weights in ([0.9, 0.4, 0.1], [0.02, 1, 0], [0.5, 0, 0]):
        found = weighted(terms, weights, ["a", "somewhat b", "not very a"], universes={"y": (0, 10)})
        assert found == pytest.approx(
            mamdani(weights, sets, (0, 10), "minimum", "maximum", "centroid"), abs=1e-3
        )


def test_tables_outputs_and_threads(make_frame):
    rules = ["if x is lo and z is not hi then y is lo and w is hi", "if x is hi or z > 9 then y is very hi"]
    system = Mamdani([x, z], [y, LinguisticVariable("w", TERMS)], rules)
    table = make_frame({"z": [8.0, None, None], "x": [1.0, 10.0, 1.0]})
    np.testing.assert_allclose(system.strengths(table), [[0.5, 0], [0, 1], [nan, nan]])
    answers = pickle.loads(pickle.dumps(system)).infer(table)
    assert np.isnan([answers["y"], answers["w"]]).tolist() == [[False, False, True], [False, True, True]]
    for name, fuzzy_set in system.fuzzy_outputs([[1, 8]]).items():
        assert fuzzy_set.centroid() == pytest.approx(answers[name][0])
    many = np.random.default_rng(0).uniform(0, 10, (20_000, 2))
    np.testing.assert_array_equal(system.infer(many, 1)["y"], system.infer(many, 3)["y"])


def test_sugeno():
    outputs = {"y": {"lo": 2, "hi": [1, 10, 100]}}
    rules = ["if x is lo then y is lo", "if x is lo and z is hi then y is hi with 0.5"]
    rows = [[2, 8], [2, 0], [5, 8], [nan, 8]]
    expected = (0.5 * 2 + 0.125 * 182) / 0.625
    np.testing.assert_allclose(Sugeno([x, z], outputs, rules).infer(rows)["y"], [expected, 2, nan, nan])
    summed = Sugeno([x, z], outputs, rules, norm="minimum", defuzzifier="weighted_sum")
    np.testing.assert_allclose(summed.infer(rows)["y"], [1 + 0.25 * 182, 1, nan, nan])
    with pytest.raises(InputError, match="no hedge"):
        Sugeno([x], outputs, ["if x is lo then y is very lo"])
    with pytest.raises(InputError, match="a list of 2"):
        Sugeno([x], outputs, RULES)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("x is lo", "the form"),
        ("if x is lo then y is lo or y is hi", "conclusion must be"),
        ("if x is low then y is lo", "Did you mean 'lo'"),
        ("if y is lo then y is lo", "no dimension 'y'"),
        ("if (exists: x is lo) then y is lo", "no quantifier"),
        ("if x is lo then y is lo with 2", "at most 1"),
        ("# nothing", "No rule concludes"),
    ],
)
def test_bad_rules(rule, message):
    with pytest.raises(InputError, match=message):
        Mamdani([x], [y], [rule])


def test_outputs_need_an_area():
    with pytest.raises(InputError, match="universes="):
        weighted({"a": Gaussian(0, 1)}, [1])
    with pytest.raises(InputError, match="use Sugeno"):
        weighted({"a": Singleton(1), "b": Singleton(2)}, [1, 1])
