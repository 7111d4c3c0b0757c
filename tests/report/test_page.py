import html

import numpy as np
import polars as pl
import pytest

import conceptspace as cs
from conceptspace.concepts import write_concept, write_space


def page_of(model, folder, *arguments, **options):
    model.report(folder / "report.html", *arguments, **options)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_a_model_file_alone_tells_how_the_data_was_read(model, tmp_path):
    model.save(tmp_path / "model.json")
    page = page_of(cs.load(tmp_path / "model.json"), tmp_path)
    for column, kind in {
        "length_mm": "number",
        "margin": "category",
        "hairy": "yes or no",
        "picked": "date",
    }.items():
        assert f"<td>{column}</td><td>{kind}</td>" in page
    for concept in model:
        assert all(
            line.strip() in html.unescape(page) for line in model.describe(concept.name).split("\n")[1:]
        )
    assert 'id="cases"' not in page and "unknown_rate" in page and "Gärdenfors" in page


def test_a_report_is_repeatable(model, table, tmp_path):
    assert page_of(model, tmp_path, table, n_jobs=1) == page_of(model, tmp_path, table, n_jobs=2)


@pytest.mark.parametrize(
    ("learner", "mention"),
    [
        ("PotentialClassifier", "Jagiełło"),
        ("DomainClassifier", "domains that they form"),
        ("HyperboxClassifier", "Rules"),
        ("LogicTensorClassifier", "Bechberger"),
        ("FuzzyCMeans", "cluster 0"),
    ],
)
def test_every_kind_of_model_has_a_report(learner, mention, table, leaves, tmp_path):
    page = page_of(getattr(cs, learner)(random_state=0).fit(table, leaves[1]).model_, tmp_path, table)
    assert mention in page and page.count("<details") == len(table)


@pytest.mark.parametrize(
    "X",
    [
        pl.DataFrame({"colour": ["red", "blue"] * 10}),
        pl.DataFrame({"colour": ["red", "blue"] * 10, "shape": ["flat"] * 5 + ["round"] * 15}),
        cs.FuzzyNumber.triangle(*(np.tile([1.0, 5.0], 10) + np.arange(20) / 20 + step for step in range(3))),
    ],
    ids=["one category", "two categories", "fuzzy numbers"],
)
def test_spaces_without_two_plain_numbers(X, tmp_path):
    page = page_of(cs.PotentialClassifier().fit(X, ["a", "b"] * 10).model_, tmp_path, X)
    assert "Map of the concepts" in page and page.count("<details") == 20


def test_a_model_written_by_hand(tmp_path):
    space = write_space({"colour": ["hue"], "size": ["length", "width"]}, circular={"hue": 360})
    red = write_concept("red", space, {"hue": (350, 10)}, c=0.1)
    long = write_concept("long", space, {"length": (5, 9), "width": (1, 2)}, c=1)
    page = page_of(cs.ConceptModel(space, (red, long)), tmp_path, np.array([[0, 1, 5], [180, 6, 1.5]]))
    assert "written by hand" in page and "no accuracy can be given" in page and "period 360" in page
    assert "350–10" in red._repr_html_()


def test_a_long_table_stays_small_and_says_what_it_lists(model, table, tmp_path):
    page = page_of(model, tmp_path, table.sample(100_000, with_replacement=True, seed=0))
    assert len(page.encode()) < 5_000_000
    assert "lists 1,000 of the 100,000 rows" in page and page.count("<details") == 1_000


def test_notebooks_show_names_as_text(marked_up):
    model, X, labels = marked_up
    explanations = model.explain(X)
    for thing in (model, model[labels[0]], explanations, explanations[0]):
        shown = thing._repr_html_()
        assert html.escape(labels[0]) in shown
        assert not any(tag in shown for tag in ("<img", "<hr", "<blink", "</script", "<!--"))


def test_a_notebook_shows_an_explanations_evidence(model, table):
    explanation = model.explain(table[1].with_columns(width_mm=pl.lit(3.0)))[0]
    shown = html.unescape(explanation._repr_html_())
    assert str(explanation) in shown and "<td>stands out</td><td>width_mm</td><td>3</td>" in shown
