"""The audit, and what learn, evaluate and classify say for a paper."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import conceptspace as cs

RESULTS = ["label", "status", "nearest", "membership", "probability", "runner_up", "reason", "p_value"]


@pytest.fixture
def trees(run):
    """Three trees of each of 30 plots. The label of t7 is wrong, and t8 has none."""
    rng, kind = np.random.default_rng(0), np.arange(90) // 30
    species = np.array(["ash", "elm", "oak"], object)[kind]
    species[[7, 8]] = "oak", None
    table = pd.DataFrame(
        {"tag": [f"t{at}" for at in range(90)], "plot": np.arange(90) // 3, "species": species}
    )
    table[["height", "girth"]] = rng.normal(8 * kind[:, None], 1, (90, 2)).round(2)
    table.to_csv("t.csv", index=False)
    return table


COLUMNS = ("--label", "species", "--id", "tag", "--ignore", "plot")


def test_an_audit_has_a_line_for_each_row_and_shows_the_mislabel_first(run, trees):
    out = run("audit", "t.csv", *COLUMNS, "-o", "a.csv").out
    table = pl.read_csv("a.csv")
    assert table.columns == ["tag", "given", *RESULTS, "suspicion"]
    assert table["tag"].to_list() == trees["tag"].tolist()
    assert table.row(7)[:3] == ("t7", "oak", "ash") and table["suspicion"].arg_max() == 7
    assert (table["given"][8], table["suspicion"][8], table["nearest"][8]) == (None, None, "ash")
    assert out.split("suspicion")[1].splitlines()[1].startswith("t7 ")
    ours = cs.audit(trees[["height", "girth"]], trees["species"], ids=trees["tag"])
    assert ours["suspicion"].to_numpy() == pytest.approx(table["suspicion"].to_numpy(), nan_ok=True)
    assert f"{(table['given'] == table['nearest']).mean():.1%} of 89 rows" in out


@pytest.mark.parametrize("name", ["Potential", "Domain", "Hyperbox", "LogicTensor"])
def test_every_method_can_audit(trees, name):
    estimator = getattr(cs, f"{name}Classifier")()
    assert cs.audit(trees[["height", "girth"]], trees["species"], estimator)["suspicion"].arg_max() == 7
    assert not hasattr(estimator, "model_")


def test_a_concept_of_one_row_is_judged_by_a_model_without_it(trees):
    labels = trees["species"].mask(trees.index == 40, "elk")
    weighted = cs.ConceptClassifier(class_weight={"elk": 2})
    line = cs.audit(trees[["height", "girth"]], labels, weighted).row(40, named=True)
    assert (line["given"], line["nearest"]) == ("elk", "elm") and line["suspicion"] > 0.3


def test_an_audit_refuses_what_it_cannot_hold_out():
    with pytest.raises(cs.InputError, match="Nothing can be held out"):
        cs.audit([[0], [1], [5], [6]], list("aabb"), groups=[1, 1, 2, 2])


def test_ten_swapped_tissues_are_the_ten_most_suspect(data):
    genes, rng = pd.read_csv(data / "field/tissue_genes.csv"), np.random.default_rng(0)
    tissues, swapped = genes.pop("tissue"), rng.permutation(len(genes))[:10]
    for row in swapped:
        tissues[row] = rng.choice(sorted(set(tissues) - {tissues[row]}))
    assert set(cs.audit(genes, tissues)["suspicion"].arg_sort(descending=True)[:10]) == set(swapped)


@pytest.mark.parametrize(
    "command", [["audit", "-o", "r.html"], ["learn", "-o", "m.json", "--report", "r.html"]]
)
def test_a_page_of_the_examples_has_their_held_out_verdicts(run, trees, command):
    run(command[0], "t.csv", *COLUMNS, *command[1:])
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<th>t7</th><td>oak</td><td>ash</td>" in page.split('id="suspects"')[1]
    assert '<td>t7</td><td class="given differs">oak</td><td>ash</td>' in page


def test_the_training_table_is_recognised_in_any_order(run, trees):
    held_out = run("learn", "t.csv", *COLUMNS, "-o", "m.json").out.split("Held-out")[1].splitlines()[0]
    trees[::-1].to_csv("same.csv", index=False)
    trees.assign(height=trees["height"].mask(trees.index == 50, 8.123)).to_csv("other.csv", index=False)
    out = run("evaluate", "m.json", "same.csv").out
    assert out.startswith("These are the training examples") and out.index(held_out) < out.index(
        "Not to be reported"
    )
    assert "training examples" not in run("evaluate", "m.json", "other.csv").out
    for name, recognised in (("same.csv", True), ("other.csv", False)):
        assert ("training examples" in run("report", "m.json", name, "-o", "r.html").err) == recognised
        assert ("these very rows" in Path("r.html").read_text(encoding="utf-8")) == recognised


def test_an_id_that_repeats_is_a_group_unless_the_user_says_otherwise(run, trees):
    learn = ("learn", "t.csv", "--label", "species", "--id", "plot", "-o", "m.json")
    assert "cross-validation by group: plot" in run(*learn).out
    assert "by group" not in run(*learn, "--no-group").out
    assert "cannot go with" in run(*learn, "--no-group", "--group", "plot", status=2).err
    trees.rename(columns={"plot": "Sample"}).to_csv("t.csv", index=False)
    assert "by group: Sample" in run(*learn[:4], "-o", "m.json").out
    assert "by group" not in run(*learn[:4], "--keep", "Sample", "-o", "m.json").out


def test_the_model_records_what_a_methods_section_needs(run, trees):
    run("learn", "t.csv", *COLUMNS[:4], "--group", "plot", "--class-weight", "oak=2,elm=1.5", "-o", "m.json")
    record = cs.load("m.json").provenance
    assert (record.version, record.group) == (version("conceptspace"), "plot")
    assert record.settings["class_weight"] == {"oak": 2, "elm": 1.5}
    stated = run("describe", "m.json", "--methods").out
    assert all(text in stated for text in (record.version, "plot", str(record.checksum), "oak 2"))
    trees.assign(species=trees["species"].mask(trees.index == 7, "ash")).to_csv("t.csv", index=False)
    run("learn", "t.csv", *COLUMNS, "-o", "m.json")
    assert str(cs.load("m.json").provenance.checksum) != str(record.checksum)
    assert (
        "NAME=WEIGHT"
        in run("learn", "t.csv", *COLUMNS, "--class-weight", "oak", "-o", "m.json", status=2).err
    )


def test_classify_adds_every_concept_and_copies_columns(run, trees):
    run("learn", "t.csv", *COLUMNS, "-o", "m.json")
    trees.assign(status="=new", plot="007").to_csv("new.csv", index=False)
    run(
        "classify",
        "m.json",
        "new.csv",
        "--id",
        "tag",
        "--all",
        "--copy",
        "Plot,status,tag",
        "-o",
        "out.parquet",
    )
    table, model = pl.read_parquet("out.parquet"), cs.load("m.json")
    each = [f"{what}_{name}" for what in ("probability", "p_value") for name in ("ash", "elm", "oak")]
    assert table.columns == ["tag", *RESULTS, *each, "plot", "input_status", "input_tag"]
    assert table[each].to_numpy() == pytest.approx(
        np.hstack([model.predict_proba(trees), model.p_values(trees)]), abs=1e-4
    )
    assert table.row(0)[-3:] == ("007", "=new", "t0")
    assert "no column 'plott'" in run("classify", "m.json", "new.csv", "--copy", "plott", status=1).err


def test_two_concepts_get_an_auc_and_a_rare_one_a_warning(run):
    rng = np.random.default_rng(0)
    for name in ("t.csv", "new.csv"):
        ill = rng.random(1000) < 0.05
        pl.DataFrame({"x": rng.normal(ill * 0.7), "state": np.where(ill, "ill", "well")}).write_csv(name)
    learn = ("learn", "t.csv", "--label", "state", "-o", "m.json")
    for result in (run(*learn), run("evaluate", "m.json", "new.csv")):
        assert all(
            word in result.out for word in ("balanced accuracy", "AUC", "precision", "recall", "95% interval")
        )
        assert "ill is almost never named" in result.err
    assert "never named" not in run(*learn, "--class-weight", "Balanced").err
