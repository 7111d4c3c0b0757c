import datetime as dt
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import conceptspace as cs
from conceptspace.regions.cuboids import Cuboids
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.space import Linear, Space


def fit(columns, labels, **settings):
    return cs.ConceptClassifier(n_jobs=1, **settings).fit(pd.DataFrame(columns), labels).model_


def said(model, **cells):
    return model.explain(pd.DataFrame([cells]))[0]


@pytest.fixture(scope="module")
def lengths():
    length = np.r_[np.linspace(40, 50, 21), np.linspace(10, 20, 21)]
    return fit({"length_mm": length, "margin": ["smooth"] * 21 + ["lobed"] * 21}, ["oak"] * 21 + ["elm"] * 21)


def test_values_and_ranges_are_in_the_users_terms(lengths):
    assert str(said(lengths, length_mm=70, margin="lobed")) == (
        "Like nothing known. Nearest is oak, but with longer length (70 mm; usually 40.5–49.5) "
        "and margin “lobed” (usually “smooth”)."
    )


def test_a_typical_case_is_marked_out_from_the_runner_up(model, oak):
    e = model.explain(oak())[0]
    assert (e.label, e.status, e.but) == ("oak", "typical", ())
    assert str(e).startswith("A typical oak: ")
    assert "short length (45 mm, within its usual 41.2–48.9)" in str(e)
    assert ("length_mm", 45.0) in [(piece.dimension, piece.value) for piece in e.because]


def test_an_ambiguous_case_is_pulled_both_ways():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(400, 2)) + np.repeat([[0, 0], [2, 2]], 200, axis=0)
    model = fit({"a": rows[:, 0], "b": rows[:, 1]}, ["oak"] * 200 + ["elm"] * 200)
    line = model.explain(pd.DataFrame({"a": 0.2, "b": np.linspace(1.2, 2.4, 50)}))
    e = next(e for e in line if e.status == "ambiguous" and e.nearest == "oak")
    assert re.fullmatch(
        r"Between oak and elm: low a \(0.2\) points to oak, but \w+ b \(.*\) to elm\.", str(e)
    )
    assert (e.because[0].dimension, e.against[0].dimension) == ("a", "b")


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ({"comparatives": {"length_mm": ["stubbier", "lankier"]}}, "but lankier (90 mm; usually 40.5–49.5)"),
        (
            {"terms": {"length_mm": ["small", "big", "huge"]}, "cuts": {"length_mm": [30, 60]}},
            "but huge (length 90 mm; usually 40.5–49.5)",
        ),
        # A term that the concept shares would be no contrast.
        ({"terms": {"length_mm": ["small", "big"]}}, "but with longer length (90 mm;"),
        ({"names": {"length_mm": "stalk angle"}, "units": {"length_mm": "°"}}, "larger stalk angle (90°;"),
    ],
)
def test_the_users_words_describe_an_oddity(lengths, words, phrase):
    assert phrase in str(said(lengths.with_words(words), length_mm=90, margin="smooth"))


def test_categories_can_have_phrases(lengths):
    worded = lengths.with_words(values={"margin": {"lobed": "a lobed margin", "smooth": "entire"}})
    assert "with a lobed margin (usually entire)" in str(said(worded, length_mm=49, margin="lobed"))


@pytest.mark.parametrize(
    ("cells", "phrase"),
    [
        ({"margin": "spiky"}, "margin “spiky” (never seen before; usually “lobed”)"),
        ({"picked": dt.date(2011, 1, 2)}, "picked 2011-01-02 (usually 2024-05-"),
        ({"width_mm": -1e9}, "smaller width (-1,000,000,000 mm; usually"),
    ],
)
def test_each_kind_of_value_can_stand_out(model, oak, cells, phrase):
    e = model.explain(oak(**cells))[0]
    assert [(e.but[0].dimension, e.but[0].value)] == list(cells.items())
    assert phrase in str(e)


def test_booleans_and_counts():
    model = fit(
        {"legs": [6] * 20 + [4] * 20, "wings": [True] * 20 + [False] * 20, "fur": [False] * 20 + [True] * 20},
        [7] * 20 + [-1] * 20,
    )
    assert re.fullmatch(
        r"Typical of class 7: .*wings = yes.*", str(said(model, legs=6, wings=True, fur=False))
    )
    assert "more legs (8; usually 6)" in str(said(model, legs=8, wings=True, fur=False))
    named = model.replace(provenance=model.provenance.replace(label="Flies"))
    assert "Typical of flies = 7" in str(said(named, legs=6, wings=True, fur=False))
    assert "A typical bee:" in str(said(model.with_words(concepts={7: "bee"}), legs=6, wings=True, fur=False))


def test_a_circular_range_passes_through_zero():
    model = fit(
        {"hue": [350, 355, 5, 10, 110, 115, 125, 130]}, ["red"] * 4 + ["green"] * 4, circular={"hue": 360}
    )
    assert str(said(model, hue=359)).startswith("A typical red: hue 359 (within its usual 350–10).")
    far = said(model, hue=290)
    assert "hue 290 (usually 350–10)" in str(far)
    assert (far.but[0].low, far.but[0].high) == (350, 10)
    assert "hue around 0 (350–10)" in model.describe("red")


