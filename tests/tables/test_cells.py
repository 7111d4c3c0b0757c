from datetime import datetime

import pytest

from conceptspace.errors import InputError
from conceptspace.tables import ReadOptions, read_examples


@pytest.fixture
def column(save):
    """Read cells as one column of a tab-separated file. Return its values and the examples."""

    def read(cells, name="x", **options):
        path = save(f"{name}\tother\n" + "".join(f"{cell}\ta\n" for cell in cells))
        examples = read_examples(path, label=None, keep=[name], options=ReadOptions(**options))
        return examples.features[name].to_list(), examples

    return read


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "1,286"], [0.435, 1.286]),
        (["1,234.5", "1,286"], [1234.5, 1286]),
        (["1.234,5", "1.286"], [1234.5, 1286]),
        (["1\xa0234,5", "1'286"], [1234.5, 1286]),
        (["1,234,567", "12,34,567"], [1234567, 1234567]),
        (["1.286", "2.500"], [1.286, 2.5]),
        (["1,5", "2.5"], [1.5, 2.5]),
        (["−1.5", "(2.5)", "3.5-", "１２", " 4 "], [-1.5, -2.5, -3.5, 12, 4]),
        (["1,5E-03", "2e300"], [0.0015, 2e300]),
        (["12 mm", "13.5mm", "7"], [12, 13.5, 7]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12%", "0,5 %"], [12, 0.5]),
        (["1.5", "NA", "n/a", "?", "-", "#DIV/0!", "NaN", "None", ""], [1.5] + [None] * 8),
        (["TRUE", "no", "Yes", "NA"], [True, False, True, None]),
        (["T", "N"], ["T", "N"]),
        (["007", "012"], ["007", "012"]),
        (["0", "1", "2", "3+"] * 3, ["0", "1", "2", "3+"] * 3),
        (["<3", ">=3"], ["<3", ">=3"]),
        (["12 mm", "3 cm", "1 m"], ["12 mm", "3 cm", "1 m"]),
        (["Red", "red ", "red", "None", "Na", "?"], ["red", "red", "red", "None", "Na", None]),
        (["+", "-", "++"], ["+", "-", "++"]),
        (["male", "NA", "female"], ["male", None, "female"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_spellings(column, cells, expected):
    assert column(cells)[0] == expected


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31.01.24", "1/31/24"),
        *("31 Jan 2024", "31-Jan-24", "January 31, 2024", "31JAN2024", "2024-01-31 00:00"),
        *("2024-01-31T05:30:00+05:30", "2024-01-30T19:00:00-0500", "2024-01-31T00:00:00.000Z"),
        "1/31/2024 12:00 AM",
    ],
)
def test_dates(column, cell):
    assert column([cell])[0] == [datetime(2024, 1, 31)]


def test_times_of_day_and_impossible_dates(column):
    values, examples = column(["2024-01-31 1:05:07.5 pm"] * 8 + ["2024-02-30", "2024-01-01 25:00"])
    assert values == [datetime(2024, 1, 31, 13, 5, 7, 500_000)] * 8 + [None, None]
    assert examples.columns[0].not_understood == 2


def test_day_counts_are_dates_only_under_a_name_that_says_so(column):
    assert column(["45292", "45293.5"], name="date")[0] == [datetime(2024, 1, 1), datetime(2024, 1, 2, 12)]
    assert column(["45292", "45293.5"])[0] == [45292, 45293.5]


def test_an_ambiguous_number_needs_the_option(column):
    with pytest.raises(InputError, match=r"'1,286'.*'x'.*--decimal"):
        column(["1,286", "2,500"])
    assert column(["1,286", "2,500"], decimal="comma")[0] == [1.286, 2.5]
    assert column(["1,286", "2,500"], decimal="point")[0] == [1286, 2500]
    assert column(["1.286", "2.500"], decimal="comma")[0] == [1286, 2500]


def test_another_column_settles_the_decimal_mark_and_a_note_says_so(save):
    examples = read_examples(save("a;b\n0,5;1.286\n0,7;950\n"), label=None)
    assert examples.features["b"].to_list() == [1286, 950]
    assert any("'1.286'" in note and "1286" in note for note in examples.notes)


def test_an_ambiguous_date_needs_the_option(column):
    with pytest.raises(InputError, match=r"'01/02/2024'.*--date-order"):
        column(["01/02/2024", "03/04/2024"])
    assert column(["01/02/2024"], date_order="mdy")[0] == [datetime(2024, 1, 2)]
    assert column(["01/02/2024", "13/02/2024"])[0][0] == datetime(2024, 2, 1)


def test_remarks_among_numbers_are_named(column):
    values, examples = column(["0.5", "n.d.", "0.7", "<x", "inf", "0.9", "1.1"])
    assert values == [0.5, None, 0.7, None, None, 0.9, 1.1]
    assert examples.columns[0].not_understood_cells == ((2, "n.d."), (4, "<x"), (5, "inf"))
    assert any("'n.d.' (row 2)" in note and "'<x' (row 4)" in note for note in examples.notes)


def test_options_override_the_reading(column):
    assert column(["1.5", "-999", "-999.0"], blank=("-999",))[0] == [1.5, None, None]
    assert column(["1", "2.0", "NA"], category=("x",))[0] == ["1", "2", "NA"]
    assert column(["045", "180"], number=("x",))[0] == [45, 180]
    assert column(["NA", "EU"], blank=("NA",))[0] == [None, "EU"]


def test_lookalike_categories_are_pointed_out(column):
    assert any("'south' and 'south.'" in note for note in column(["south", "south."])[1].notes)


@pytest.mark.parametrize(
    "option", [{"separator": "::"}, {"decimal": "x"}, {"date_order": "dym"}, {"header_row": -1}]
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match="--" + next(iter(option)).replace("_", "-")):
        ReadOptions(**option)
