"""Cells such as <0.02 and >500."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import conceptspace as cs
from conceptspace.tables import read_examples


@pytest.fixture(scope="module")
def waters():
    rng = np.random.default_rng(0)
    site = np.repeat(["clean", "mine"], 100)
    lead = np.exp(rng.normal(np.where(site == "clean", -5.2, -1), 0.9)).round(3)
    cells = ["<0.02" if value < 0.02 else str(value) for value in lead]
    return {"lead_ppm": cells, "zinc_ppm": rng.normal(60, 10, 200).round(1).tolist()}, site.tolist()


@pytest.fixture(scope="module")
def model(waters):
    return cs.ConceptClassifier().fit(pd.DataFrame(waters[0]), waters[1]).model_


def said(model, lead, zinc="60"):
    return model.explain(pd.DataFrame({"lead_ppm": [lead], "zinc_ppm": [zinc]}))[0]


def test_a_bound_is_evidence_and_is_worded_as_one(model):
    case = said(model, "<0.02")
    assert (case.label, case.status, case.because[0].value) == ("clean", "typical", "<0.02")
    assert "lead below 0.02 ppm" in str(case) and "not measured" not in str(case)
    assert "lead below 0.02" in model.describe("clean")
    assert model["clean"].usual.measured[0] > 80


@pytest.mark.parametrize("cell", ["< 0.02", "<=0.02", "≤0.02", "<0.005", "0.001", "<LOD", "bdl"])
def test_all_that_lies_below_the_limit_of_detection_is_alike(model, cell):
    case, usual = said(model, cell), said(model, "<0.02")
    assert (case.status, case.probability, case.p_value) == (usual.status, usual.probability, usual.p_value)


def test_a_bound_beyond_every_example_is_unknown(model):
    case = said(model, "0.4", ">500")
    assert case.status == "unknown" and "zinc (above 500 ppm; usually" in str(case)


def test_a_loose_bound_is_never_odd_on_its_open_side_and_leaves_doubt(model):
    assert said(model, "0.4", "<500").status == said(model, "0.4", ">1").status == "typical"
    assert said(model, "0.4", "500").status == "unknown"
    assert said(model, "<5").status == "ambiguous"
    assert said(model, ">0.3").label == "mine"


def test_every_dataframe_library_reads_bounds(waters, model, make_frame):
    other = cs.ConceptClassifier().fit(make_frame(waters[0]), waters[1])
    assert other.explain(make_frame(waters[0])) == model.explain(pd.DataFrame(waters[0]))


@pytest.mark.parametrize("name", ["Potential", "Domain", "Hyperbox", "LogicTensor"])
def test_every_method_learns_from_bounds(waters, name):
    other = getattr(cs, f"{name}Classifier")().fit(pd.DataFrame(waters[0]), waters[1]).model_
    assert (said(other, "<0.02").label, said(other, "0.4", ">500").label) == ("clean", None)


@pytest.mark.parametrize("spelling", ["<0.02", "< 0,02", "<0.02 ppm"])
def test_files_give_the_same_model(waters, model, run, spelling):
    table = pl.DataFrame(waters[0]).with_columns(
        pl.col("lead_ppm").replace("<0.02", spelling), site=pl.Series(waters[1])
    )
    table.write_csv("t.csv")
    learnt = run("learn", "t.csv", "--label", "site", "-o", "m.json")
    assert "only as a bound" in learnt.out and "not measured" not in learnt.err
    run("classify", "m.json", "t.csv", "-o", "out.csv")
    assert pl.read_csv("out.csv")["reason"].to_list() == model.explain(pl.DataFrame(waters[0])).sentences


def test_parts_with_and_without_bounds_are_one_table(waters, model, run, tmp_path):
    table = pl.DataFrame(waters[0]).with_columns(site=pl.Series(waters[1]))
    (tmp_path / "parts").mkdir()
    for (censored,), part in table.group_by(pl.col("lead_ppm").str.starts_with("<").alias("censored")):
        part.write_csv(f"parts/{int(censored)}.csv")
    run("learn", "parts", "--label", "site", "-o", "m.json")
    assert cs.load("m.json").predict_proba(table) == pytest.approx(model.predict_proba(table))


def test_an_update_keeps_the_bounds(waters, model):
    more = pd.DataFrame({"lead_ppm": ["<0.02", "0.5"], "zinc_ppm": [61.23, 59.87]})
    updated = cs.ConceptClassifier.from_model(model).partial_fit(more, ["clean", "mine"])
    assert "lead below 0.02" in updated.describe("clean")


@pytest.mark.parametrize("cells", [["<30", ">=30"], ["0", "1", "2", ">2"], ["<18", "18-65", ">65"]])
def test_classes_that_are_named_by_bounds_stay_categories(cells, tmp_path):
    table = pl.DataFrame({"x": cells * 10, "y": ["a", "a", "b", "b", "b"] * 2 * len(cells)})
    table.write_csv(tmp_path / "t.csv")
    assert read_examples(tmp_path / "t.csv", label="y").kinds == {"x": "category"}
    assert set(
        cs.ConceptClassifier().fit(table[["x"]], table["y"]).model_.space.dimensions[0].categories
    ) == set(cells)
