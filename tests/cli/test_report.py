import html
import shutil
from pathlib import Path

import polars as pl
import pytest


def read(name):
    return html.unescape(Path(name).read_text(encoding="utf-8"))


@pytest.fixture
def learn(run, leaves):
    columns, labels = leaves
    tags = [f"tag-{row:03}" for row in range(len(labels))]
    pl.DataFrame(columns | {"tree": labels, "tag": tags, "finder": "secret"}).write_csv("leaves.csv")
    command = ["learn", "leaves.csv", "--label", "tree", "--id", "tag", "--ignore", "finder", "-o", "m.json"]
    return lambda *more, **options: run(*command, *more, **options)


def test_a_report_agrees_with_classify(run, learn):
    accuracy = learn().out.split("Held-out accuracy")[1].split(": ")[1].split()[0]
    run("classify", "m.json", "leaves.csv", "--id", "tag", "-o", "out.csv")
    done = run("report", "m.json", "leaves.csv", "--id", "tag", "--label", "tree", "-o", "r.html")
    assert "listing 120 of 120 cases" in done.err and not done.out
    page = read("r.html")
    assert f"<b>{accuracy}</b> held-out accuracy" in page
    for tag, reason in pl.read_csv("out.csv").select("tag", "reason").rows():
        assert reason in page.split(f"<td>{tag}</td>")[1].split("</tr>")[0]


def test_only_the_report_made_in_learning_knows_the_unused_columns(run, learn):
    learn("--report", "learnt.html")
    assert "<td>finder</td>" in read("learnt.html") and "judged by a model that never saw it" in read(
        "learnt.html"
    )
    run("report", "m.json", "-o", "later.html", "--title", "Trees")
    later = read("later.html")
    assert "<h1>Trees</h1>" in later and "<td>margin</td><td>category</td>" in later
    assert not any(word in later for word in ("finder", "secret", "tag-0", "leaves.csv"))


@pytest.mark.parametrize("name", ["m.json", "leaves.csv", "missing/r.html"])
def test_a_bad_name_is_refused_before_learning(learn, name):
    assert str(Path(name)) in learn("--report", name, status=1).err
    assert not Path("m.json").exists()


def test_wrong_usage(run, learn):
    learn()
    assert "also an input" in run("report", "m.json", "-o", "m.json", status=1).err
    assert "goes with DATA" in run("report", "m.json", "--id", "tag", "-o", "r.html", status=2).err


def test_the_demo_writes_a_report(run):
    run("demo", "--folder", "demo")
    assert "Like nothing known" in read("demo/report.html")


def test_recordings_are_listed_as_classify_judges_them(run, data):
    import conceptspace as cs

    for bird in ("Rook", "Great Tit"):
        shutil.copytree(data / "birdsong" / bird, Path("birds", bird))
    run("learn", "birds", "-o", "m.json", "--report", "learnt.html")
    assert "6 recordings" in read("learnt.html") and "11,000 Hz" in read("learnt.html")
    main, _ = cs.plot.spectrogram(sorted(Path("birds/Rook").iterdir())[0], cs.load("m.json")).axes
    assert "Rook" in [text.get_text() for text in main.texts]
    Path("birds/broken.wav").write_text("not a sound")
    run("classify", "m.json", "birds", "-o", "out.csv", status=1)
    run("report", "m.json", "birds", "-o", "r.html", status=1)
    page = read("r.html")
    assert "Skipped broken.wav" in page
    assert all(reason in page for reason in pl.read_csv("out.csv")["reason"])


def test_an_ignored_column_shows_no_cell(run, leaves):
    pl.DataFrame(leaves[0] | {"species": leaves[1], "owner": ["secret", "private"] * 60}).write_csv("t.csv")
    run("learn", "t.csv", "--label", "species", "--ignore", "owner", "-o", "m.json", "--report", "r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert "owner" in page
    assert "secret" not in page
