import json
import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import conceptspace as cs

COLUMNS = ["label", "status", "nearest", "membership", "probability", "runner_up", "reason", "p_value"]


@pytest.fixture
def table(leaves, run):
    table = pl.DataFrame(leaves[0]).with_columns(
        species=pl.Series(leaves[1]), sample=pl.Series([f"{row:03}" for row in range(120)])
    )
    table.write_csv("leaves.csv")
    return table


@pytest.fixture
def learnt(table, run):
    return run("learn", "leaves.csv", "--label", "species", "--id", "sample", "-o", "m.json")


def test_learn_says_what_it_read_and_how_well_it_did(learnt):
    for words in ("length_mm", "boolean", "date", "Held-out accuracy", "majority baseline", "33.3%", "lime"):
        assert words in learnt.out
    assert "training rows" not in learnt.err
    assert "leaves.csv" not in Path("m.json").read_text(encoding="utf-8")


def test_classify_writes_a_line_per_row_in_order(learnt, table, run):
    run("classify", "m.json", "leaves.csv", "--id", "sample", "-o", "out.csv")
    results = pl.read_csv("out.csv", infer_schema=False)
    assert results.columns == ["sample", *COLUMNS]
    assert results["sample"].to_list() == table["sample"].to_list()
    assert (results["nearest"] == table["species"]).mean() > 0.97
    assert run("classify", "m.json", "leaves.csv", "-o", "-").out.startswith(",".join(["row", *COLUMNS]))
    assert run("classify", "m.json", "leaves.csv").out.split()[:5] == [
        "row",
        "label",
        "status",
        "membership",
        "reason",
    ]


def test_every_format_gives_the_same_answers(learnt, table, run):
    table.write_csv("t.tsv", separator="\t")
    table.write_parquet("t.parquet")
    table.write_excel("t.xlsx")
    expected = run("classify", "m.json", "leaves.csv", "--id", "sample").out
    for name in ("t.tsv", "t.parquet", "t.xlsx"):
        run("learn", name, "--label", "species", "--id", "sample", "-o", "other.json")
        assert run("classify", "other.json", name, "--id", "sample").out == expected


def test_an_unknown_case_has_no_label(learnt, table, run):
    table.head(1).with_columns(length_mm=1e6).write_csv("far.csv")
    run("classify", "m.json", "far.csv", "-o", "out.jsonl")
    result = json.loads(Path("out.jsonl").read_text(encoding="utf-8"))
    assert (result["label"], result["status"]) == (None, "unknown")


def test_evaluate_keeps_foreign_labels_apart(learnt, table, run):
    foreign = table.head(3).with_columns(species=pl.lit("palm"), length_mm=900.0)
    pl.concat([table.with_columns(pl.col("species").str.to_uppercase()), foreign]).write_csv("test.csv")
    out = run("evaluate", "m.json", "test.csv").out
    assert "of 120 rows" in out
    assert out.split()[-3:] == ["palm", "3", "100%"]


def test_update_adds_a_concept(learnt, table, run):
    table.head(9).with_columns(pl.col("length_mm") + 200, species=pl.lit("palm")).write_csv("more.csv")
    assert "new" in run("update", "m.json", "more.csv", "-o", "m2.json").out
    assert run("classify", "m2.json", "more.csv").out.splitlines()[1].split()[1] == "palm"


def test_groups_are_held_out_together(table, run):
    table.with_columns(tree=pl.int_range(120) // 8).write_csv("trees.csv")
    assert (
        "by group" in run("learn", "trees.csv", "--label", "species", "--group", "tree", "-o", "m.json").out
    )


def test_inspect_names_the_cells_that_were_not_understood(run):
    Path("t.csv").write_text("size\n" + "".join(f"{n * 1.7 % 5:.2f}\n" for n in range(30)) + "n.d.\n")
    assert run("inspect", "t.csv").out.split()[-3:] == ["size", "31", "n.d."]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("learn leaves.csv --label specis -o x.json", 1, "Did you mean 'species'"),
        ("learn leaves.csv --label length_mm -o x.json", 1, "length_mm"),
        ("learn leaves.csv --label species -o leaves.csv", 1, "also an input"),
        ("learn leaves.csv --label species -o none/x.json", 1, "does not exist"),
        ("learn leaves.csv --label species -o x.json --circular length_mm", 2, "COLUMN=PERIOD"),
        ("learn absent.csv --label species -o x.json", 1, "absent.csv"),
        ("classify m.json leaves.csv -o leaves.csv", 1, "also an input"),
        ("classify leaves.csv m.json", 1, "not a conceptspace model"),
        ("update m.json leaves.csv -o m.json", 1, "also an input"),
        ("classify m.json", 2, "DATA"),
    ],
)
def test_mistakes_are_named_and_nothing_is_lost(learnt, run, arguments, status, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(*arguments.split(), status=status).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_users_text_stays_text(table, run):
    names = {"oak": "[red]oak[/red]", "elm": "\x1b[2Jelm", "lime": "=1+1"}
    table.with_columns(pl.col("species").replace(names)).write_csv("odd.csv")
    shown = run("learn", "odd.csv", "--label", "species", "--id", "sample", "-o", "m.json").out
    shown += run("classify", "m.json", "odd.csv").out + run("describe", "m.json").out
    assert "[red]oak[/red]" in shown
    assert "\x1b" not in shown
    run("classify", "m.json", "odd.csv", "-o", "out.csv")
    assert not pl.read_csv("out.csv")["nearest"].str.starts_with("=").any()


def test_a_closed_pipe_is_quiet_and_classifying_stays_light(learnt, table):
    pl.concat([table] * 30).write_csv("many.csv")
    command = [sys.executable, "-X", "importtime", "-m", "conceptspace", "classify", "m.json", "many.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        errors = process.stderr.read()
    assert "Broken" not in errors
    assert not {line.split()[-1] for line in errors.splitlines()} & {"sklearn", "pandas", "matplotlib"}


def test_the_demo_prints_the_rows_that_the_readme_shows(run):
    out = run("demo").out
    shown = re.findall(r"^\d+ .+", (Path(__file__).parents[2] / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(shown) == 3
    assert [row for row in shown if row not in out] == []


@pytest.mark.parametrize(
    ("name", "label", "least"),
    [("leaf", "species", 0.8), ("penguins", "species", 0.97), ("heart_disease", "diagnosis", 0.5)],
)
def test_real_tables(data, run, name, label, least):
    out = run("learn", data / "tables" / f"{name}.csv", "--label", label, "-o", "m.json").out
    assert least < float(out.split("cross-validation): ")[1].split("%")[0]) / 100 < 0.999
    assert "typical" in run("classify", "m.json", data / "tables" / f"{name}.csv").out


def test_a_model_of_recordings_says_that_it_takes_no_table(learnt, run):
    cs.load("m.json").replace(inputs={"audio": {}}).save("sound.json")
    for command in ("classify", "update"):
        assert (
            "learnt from recordings" in run(command, "sound.json", "leaves.csv", "-o", "x.csv", status=1).err
        )


def test_clustering_says_when_boxes_are_rows(table, run):
    done = run("cluster", "leaves.csv", "--method", "hyperbox", "--theta", 0.05, "-o", "c.json")
    assert "training rows" in done.err
