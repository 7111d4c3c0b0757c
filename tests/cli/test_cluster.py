import numpy as np
import polars as pl
import pytest
from sklearn.datasets import make_blobs

import conceptspace as cs

NAMES = ["cluster 0", "cluster 1", "cluster 2"]


@pytest.fixture
def table(tmp_path):
    X, _ = make_blobs(90, centers=[[10, 10], [30, 10], [50, 40]], random_state=0)
    table = pl.DataFrame({"tag": [f"{row:03}" for row in range(90)], "length": X[:, 0], "width": X[:, 1]})
    table.write_csv(tmp_path / "data.csv")
    return table


def test_it_saves_describes_and_writes_degrees(run, table):
    shown = run("cluster", "data.csv", "--id", "tag", "-o", "model.json")
    model, written = (
        cs.load("model.json"),
        pl.read_csv("model.degrees.csv", schema_overrides={"tag": pl.String}),
    )
    assert model.describe() in shown.out
    assert "Best counts by silhouette: 3 (" in shown.out
    assert written.columns == ["tag", "label", "status", "nearest", *NAMES]
    assert written["tag"].equals(table["tag"])
    assert written[NAMES].to_numpy() == pytest.approx(model.predict_proba(table), abs=1e-6)
    run("classify", "model.json", "data.csv", "-o", "again.csv")
    assert pl.read_csv("again.csv")["label", "status", "nearest"].equals(
        written["label", "status", "nearest"]
    )


def test_an_outlier_goes_to_the_noise(run, table):
    pl.concat([table, table[:1].with_columns(tag=pl.lit("far"), length=9e3)]).write_csv("data.csv")
    run("cluster", "data.csv", "--id", "tag", "-o", "m.json", "-k", 3, "--noise", "--degrees", "d.parquet")
    last = pl.read_parquet("d.parquet").row(-1, named=True)
    assert (last["label"], last["status"], last["noise"]) == (None, "unknown", pytest.approx(1, abs=1e-3))


def test_hyperboxes_write_memberships(run, table):
    run("cluster", "data.csv", "--id", "tag", "-o", "m.json", "--method", "hyperbox", "--theta", 0.2)
    written = pl.read_csv("m.degrees.csv")[NAMES].to_numpy()
    assert written == pytest.approx(cs.load("m.json").membership(table), abs=1e-6)


def test_merged_centres_are_told_once(run):
    pl.DataFrame(np.random.default_rng(0).normal(size=(200, 30))).write_csv("wide.csv")
    assert run("cluster", "wide.csv", "-o", "m.json", "-k", 3, "--fuzziness", 2).err.count("merged") == 1


@pytest.mark.parametrize(
    ("arguments", "status", "problem"),
    [
        (["--theta", 0.3], 2, "--method hyperbox"),
        (["--method", "hyperbox", "-k", 2], 2, "--method cmeans"),
        (["-k", 140], 1, "140 clusters among only 90 rows"),
        (["--degrees", "data.csv"], 1, "also an input"),
        (["--degrees", "d.docx"], 1, "must end in"),
        (["--ignore", "tag,length,width"], 1, "no column"),
    ],
)
def test_bad_requests_write_nothing(run, table, tmp_path, arguments, status, problem):
    assert problem in run("cluster", "data.csv", "-o", "m.json", *arguments, status=status).err
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
