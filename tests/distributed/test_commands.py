import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sounds import falling, rising, scene, write, write_chirps

import conceptspace as cs


def write_parts(table, rows, folder="parts"):
    Path(folder).mkdir()
    for at, part in enumerate(table.iter_slices(rows)):
        part.write_csv(f"{folder}/{at}.csv")


def same_file(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


@pytest.mark.parametrize("ids", [[], ["--id", "sample"]])
def test_classifying_parts_equals_classifying_the_whole(run, files, where, ids):
    run("classify", files / "model.json", files / "whole.csv", "-o", "whole.csv", *ids)
    run("classify", files / "model.json", files / "parts", "-o", "parts.csv", *ids, *where)
    assert same_file("whole.csv", "parts.csv")
    assert pl.read_csv("parts.csv").height == 600


def test_a_pattern_or_one_file_is_found_from_the_commands_folder(run, files, plants, where):
    write_parts(plants, 50)
    run("classify", files / "model.json", "parts/1*.csv", "--id", "sample", "-o", "out.csv", *where)
    ids = pl.read_csv("out.csv", infer_schema=False)["sample"].to_list()
    assert ids == [*plants["sample"][50:100], *plants["sample"][500:]]
    run("classify", files / "model.json", "parts/3.csv", "-o", "out.csv", *where)
    assert pl.read_csv("out.csv").height == 50


def test_errors_and_notes_name_the_part(run, files, plants, where):
    write_parts(plants.head(90), 30)
    plants[30:60].with_columns(pl.col("length").cast(str).shift(fill_value="torn")).write_csv("parts/1.csv")
    arguments = ["classify", files / "model.json", "parts", "-o", "out.csv", *where]
    assert f"{Path('parts/1.csv')}: In 'length', 1 cell is not a number" in run(*arguments).err
    before = Path("out.csv").read_bytes()
    plants.drop("width").write_csv("parts/2.csv")
    for command in (arguments, ["learn", "parts", "--label", "species", "-o", "m.json", *where]):
        error = run(*command, status=1).err.splitlines()[-1]
        assert "2.csv: " in error and "'width'" in error
    assert Path("out.csv").read_bytes() == before


def test_what_is_no_table_in_parts_is_refused(run, files, plants):
    model = files / "model.json"
    assert "No file matches" in run("classify", model, "none/*.csv", status=1).err
    write_parts(plants, 300)
    assert "also an input" in run("classify", model, "parts", "-o", "parts/0.csv", status=1).err
    for at in range(2):
        plants.clear().write_csv(f"parts/{at}.csv")
    assert "no rows" in run("classify", model, "parts", status=1).err
    assert "no rows" in run("learn", "parts", "--label", "species", "-o", "m.json", status=1).err
    write(Path("parts/a.wav"), scene(1))
    assert "matches recordings" in run("classify", model, "parts/*", status=1).err


def test_a_small_table_is_learnt_as_from_one_file(run, files, plants, where):
    options = ["--label", "species", "--id", "sample"]
    run("learn", files / "whole.csv", *options, "-o", "whole.json")
    run("learn", files / "parts", *options, "-o", "parts.json", *where)
    assert same_file("whole.json", "parts.json")


def test_a_large_table_keeps_rare_concepts_true_counts_and_one_reading(run, where, monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.learning._GLIMPSED_ROWS", 1_000)
    rng, n = np.random.default_rng(0), 70_000
    kind = rng.integers(2, size=n)
    kind[[40_123, 40_456, 69_000, 69_500, 69_777, 69_888]] = 2
    row = np.arange(n)
    table = pl.DataFrame(
        {
            "counter": row,
            "size": (kind * 10 + rng.normal(size=n)).round(2),
            # Only the last part shows that these are codes, and only one row that the dose varies.
            "code": np.where(row < 60_000, rng.choice(["10", "20"], n), "007"),
            "dose": np.where(row == 31_313, 2.5, 1.5),
            "site": rng.integers(40, size=n),
            "kind": np.where(row == 5, ["Ant", "Bee"][kind[5]], np.array(["ant", "bee", "wasp"])[kind]),
        }
    )
    write_parts(table, 10_000)
    done = run(
        "learn", "parts", "--label", "kind", "--group", "site", "--max-regions", 1, "-o", "m.json", *where
    )
    model = cs.load("m.json")
    assert [(c.name, c.n_examples) for c in model] == list(
        zip(["ant", "bee", "wasp"], np.bincount(kind), strict=True)
    )
    assert model.space.names == ("size", "code", "dose")
    assert "007" in model.space.dimensions[1].categories
    assert model.predict(table.filter(kind == 2)).tolist() == ["wasp"] * 6
    assert "by group" in model.provenance.validation
    assert "of the 70,000 rows" in done.err


@pytest.mark.parametrize("method", [["-k", 3, "--noise"], ["--method", "hyperbox", "--theta", 0.5]])
def test_clustering_parts_agrees_with_the_whole(run, files, where, method):
    options = ["--ignore", "species,sample", *method]
    whole = run("cluster", files / "whole.csv", *options, "-o", "whole.json")
    parts = run("cluster", files / "parts", *options, "-o", "parts.json", *where)
    assert_frame_equal(pl.read_csv("whole.degrees.csv"), pl.read_csv("parts.degrees.csv"), abs_tol=2e-6)
    assert parts.out.replace("parts.", "whole.") == whole.out


def test_recordings_on_a_cluster_equal_those_heard_here(run, cluster, monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.recordings._TASK_FILES", 2)
    remote = ["--scheduler", cluster.scheduler_address]
    write_chirps(Path("chirps"))
    Path("chirps/notes.csv").write_text("a table beside recordings,is no part\n1,2\n")
    run("learn", "chirps", "-o", "here.json")
    run("learn", "chirps", "-o", "there.json", *remote)
    assert same_file("here.json", "there.json")
    for at in range(3):
        write(Path(f"night/{at}.wav"), scene(12, [(1 + at, rising()), (9, falling())], seed=at))
    Path("night/1-broken.wav").write_bytes(b"not sound")
    for command, suffix in (("classify", "csv"), ("scan", "csv"), ("scan", "txt")):
        run(command, "here.json", "night", "-o", f"here.{suffix}", status=1)
        done = run(command, "here.json", "night", "-o", f"there.{suffix}", *remote, status=1)
        assert "Skipped 1-broken.wav" in done.err
        assert same_file(f"here.{suffix}", f"there.{suffix}")
    assert pl.read_csv("there.txt", separator="\t")["Selection"].to_list() == [1, 2, 3, 4, 5, 6]
    assert not list(Path().glob(".*.resume"))


def test_without_dask_parts_work_and_a_scheduler_gets_advice(files, tmp_path):
    program = (
        "import sys; sys.modules.update(dask=None, distributed=None); import conceptspace.cli as c; c.main()"
    )

    def run(*arguments):
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)

    learnt = run("learn", files / "parts", "--label", "species", "-o", tmp_path / "m.json")
    assert learnt.returncode == 0, learnt.stderr
    classify = ["classify", tmp_path / "m.json", files / "parts"]
    assert len(run(*classify).stdout.splitlines()) == 601
    refused = run(*classify, "--scheduler", "unused")
    assert refused.returncode == 1 and 'pip install "conceptspace[dask]"' in refused.stderr
