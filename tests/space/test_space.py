import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptspace import InputError
from conceptspace.space import Category, Linear
from conceptspace.space.columns import Columns
from conceptspace.space.learning import learn_space


def learnt(table, scaling="robust", **options):
    return learn_space(Columns(table), scaling, **options)[0]


def test_each_kind_of_cell_comes_back_as_it_was(make_frame):
    columns = {
        "size": [1.5, None, 3.0, 2.0],
        "count": [1, 2, None, 4],
        "site": ["north", "south", None, "north"],
        "ringed": [True, None, False, True],
        "seen": [dt.date(2024, 2, 29), None, dt.date(1969, 1, 1), dt.date(2024, 1, 1)],
        "at": [dt.datetime(2024, 1, 1, 12, 30), None, dt.datetime(2024, 1, 2, 1), dt.datetime(2024, 1, 3, 1)],
    }
    points = learnt(make_frame(columns))
    assert {name: [points.cell(row, at) for row in range(4)] for at, name in enumerate(columns)} == columns
    assert np.isfinite(points.filled).all()


def test_short_and_long_pandas_tables_read_alike():
    table = pd.DataFrame(
        {
            "n": pd.array([1, None, 3] * 10, dtype="Int64"),
            "b": pd.array([True, None, False] * 10, dtype="boolean"),
            "c": pd.Categorical([1, None, 7] * 10),
            "s": ["a", None, "b"] * 10,
            "t": pd.to_datetime(["2024-01-01 10:00", None, "2024-06-01 10:00"] * 10).tz_localize(
                "Asia/Tokyo"
            ),
            "d": pd.to_timedelta([1, None, 90] * 10, unit="s"),
        }
    )
    points = learnt(table)
    assert isinstance(points.space.dimensions[2], Category)
    np.testing.assert_allclose(points.space.encode(table.head(3)).values, points.values[:3])


@given(
    st.lists(st.floats(-1e9, 1e9).map(lambda x: round(x, 3)), min_size=1, max_size=60),
    st.sampled_from(["robust", "standard", "range", "none"]),
)
def test_a_scale_rises_strictly_and_can_be_undone(numbers, scaling):
    space = learnt(np.array(numbers)[:, None], scaling).space
    probes = np.unique([*numbers, -3e9, 3e9])[:, None]
    coordinates = space.encode(probes).coordinates
    assert (np.diff(coordinates[:, 0]) > 0).all()
    np.testing.assert_allclose(space.decode(coordinates), probes, rtol=1e-6, atol=1e-4)


def test_a_wild_value_does_not_squash_the_rest():
    numbers = np.append(np.random.default_rng(0).normal(size=200), 1e30)
    assert learnt(numbers[:, None]).coordinates[:-1].std() > 0.5


def test_categories_meet_across_case_and_spaces_and_new_ones_are_kept():
    space = learnt(pd.DataFrame({"margin": ["Lobed", "lobed ", "Lobed", "smooth"]})).space
    points = space.encode(pd.DataFrame({"margin": [" LOBED", "spiny"]}))
    assert [points.cell(row, 0) for row in range(2)] == ["Lobed", "spiny"]


def test_ids_and_empty_columns_are_left_out():
    table = pd.DataFrame({"id": [f"p{n}" for n in range(9)], "x": range(9), "none": None})
    points, notes = learn_space(Columns(table))
    assert points.space.names == ("x",)
    assert ["'id'" in notes[0], "'none'" in notes[1]] == [True, True]
    assert points.space.encode(table.to_numpy()).values[:, 0].tolist() == list(range(9))


def test_a_few_words_among_numbers_are_blanks_and_are_named():
    with pytest.warns(UserWarning, match="n.d."):
        points = learnt(pd.DataFrame({"x": [*map(str, range(20)), "n.d."]}))
    assert isinstance(points.space.dimensions[0], Linear)
    assert points.cell(20, 0) is None


def test_a_blank_is_estimated_from_the_rest_of_its_row():
    x = np.random.default_rng(0).normal(size=500)
    space = learnt(np.column_stack([x, 3 * x]), "none").space
    assert space.encode([[1.0, np.nan]]).filled[0, 1] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"lenght": [1.0], "b": [1.0]}), "'length'. Did you mean 'lenght'"),
        (pd.DataFrame({"length": [np.inf], "b": [1.0]}), "'length' is infinite in row 1"),
        (pd.DataFrame({"length": list("abc"), "b": 1.0}), "must hold numbers"),
        (pd.DataFrame({"length": [dt.date(2020, 1, 1)], "b": 1.0}), "must hold numbers"),
        (pd.DataFrame([[1, 2, 3]], columns=["length", "b", "b"]), "same name"),
        (np.ones((1, 3)), "3 features"),
        ([1, 2], "row for each case"),
    ],
)
def test_bad_tables_are_refused_by_cause(table, message):
    space = learnt(pd.DataFrame({"length": [1.0, 2], "b": [3.0, 4]})).space
    with pytest.raises(InputError, match=message):
        space.encode(table)


def test_numbered_columns_are_matched_by_their_numbers():
    table = pd.DataFrame([[1.0, 5], [2, 7]])
    assert learnt(table).space.encode(table[[1, 0]]).values.tolist() == [[1, 5], [2, 7]]