def test_fuzzy_values_are_given_as_about():
    sizes = [cs.FuzzyNumber.triangle(x - 1, x, x + 1) for x in [*range(10, 20), *range(40, 50)]]
    model = fit({"size_cm": sizes}, ["small"] * 10 + ["big"] * 10)
    query = pd.DataFrame({"size_cm": [sizes[5], cs.FuzzyNumber.triangle(89, 90, 91)]})
    e = model.explain(query)[1]
    assert "(about 90 cm; usually 40–49)" in str(e)
    assert e.but[0].value.cut(0) == (89, 91)
    (change,) = model.why_not(query, "big")[0].changes
    assert model.explain(pd.DataFrame({"size_cm": [change.to]}))[0].label == "big"


def test_only_blanks_that_matter_are_mentioned(model, oak, table):
    assert str(model.explain(oak(length_mm=None))[0]).endswith("; length was not measured.")
    assert "not measured" not in str(model.explain(oak(picked=None))[0])
    assert str(model.explain(oak(**dict.fromkeys(table.columns)))[0]) == "Nothing was measured."


def test_a_blank_can_be_the_reason():
    rng = np.random.default_rng(0)
    test = np.r_[rng.normal(size=60), np.full(60, np.nan)]
    model = fit({"age": rng.normal(size=120), "test": test}, ["ill"] * 60 + ["well"] * 60)
    e = said(model, age=0.0, test=np.nan)
    assert (e.because[0].dimension, e.because[0].value, str(e).count("not measured")) == ("test", None, 1)


def test_a_clustered_row_with_a_blank_says_so():
    rows = np.array([[0, 0], [1, np.nan], [10, 10], [11, 11]])
    first, second, *_ = cs.FuzzyCMeans(n_clusters=2).fit(rows).explain(rows)
    assert first.nearest == second.nearest
    assert f"cluster {first.nearest}" in str(second)
    assert "not measured" in str(second)


def test_one_concept_has_no_runner_up():
    e = said(fit({"a": np.linspace(0, 1, 30)}, ["oak"] * 30), a=0.5)
    assert (str(e), e.runner_up, e.because) == ("A typical oak: nothing stands out.", None, ())


def test_concepts_without_examples():
    space = Space((Linear.plain("length_mm"), Linear.plain("mass_g")))
    box = cs.Concept("box", (Cuboids.of([0, 1], [[1, 1]], [[2, 2]], 1.0),), graded=True)
    ball = cs.Concept("ball", (Ellipsoid(np.arange(2), np.array([20.0, 1.5]), np.eye(2), 30.0),), graded=True)
    model = cs.ConceptModel(space, (box, ball))
    assert model.explain([[1.5, 1.5], [4, 1.5], [20, 3.5]]).sentences == [
        "A typical box: length 1.5 mm (within its usual 1–2).",
        "Like box, but with longer length (4 mm; usually 1–2).",
        "Like ball, but with unusual mass (3.5 g).",
    ]
    assert model.describe() == (
        "box (written by hand)\n  Usually: length 1–2 mm; mass 1–2 g.\n\n"
        "ball (written by hand)\n  Made of 1 region."
    )
    (change,) = model.why_not([[1.5, 1.5]], "ball")[0].changes
    assert model.explain([[change.to, 1.5]])[0].label == "ball"


def test_rounding_never_brings_a_value_inside_its_range(lengths):
    strict = lengths.replace(oddity_limit=1e-12)
    for length in 49.5 + 10.0 ** -np.arange(1, 10):
        value, high = re.search(
            r"\((\S+) mm; usually \S+–(\S+)\)", str(said(strict, length_mm=length, margin="smooth"))
        ).groups()
        assert float(value) > float(high) == 49.5


def test_a_pushed_column_comes_first_though_it_has_no_weight():
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(300, 8)), np.arange(300) % 3
    rows[:, 0] += 6 * labels
    model = cs.ConceptClassifier(n_jobs=1).fit(rows, labels).model_
    columns = np.arange(300) % 8
    rows[np.arange(300), columns] += 100
    assert [e.but[0].dimension for e in model.explain(rows)] == [model.space.names[at] for at in columns]


def test_strengths_are_differences_of_the_concepts_shares(model, table):
    points = model.space.encode(table)
    shares = {concept.name: concept.shares(points) for concept in model}
    for row, e in enumerate(model.explain(table)):
        pulls = shares[e.runner_up][row] - shares[e.nearest][row]
        strengths = [piece.strength for piece in e.because]
        assert strengths == pytest.approx(
            [pulls[model.space.index(p.dimension)] for p in e.because], rel=1e-3
        )
        assert strengths == sorted(strengths, reverse=True)
        assert len(strengths) <= 3


def test_a_row_reads_the_same_alone_as_among_many(model, table):
    many = model.explain(pl.concat([table] * 40), n_jobs=2)
    assert [str(model.explain(table[row])[0]) for row in range(0, 120, 7)] == many.sentences[-120::7]
    assert [str(many[4096]), str(many[-1])] == [many.sentences[4096], many.sentences[-1]]
    assert many[4090:4100] == list(many)[4090:4100]
    assert pickle.loads(pickle.dumps(many[7])).as_dict() == many[7].as_dict()
    assert len(model.explain(table.head(0))) == 0
    with pytest.raises(IndexError):
        many[4800]


def test_a_label_that_ends_in_a_full_stop_gets_no_second(model, table):
    worded = model.with_words(concepts={name: f"{name} sp." for name in ("oak", "elm", "lime")})
    between = worded.replace(decision=model.decision.replace(closeness=1e-300)).explain(table).sentences
    texts = [*between, *map(str, worded.why_not(table[::40], "elm")), worded.describe()]
    assert any(text.endswith("sp.") for text in between)
    assert not any(".." in text for text in texts)
