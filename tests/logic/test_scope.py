import random
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from conceptspace.errors import InputError
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.logic import Scope, parse
from conceptspace.space import Category, Linear, Space

SPACE = Space(
    (
        Linear.plain("pH (water)"),
        Linear.plain("mass"),
        Linear.plain("day").replace(form="date"),
        Category("cut", ("Good", "Very Good"), 2),
        Category("wet", ("no", "yes"), 2, boolean=True),
    )
)
TABLE = pl.DataFrame(
    {
        "pH (water)": [5.0, 6.5, None],
        "mass": [1, 2, 3],
        "day": ["2020-01-01", "2020-06-01", "2021-01-01"],
        "cut": ["Good", "Very Good", "Fair"],
        "wet": [True, False, True],
    }
)
CONCEPTS = [
    SimpleNamespace(name=name, membership=lambda X, degree=degree: np.array([degree, 0, 1]))
    for name, degree in [("No", 0.1), ("orange", 0.2), ("Black-and-white Warbler", 0.3), ("very ripe", 0.4)]
]
SCOPE = Scope(
    SPACE, CONCEPTS, [LinguisticVariable.from_knots("pH (water)", [6, 7], ["acid", "basic"])], TABLE
)


@pytest.mark.parametrize(
    ("text", "printed", "degrees"),
    [
        ("no or ORANGE", "No or orange", [0.2, 0, 1]),
        ("black-and-white warbler", "Black-and-white Warbler", [0.3, 0, 1]),
        ("not very ripe", 'not "very ripe"', [0.6, 1, 0]),
        ("ph (water) is very acid", '"pH (water)" is very acid', [1, 0.25, np.nan]),
        ("pH (water) > 6", '"pH (water)" > 6', [0, 1, np.nan]),
        ("mass is high", "mass is high", [0, 0, 1]),
        ("day >= 2020-06-01", "day >= 2020-06-01", [0, 1, 1]),
        ("cut is very good", 'cut is "Very Good"', [0, 1, 0]),
        ("cut != Good", "cut != Good", [0, 1, 1]),
        ("wet", "wet is yes", [1, 0, 1]),
        ("wet is false", "wet is no", [0, 1, 0]),
    ],
)
def test_names_are_resolved_and_print_back(text, printed, degrees):
    formula = SCOPE.resolve(text)
    assert str(formula) == printed
    assert SCOPE.resolve(printed) == formula
    np.testing.assert_allclose(formula.membership(TABLE), degrees)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ornage", "Did you mean 'orange'"),
        ("mass", "is a column"),
        ("mas > 2", "Did you mean 'mass'"),
        ("mass > heavy", "with a number"),
        ("mass > nan", "with a number"),
        ("day > 3", "with a date"),
        ("cut < Good", "no order"),
        ("cut is Goood", "Did you mean 'Good'"),
        ("mass is huge", "no word for 'mass'"),
    ],
)
def test_a_wrong_name_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        SCOPE.resolve(text)


def test_mutated_formulas_end_in_a_clear_error_or_a_valid_result():
    rng = random.Random(0)
    seeds = [
        'for all: if "pH (water)" is very acid and not orange then (No or mass >= 2.5)',
        "(exists: wet & cut != 'Very Good') -> day < 2020-06-01 | more or less very ripe",
    ]
    pieces = [*"()\"'`~&|<>=!:-.\\\n\x00é\ud800 9", " not ", " is ", " and ", " very ", " with 2", "e999", ""]
    valid = 0
    for _ in range(1_500):
        text = rng.choice(seeds)
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 0, 1, 5]) :]
        try:
            formula = SCOPE.resolve(text)
        except InputError as error:
            assert str(error).replace("\n", "").isprintable()
            continue
        valid += 1
        assert parse(str(parse(text))) == parse(text)
        assert 0 <= formula.truth(TABLE) <= 1
    assert valid > 30
