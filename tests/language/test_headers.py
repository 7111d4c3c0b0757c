import pytest

from conceptspace.language.headers import adjectives, comparative, read_header


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("body_mass_g", "body mass", "g"),
        ("Length (mm)", "length", "mm"),
        ("Sepal.Length", "sepal length", ""),
        ("MajorAxisLength", "major axis length", ""),
        ("SCATTER RATIO", "scatter ratio", ""),
        ("peak_khz", "peak", "kHz"),
        ("glucose_mg_per_dl", "glucose", "mg/dL"),
        ("age_in_years", "age", "years"),
        ("Flow [m3/s]", "flow", "m3/s"),
        ("cover (%)", "cover", "%"),
        ("pH (water)", "pH (water)", ""),
        ("colour_g", "colour g", ""),
        ("temp_min", "temp min", ""),
        ("number_of_days", "number of days", ""),
        ("Na", "Na", ""),
        ("mm", "mm", ""),
        ("_", "_", ""),
    ],
)
def test_names_and_units(header, name, unit):
    assert read_header(header) == (name, unit)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wing length", ["shorter", "longer"]),
        ("radius of gyration", ["smaller", "larger"]),
        ("length ratio", ["lower", "higher"]),
        ("year", ["earlier", "later"]),
    ],
)
def test_adjectives_suit_the_quantity(name, words):
    assert list(map(comparative, adjectives(name))) == words
