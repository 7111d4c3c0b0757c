import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import polars as pl
import pytest
import soundfile

import conceptspace as cs
from conceptspace.fuzzy import DiscreteSet, LinguisticVariable, Singleton
from conceptspace.model.performance import Confusion
from conceptspace.report.ranges import Ranges


def texts(things):
    return [thing.get_text() for thing in things]


def test_a_case_leads_with_what_stands_out(model, table):
    odd = table[1].with_columns(width_mm=pl.lit(3.0))
    explanation = model.explain(odd)[0]
    bar = Ranges(model.phrases).of_case(model.index("oak"), model.space.encode(odd), 0, explanation)[0]
    assert (bar.name, bar.cell, bar.role) == ("width", "3 mm", "stands out")
    assert 0 < bar.place < bar.low < bar.middle < bar.high < 1
    (ax,) = cs.plot.case(model, odd).axes
    assert texts(ax.get_yticklabels())[0] == "width" and "3 mm (stands out)" in texts(ax.texts)
    assert ax.get_title("left").replace("\n", " ") == str(explanation)


def test_a_case_with_a_blank_and_a_new_category_against_another_concept(model, table):
    (ax,) = cs.plot.case(model, table.with_columns(margin=pl.lit("spiny")), 0, "lime").axes
    assert {"not measured", "“spiny”", "in none of its examples"} <= set(texts(ax.texts))
    assert ax.get_xlabel().endswith("lime")


def test_salience_is_the_models(model):
    ax = cs.plot.salience(model, most=2).axes[0]
    weights = np.array([concept.salience for concept in model])
    top = np.argsort(-weights.mean(axis=0))[:2]
    np.testing.assert_allclose(ax.collections[0].get_array().filled(0), weights[:, top])
    assert texts(ax.get_yticklabels()) == list(model.classes_)


def test_confusions_have_a_row_for_each_true_concept(model):
    held_out = Confusion(np.array([[5, 2, 0], [0, 7, 0], [0, 0, 1200]]))
    ax = cs.plot.confusions(model.replace(provenance=model.provenance.replace(held_out=held_out))).axes[0]
    cells = {(int(t.get_position()[1]), int(t.get_position()[0])): t.get_text() for t in ax.texts}
    assert cells == {(0, 0): "5", (0, 1): "2", (1, 1): "7", (2, 2): "1,200"}


def test_the_graph_has_the_learners_edges(table, leaves):
    model = cs.DomainClassifier().fit(table, leaves[1]).model_
    (ax,) = cs.plot.domain_graph(model).axes
    assert len(ax.patches) == np.count_nonzero(model.decision.edges)
    assert set(model.classes_) <= set(texts(ax.texts))


def test_fuzzy_numbers_and_sets_show_their_cuts():
    (ax,) = cs.plot.fuzzy([cs.FuzzyNumber.triangle(1, 2, 4), Singleton(np.pi)], cuts=[0.5]).axes
    assert [list(line.get_xdata()) for line in ax.lines if line.get_label() == "cut"] == [
        [1.5, 3],
        [np.pi] * 2,
    ]
    assert ax.lines[2].get_ydata().max() == 1


def test_variables_and_discrete_sets():
    (ax,) = cs.plot.fuzzy(LinguisticVariable.from_knots("age", [20, 40, 60])).axes
    assert ax.get_xlabel() == "age" and texts(ax.get_legend().get_texts()) == ["low", "medium", "high"]
    assert ax.get_xlim()[0] < 20 and ax.get_xlim()[1] > 60
    (ax,) = cs.plot.fuzzy(DiscreteSet({"Boston": 0.8, "LA": 0.6})).axes
    assert [bar.get_height() for bar in ax.patches] == [0.8, 0.6]


def test_convergence_is_the_fits_history(blobs):
    fitted = cs.FuzzyCMeans(3, random_state=0).fit(blobs[0])
    left, right = cs.plot.convergence(fitted).axes
    np.testing.assert_array_equal(left.lines[0].get_ydata(), fitted.objective_history_)
    np.testing.assert_array_equal(right.lines[0].get_ydata(), fitted.shift_history_)


def test_a_spectrogram_boxes_a_tone_and_peaks_at_its_pitch(tmp_path):
    time = np.arange(4 * 22_050) / 22_050
    sound = 0.3 * np.sin(2 * np.pi * 4000 * time) * (abs(time - 2) < 0.25)
    soundfile.write(tmp_path / "a.wav", sound + np.random.default_rng(0).normal(0, 1e-3, len(time)), 22_050)
    main, side = cs.plot.spectrogram(tmp_path / "a.wav").axes
    start, low, end, high = main.patches[0].get_bbox().extents
    assert (start, end) == pytest.approx((1.75, 2.25), abs=0.05) and low < 4 < high
    degrees, kilohertz = side.lines[0].get_data()
    assert kilohertz[degrees.argmax()] == pytest.approx(4, abs=0.1)
    assert texts(cs.plot.spectrogram(tmp_path / "a.wav", start=3).axes[1].texts) == ["nothing\nheard"]


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", ["concept_map", "case", "salience", "domain_graph"])
def test_names_stay_text(name, marked_up, tmp_path):
    model, X, labels = marked_up
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        getattr(cs.plot, name)(model, *[X] * (name == "case"), path=tmp_path / "plot.svg")
    written = "\n".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert "<b>$a^$</b>" in written
    assert name == "case" or labels[50] in written


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("boxes", "hyperbox"), ("fields", "potential"), ("convergence", "FuzzyCMeans"), ("fuzzy", "fuzzy sets")],
)
def test_a_plot_refuses_what_it_cannot_show(model, name, complaint):
    with pytest.raises(cs.InputError, match=complaint):
        getattr(cs.plot, name)(model)


def test_an_unfitted_estimator_is_refused():
    with pytest.raises(cs.InputError, match="fitted"):
        cs.plot.salience(cs.ConceptClassifier())


def test_a_notebook_gets_a_picture_without_pyplot():
    script = (
        "import sys, conceptspace as cs; png = cs.plot.fuzzy(cs.FuzzyNumber.crisp(1))._repr_png_();"
        "assert png[1:4] == b'PNG' and 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
