import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine, make_classification, make_moons
from sklearn.model_selection import cross_val_score

import conceptspace as cs
from conceptspace.learn.default import recipe

TWO = [[0], [1], [2], [10], [11], [12]]


def blobs(rng, rows, columns):
    y = rng.integers(0, 3, rows)
    return rng.normal(size=(rows, columns)) + 6 * (np.arange(columns) == y[:, None]), y


@pytest.mark.parametrize(
    ("X", "y", "least"),
    [(*load_wine(return_X_y=True), 0.96), (*make_moons(300, noise=0.15, random_state=0), 0.96)],
    ids=["wine", "moons"],
)
@pytest.mark.parametrize("max_regions", [None, 8])
def test_accuracy(X, y, least, max_regions):
    assert cross_val_score(cs.ConceptClassifier(max_regions), X, y).mean() > least


@pytest.mark.parametrize("names", [("oak", "elm"), (-1, 7), ("unknown", "None"), (False, True), (1.0, 2.0)])
def test_labels_come_back_as_they_were(names, tmp_path):
    learner = cs.ConceptClassifier().fit(TWO, [names[0]] * 3 + [names[1]] * 3)
    learner.model_.save(tmp_path / "m.json")
    for model in (learner, cs.load(tmp_path / "m.json")):
        assert repr(tuple(model.predict([[1], [11]]).tolist())) == repr(names)
        assert repr(tuple(e.label for e in model.explain([[1], [11]]))) == repr(names)


@pytest.mark.parametrize("far", [1e6, -1e6, 1e300, 100])
def test_a_far_case_is_unknown(far):
    learner = cs.ConceptClassifier().fit(TWO, list("AAABBB"))
    assert learner.membership([[far]]).max() < 1e-3
    assert learner.explain([[far]])[0].status == "unknown"
    assert learner.predict_proba([[far]]).sum() == pytest.approx(1)


def test_an_odd_value_is_told_in_the_users_units(leaves):
    learner = cs.ConceptClassifier().fit(pd.DataFrame(leaves[0]), leaves[1])
    case = pd.DataFrame(leaves[0]).iloc[[1]].assign(width_mm=5.0, margin="lobed")
    (explanation,) = learner.explain(case)
    assert (explanation.nearest, explanation.but[0].dimension, explanation.but[0].value) == (
        "oak",
        "width_mm",
        5,
    )
    assert "5 mm" in str(explanation)


def test_a_new_category_is_unusual(leaves):
    learner = cs.ConceptClassifier().fit(pd.DataFrame(leaves[0]), leaves[1])
    (explanation,) = learner.explain(pd.DataFrame(leaves[0]).iloc[[1]].assign(margin="spiny"))
    assert (explanation.status, explanation.label, explanation.but[0].value) == ("unusual", "oak", "spiny")


def test_a_circular_dimension_wraps_round():
    hues = pd.DataFrame({"hue": [350, 355, 5, 10, 110, 115, 125, 130]})
    model = cs.ConceptClassifier(circular={"hue": 360}).fit(hues, ["red"] * 4 + ["green"] * 4).model_
    inside, outside = model["red"].membership(pd.DataFrame({"hue": [359, 180]}))
    assert inside > 0.8
    assert outside < 0.01
    centre = model.space.decode(model["red"].extent.centre[None])[0, 0]
    assert min(centre, 360 - centre) == pytest.approx(0, abs=1e-4)


def test_a_lone_example_a_missing_label_and_an_empty_row():
    learner = cs.ConceptClassifier().fit([*TWO, [30], [5], [None]], [*"AAABBB", "C", None, "A"])
    assert [concept.n_examples for concept in learner.model_] == [3, 3, 1]
    notes = " ".join(learner.notes_)
    assert "C (1)" in notes
    assert "without a label were left out: 1" in notes
    assert "nothing measured were left out: 1" in notes
    assert [e.label for e in learner.explain([[30], [None]])] == ["C", None]


@pytest.mark.parametrize("columns", [3, 40])
@pytest.mark.parametrize("rate", [0.02, 0.1])
def test_statuses_come_at_their_stated_rates(columns, rate):
    rng = np.random.default_rng(0)
    learner = cs.ConceptClassifier(unknown_rate=rate).fit(*blobs(rng, 1200, columns))
    statuses = np.array([e.status for e in learner.explain(blobs(rng, 3000, columns)[0])])
    assert 0.4 * rate < (statuses == "unknown").mean() < 1.5 * rate
    assert 0.78 < (statuses == "typical").mean() < 0.89


def test_novelty_sees_a_column_that_does_not_classify():
    X, y = blobs(np.random.default_rng(0), 300, 200)
    learner = cs.ConceptClassifier().fit(X, y)
    idle = np.setdiff1d(np.arange(200), learner.model_[0].extent.axes)[0]
    X[0, idle] = 100
    (explanation,) = learner.explain(X[:1])
    assert (explanation.status, explanation.but[0].dimension) == ("unknown", f"x{idle}")


def test_halfway_between_overlapping_concepts_is_ambiguous():
    x = np.random.default_rng(0).normal(size=(1000, 1))
    learner = cs.ConceptClassifier().fit(np.vstack([x - 1, 1 - x]), np.repeat(["low", "high"], 1000))
    assert [e.status for e in learner.explain([[-1.5], [0], [1.5]])] == ["typical", "ambiguous", "typical"]


