import subprocess
import sys

import numpy as np
import pytest
from naive.algebra_cases import FRUIT
from pytest import approx

import conceptspace as cs
from conceptspace.concepts import write_concept, write_space

SPACE = write_space(
    {"colour": ["hue"], "size": ["length", "width"], "edge": "margin"},
    circular={"hue": 360},
    categories={"margin": ["lobed", "toothed", "smooth"]},
)


def rows(**columns):
    count = len(next(iter(columns.values())))
    return list(zip(*(columns.get(name, [None] * count) for name in SPACE.names), strict=True))


def test_a_circular_range_wraps_and_decays_in_its_own_units():
    red = write_concept("red", SPACE, {"hue": (350, 10)}, c=0.1)
    assert red.membership(rows(hue=[350, 0, 370, 20, 340, 180])) == approx(
        [1, 1, 1, 0.368, 0.368, 0], abs=2e-3
    )
    assert (red.usual.low[0] % 360, red.usual.high[0] % 360) == approx((350, 10))


def test_categories_and_blanks():
    leaf = write_concept("leaf", SPACE, {"margin": ["lobed", "toothed"], "hue": (90, 150)}, c=5)
    degrees = leaf.membership(rows(hue=[100] * 5, margin=["Lobed", "toothed", None, "smooth", "spiny"]))
    assert degrees[:3].tolist() == [1, 1, 1] and degrees[3:].max() < 0.01


def test_a_written_model_is_explained_and_saved(tmp_path):
    oak = write_concept("oak", SPACE, {"length": (50, 90), "width": (30, 50), "margin": "lobed"}, c=1)
    red = write_concept("red", SPACE, {"hue": (350, 10)}, c=0.1)
    cs.ConceptModel(SPACE, (oak, red, oak.intersect(red))).save(tmp_path / "m.json")
    model = cs.load(tmp_path / "m.json")
    typical, odd, far = model.explain([[120, length, 40, "lobed"] for length in (60, 93, 500)])
    assert [e.status for e in (typical, odd, far)] == ["typical", "unusual", "unknown"]
    assert odd.but[0].dimension == "length" and "50–90" in str(odd)
    assert "oak and red" in model.describe()
    assert model["oak"].similarity(oak) == 1


def test_operators_work_on_concepts():
    apple, pear, cases = FRUIT["apple"], FRUIT["pear"], [[0.6, 0.63, 0.4], [0.6, 0.7, 0.4]]
    assert (apple & ~pear).membership(cases) == approx(
        np.minimum(apple.membership(cases), 1 - pear.membership(cases))
    )


@pytest.mark.parametrize(
    ("cuboids", "settings", "message"),
    [
        ([], {}, "one or more cuboids"),
        ([{"lenght": 1}], {}, "Did you mean 'length'"),
        ([{"length": (2, 1)}], {}, "range"),
        ([{"length": (0, np.inf)}], {}, "finite"),
        ([{"length": "long"}], {}, "range"),
        ([{"hue": (0, 200)}], {}, "half"),
        ([{"margin": "lobd"}], {}, "Did you mean 'lobed'"),
        ([{"length": (0, 1)}, {"length": (2, 3)}], {}, "share a point"),
        ([{"length": 1}, {"width": 1}], {}, "same dimensions"),
        ([{"length": 1}], {"c": 0}, "positive"),
        ([{"length": 1}], {"mu0": 2}, "at most 1"),
        ([{"length": 1}], {"domain_weights": {"size": -1}}, "positive"),
        ([{"length": 1}], {"domain_weights": {"taste": 1}}, "no domain"),
    ],
)
def test_bad_concepts_are_refused(cuboids, settings, message):
    with pytest.raises(cs.InputError, match=message):
        write_concept("bad", SPACE, *cuboids, **{"c": 1} | settings)


def test_the_algebra_refuses_what_has_no_meaning():
    long = write_concept("long", SPACE, {"length": (5, 9), "hue": 20}, c=1)
    big = write_concept("big", SPACE, {"length": (5, 9), "width": (5, 9)}, c=1)
    for attempt, message in [
        (lambda: long.intersect(FRUIT["pear"]), "different spaces"),
        (lambda: long.intersect("pear"), "takes concepts"),
        (lambda: long.intersect(big), "different domains"),
        (lambda: long.cut("hue", 10), "below and above"),
        (lambda: long.cut("width", 10), "no bounds"),
        (lambda: big.project("colour"), "none of these"),
        (lambda: big.between(big, big, "mean"), "integral"),
        (lambda: write_space({"a": ["x"], "b": ["x"]}), "same name"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            attempt()


def test_importing_concepts_leaves_the_algebra_unloaded():
    heavy = {"conceptspace.concepts.algebra", "scipy.optimize", "lark", "sklearn"}
    code = f"import sys, conceptspace.concepts; assert not {heavy} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
