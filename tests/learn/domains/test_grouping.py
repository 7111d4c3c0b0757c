import numpy as np

from conceptspace import Vocabulary
from conceptspace.learn.domains.grouping import find_domains
from conceptspace.learn.domains.naming import name_groups


def test_topics_come_before_themes_and_themes_before_correlation(make_training):
    names = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "sodium", "sugar"]
    columns = dict(zip(names, np.random.default_rng(0).normal(size=(6, 80)), strict=True))
    columns |= {"chloride": -2 * columns["sodium"], "sex": ["f", "m"] * 40}
    assert find_domains(make_training(columns)) == {
        "bill": ("bill_length_mm", "bill_depth_mm"),
        "size": ("flipper_length_mm", "body_mass_g"),
        "sodium and chloride": ("sodium", "chloride"),
        "sugar": ("sugar",),
        "sex": ("sex",),
    }


def test_a_wide_table_has_every_dimension_once(make_training):
    walks = np.random.default_rng(0).normal(size=(600, 30)).cumsum(axis=0)
    columns = {f"band_{at}": walk for at, walk in enumerate(walks)} | {"band_600": np.ones(30)}
    domains = find_domains(make_training(columns))
    assert sorted(name for names in domains.values() for name in names) == sorted(columns)
    assert 3 <= len(domains) <= 30


def test_a_name_that_would_fit_two_groups_goes_to_neither():
    groups = [["length", "width"], ["height", "mass"], ["hue", "chroma"]]
    assert list(name_groups(groups, Vocabulary())) == ["length and width", "height and mass", "colour"]
    assert list(name_groups([["hue"]], Vocabulary(), taken=["hue"])) == ["hue (other)"]