def test_a_change_of_unit_changes_no_verdict():
    X, y = load_wine(return_X_y=True)
    scaled = X * np.geomspace(1e-6, 1e6, X.shape[1])
    first, second = (cs.ConceptClassifier().fit(T[::2], y[::2]).explain(T[1::2]) for T in (X, scaled))
    assert [(e.label, e.status) for e in first] == [(e.label, e.status) for e in second]


def test_weights_count_and_a_weight_of_zero_removes_a_row():
    X, y = make_classification(400, 4, class_sep=0.3, flip_y=0.3, random_state=0)
    plain = cs.ConceptClassifier().fit(X, y)
    assert cs.ConceptClassifier().fit(X, y, 1 + 4 * y).predict(X).mean() > plain.predict(X).mean() + 0.15
    padded = cs.ConceptClassifier().fit(np.vstack([X, X * 9]), np.r_[y, 1 - y], np.repeat([1, 0], 400))
    np.testing.assert_allclose(padded.predict_proba(X), plain.predict_proba(X))


@pytest.mark.parametrize("cap", [1, 2, 3, 8])
def test_max_regions_is_a_cap(cap):
    model = cs.ConceptClassifier(cap).fit(*load_wine(return_X_y=True)).model_
    assert max(concept.n_regions for concept in model) == cap


def test_the_size_is_capped_and_a_rare_concept_survives(monkeypatch):
    monkeypatch.setattr(recipe, "MAX_MASSES", 100)
    monkeypatch.setattr(recipe, "SAMPLE_ROWS", 1000)
    X, y = blobs(np.random.default_rng(0), 5000, 4)
    X[:6], y[:6] = X[:6] / 10 - 8, 3
    learner = cs.ConceptClassifier().fit(X, y)
    assert 80 <= sum(concept.masses.n_parts for concept in learner.model_) <= 101
    assert [concept.n_examples for concept in learner.model_] == np.bincount(y).tolist()
    assert learner.predict(X[:6]).tolist() == [3] * 6


@pytest.mark.parametrize(
    ("X", "y"),
    [([[1.0, 2]], ["a"]), (TWO, ["a"] * 6), ([[1.0], [1.0]], ["a", "b"]), (np.eye(4, 3000), list("aabb"))],
    ids=["one row", "one concept", "constant", "wide"],
)
def test_degenerate_tables_give_a_model(X, y):
    learner = cs.ConceptClassifier().fit(X, y)
    assert learner.explain(X)[0].status != "unknown"
    assert learner.explain(np.array(X) + 1e4)[0].status == "unknown"


@pytest.mark.parametrize("max_regions", [None, 8])
def test_a_saved_model_takes_a_new_concept(leaves, tmp_path, max_regions):
    table, labels = pd.DataFrame(leaves[0]), np.array(leaves[1])
    old = (labels != "lime") & (np.arange(120) % 4 > 0)
    cs.ConceptClassifier(max_regions).fit(table[old], labels[old]).model_.save(tmp_path / "m.json")
    learner = cs.ConceptClassifier.from_model(cs.load(tmp_path / "m.json"))
    learner.partial_fit(table[~old], np.char.replace(labels[~old], "oak", "Oak "))
    assert {c.name: c.n_examples for c in learner.model_} == {"elm": 40, "lime": 40, "oak": 40}
    assert learner.score(table, labels) > 0.97
    assert all(concept.masses.n_parts <= (max_regions or 13) for concept in learner.model_)


def test_updating_recalls_the_usual_values(leaves):
    table, labels = pd.DataFrame(leaves[0]).drop(columns="width_mm"), np.array(leaves[1])
    updated = cs.ConceptClassifier().fit(table[:100], labels[:100]).partial_fit(table[100:], labels[100:])
    for recalled, whole in zip(updated.model_, cs.ConceptClassifier().fit(table, labels).model_, strict=True):
        np.testing.assert_allclose(recalled.usual.high[[0, 3]], whole.usual.high[[0, 3]], atol=3)
        np.testing.assert_allclose(
            np.sort(recalled.usual.frequencies[1]), np.sort(whole.usual.frequencies[1]), atol=0.1
        )


def test_blanks_do_not_make_an_ordinary_case_unknown():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 900)
    X = rng.normal(size=(900, 6)) + 20 * rng.normal(size=(3, 6))[y]
    learner = cs.ConceptClassifier().fit(X[:600], y[:600])
    X[600:, 2:] = np.nan
    assert np.mean([e.status == "unknown" for e in learner.explain(X[600:])]) < 0.03


def test_concepts_of_a_single_group_are_not_marked_down():
    rng = np.random.default_rng(0)
    centres, labels = rng.normal(size=(20, 20)), np.repeat(np.arange(20), [1] * 10 + [2] * 10)
    groups = np.repeat(np.arange(30), np.where(labels < 10, 100, 10))
    X = (centres[labels] + rng.normal(0, 0.6, (30, 20)))[groups] + rng.normal(0, 0.6, (len(groups), 20))
    learner, truth = cs.ConceptClassifier().fit(X, labels[groups], groups=groups), np.arange(500) % 10
    assert learner.score(centres[truth] + rng.normal(0, 0.85, (500, 20)), truth) > 0.85
