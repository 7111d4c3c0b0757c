import numpy as np
import pandas as pd

import conceptspace as cs
from conceptspace.model.performance import Confusion


def test_an_entry_gives_the_marks_with_their_ranges(model, table):
    low, high = np.quantile(table["length_mm"][:40].to_numpy(), [0.05, 0.95], method="inverted_cdf")
    title, marks, *_ = model.describe("oak").splitlines()
    assert title == "oak (40 examples)"
    assert f"short length ({low:.1f}–{high:.1f} mm)" in marks
    assert (
        f"margin “lobed” ({(table['margin'][:40] == 'lobed').mean():.0%}, against 0% of the others)" in marks
    )
    assert "picked" not in marks


def test_confusions_come_from_held_out_rows(model):
    counts = np.array([[40, 0, 0], [0, 40, 0], [3, 0, 37]])
    model = model.replace(provenance=model.provenance.replace(held_out=Confusion(counts)))
    assert "3 of 40 held-out examples were taken for elm, which tends to have longer" in model.describe("oak")
    assert "Not taken for anything else in 40 held-out examples.\n  Most like oak" in model.describe("elm")


def test_declared_domains_are_listed(model):
    text = model.with_words(domains={"size": ["length_mm", "width_mm"]}).describe()
    assert "\n  size: length and width" in text


def test_variants_are_reported_only_where_there_are_two_groups():
    rng = np.random.default_rng(0)
    mass = np.r_[rng.normal(10, 0.1, 70), rng.normal(20, 0.1, 30), rng.normal(40, 3, 100)]
    table = pd.DataFrame({"mass_g": mass, "other": rng.normal(size=200)})
    model = cs.ConceptClassifier(n_jobs=1).fit(table, ["two"] * 100 + ["one"] * 100).model_
    assert "Variants: about 70% with mass around 10 g; about 30% with mass around 20 g." in model.describe(
        "two"
    )
    assert "Variants" not in model.describe("one")
