import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score

import conceptspace as cs
from conceptspace import FuzzyNumber, HyperboxClassifier

METHODS = ["exclusion", "simpson", "gfmm", "online", "agglomerative"]
IRIS, SPECIES = load_iris(return_X_y=True)


def corners(rules):
    return np.array([np.transpose([*rule.ranges.values()]) for rule in rules])


def per_class(fitted):
    return [concept.n_regions for concept in fitted.model_]


@pytest.mark.parametrize("constant", [[], [0.5]])
def test_simpsons_1992_example(constant):
    X = [[*row, *constant] for row in [[0.2, 0.2], [0.6, 0.6], [0.5, 0.5], [0.4, 0.3]]]
    fitted = HyperboxClassifier("simpson", theta=0.3, scale=False).fit(X, [1, 2, 1, 2])
    expected = [[[0.2, 0.2], [0.45, 0.5]], [[0.45, 0.3], [0.6, 0.6]]]
    np.testing.assert_allclose(corners(fitted.boxes())[..., :2], expected)


@pytest.mark.parametrize(
    ("theta", "boxes", "passes", "last"), [(0.06, [10, 14, 19], 1, 0.06), (0.3, [1, 5, 4], 16, 0.0618)]
)
def test_gabrys_and_bargielas_iris_table(theta, boxes, passes, last):
    fitted = HyperboxClassifier("gfmm", theta, scale=False, theta_min=0.001).fit(IRIS / 7.9, SPECIES)
    assert (per_class(fitted), fitted.n_iter_, round(fitted.theta_, 4)) == (boxes, passes, last)
    memberships = fitted.membership(IRIS / 7.9)
    np.testing.assert_allclose(memberships[np.arange(150), SPECIES], memberships.max(axis=1))


def test_their_second_procedure_takes_the_published_passes():
    fitted = HyperboxClassifier("gfmm", 0.3, scale=False, theta_min=0.001, contraction="grown")
    fitted.fit(IRIS / 7.9, SPECIES)
    assert (fitted.n_iter_, round(fitted.theta_, 4)) == (7, 0.1594)


def test_shrinking_stops_at_theta_min():
    fitted = HyperboxClassifier("gfmm", 0.3, scale=False, theta_min=0.25).fit(IRIS / 7.9, SPECIES)
    assert (fitted.n_iter_, fitted.theta_) == (2, pytest.approx(0.27))


def test_iris_has_one_exclusion_box():
    fitted = HyperboxClassifier(theta=1, unknown_rate=0).fit(IRIS, SPECIES)
    (shared,) = fitted.exclusion_boxes()
    assert (fitted.n_boxes_, shared.concepts) == (3, (1, 2))
    assert corners([shared]).tolist() == [[[4.9, 2.2, 4.5, 1.4], [7.0, 3.4, 5.1, 1.8]]]
    contested = fitted.contenders(IRIS).sum(axis=1) > 1
    assert np.bincount(SPECIES[contested]).tolist() == [0, 18, 8]
    assert ((fitted.exclusion(IRIS) == 1) == contested).all()
    for e in fitted.explain(IRIS[contested]):
        assert (e.status, {e.nearest, e.runner_up}) == ("ambiguous", {1, 2})


def test_every_class_in_contention_is_named():
    X = np.random.default_rng(0).random((90, 2))
    fitted = HyperboxClassifier(theta=1).fit(X, ["ash", "elm", "oak"] * 30)
    (e,) = fitted.explain([[0.5, 0.5]])
    assert e.status == "ambiguous"
    assert all(name in str(e) for name in ("ash", "elm", "oak"))


@pytest.mark.parametrize("method", METHODS)
def test_the_chosen_size_classifies_iris(method):
    assert cross_val_score(HyperboxClassifier(method), IRIS, SPECIES, cv=3).mean() > 0.9


def test_the_size_shrinks_only_where_the_classes_need_it():
    X = np.random.default_rng(0).random((1500, 2))
    halves, chessboard = X[:, 0] > 0.5, np.floor(X * 4).sum(axis=1) % 2
    assert HyperboxClassifier().fit(X, halves).n_boxes_ == 2
    assert HyperboxClassifier().fit(X, chessboard).theta_ <= 0.2
    assert HyperboxClassifier(scale=False).fit(X * 100, chessboard).theta_ > 1


def test_far_cases_go_to_the_nearest_box_where_membership_is_zero():
    fitted = HyperboxClassifier(theta=0.2, gamma=50).fit([[0], [1], [9], [10]], list("aabb"))
    assert fitted.predict([[-30], [4], [6], [40]]).tolist() == list("aabb")
    assert not fitted.membership([[-30], [4], [6], [40]]).any()


@pytest.mark.parametrize("gamma", [[4, 1], {"a": 4}])
def test_gamma_by_column(gamma):
    fitted = HyperboxClassifier(theta=1, gamma=gamma).fit(pd.DataFrame({"a": [0, 1], "b": [0, 1]}), [0, 0])
    assert fitted.membership([[1.1, 1], [1, 1.1]])[:, 0] == pytest.approx([0.6, 0.9])


def test_intervals_are_learnt_and_judged_whole():
    rows = [[FuzzyNumber.interval(low, high)] for low, high in [(1, 2), (1.5, 3), (7, 9)]]
    fitted = HyperboxClassifier("gfmm", 2.5, gamma=0.1, scale=False).fit(rows, list("aab"))
    assert corners(fitted.boxes()).ravel().tolist() == [1, 3, 7, 9]
    assert fitted.membership([[FuzzyNumber.interval(2, 4)], [2.0]])[:, 0] == pytest.approx([0.9, 1])
    fitted.partial_fit([[FuzzyNumber.interval(20, 21)]], ["c"])
    assert fitted.boxes()[-1].ranges == {"x0": (20, 21)}


def test_only_gfmm_learns_from_unlabelled_rows():
    X, y = [[0.0], [0.1], [0.2], [0.5], [0.9], [1.0]], [None, "a", None, None, "b", None]
    fitted = HyperboxClassifier("gfmm", 0.25, scale=False).fit(X, y)
    assert corners(fitted.boxes()).ravel().tolist() == [0, 0.2, 0.9, 1]
    assert fitted.partial_fit([[0.6]], ["c"]).boxes()[-1].ranges == {"x0": (0.5, 0.6)}
    other = HyperboxClassifier("online", 0.25, scale=False).fit(X, y)
    assert corners(other.boxes()).ravel().tolist() == [0.1, 0.1, 0.9, 0.9]


@pytest.mark.parametrize("method", METHODS[:4])
def test_batches_with_new_classes_give_the_boxes_of_one_fit(method):
    X, y = IRIS[::-1], np.array(["se", "vers", "virginica"])[SPECIES[::-1]]
    whole = HyperboxClassifier(method, 1.0, gamma=0.1, scale=False).fit(X, y)
    parts = HyperboxClassifier(method, 1.0, gamma=0.1, scale=False)
    for start in range(0, 150, 40):
        parts.partial_fit(X[start : start + 40], y[start : start + 40])
    assert parts.boxes() == whole.boxes()
    assert parts.predict(X).tolist() == whole.predict(X).tolist()
    assert [concept.n_examples for concept in parts.model_] == [50, 50, 50]
    assert np.mean([e.status == "unknown" for e in parts.explain(X)]) < 0.1


def test_a_long_stream_remembers_its_start():
    rng = np.random.default_rng(0)
    early, fitted = rng.normal(0, 1, (4000, 2)), HyperboxClassifier(theta=0.5)
    fitted.partial_fit(early, np.zeros(4000, int))
    for _ in range(3):
        fitted.partial_fit(rng.normal(9, 1, (4000, 2)), np.ones(4000, int))
    assert [concept.n_examples for concept in fitted.model_] == [4000, 12000]
    assert np.mean([e.label == 0 for e in fitted.explain(early[:500])]) > 0.94


@pytest.mark.parametrize("method", METHODS)
def test_categories_alone_can_decide(method):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.choice([*"pqrs"], 200), "b": rng.choice([*"xy"], 200)})
    y = table.a.isin([*"pr"]) ^ (table.b == "x")
    assert HyperboxClassifier(method).fit(table, y).score(table, y) == 1


def test_a_blank_neither_lowers_membership_nor_grows_a_box():
    X = [[0.1, np.nan], [0.2, 0.3], [np.nan, 0.4], [0.9, np.nan]]
    fitted = HyperboxClassifier(theta=0.3, scale=False).fit(X, list("aaab"))
    assert [box.ranges for box in fitted.boxes()] == [
        {"x0": (0.1, 0.2), "x1": (0.3, 0.4)},
        {"x0": (0.9, 0.9)},
    ]
    np.testing.assert_allclose(fitted.membership([[np.nan, 0.35], [0.9, 0.6]]), [[1, 1], [0.3, 1]])


def test_pruning_drops_the_boxes_of_wrong_labels():
    rng = np.random.default_rng(0)
    X, fresh = rng.random((2, 2000, 2))
    y = (X[:, 0] > 0.5) ^ (rng.random(2000) < 0.1)
    plain, pruned = (HyperboxClassifier("exclusion", 0.2, prune=p).fit(X, y) for p in (False, True))
    assert pruned.n_boxes_ < plain.n_boxes_
    assert pruned.score(fresh, fresh[:, 0] > 0.5) > plain.score(fresh, fresh[:, 0] > 0.5)


def test_boxes_that_are_training_rows_are_counted():
    fitted = HyperboxClassifier(theta=0.2).fit([[0], [1], [5], [10], [10]], list("aaabb"))
    assert fitted.model_.provenance.stored_rows == 2


@pytest.mark.parametrize(
    "bad",
    [
        {"method": "art"},
        {"theta": 0},
        {"theta": np.nan},
        {"theta": "auto"},
        {"gamma": -1},
        {"gamma": [1, 2]},
        {"shrink": 1},
        {"sigma": 2},
        {"contraction": "both"},
        {"theta_min": 0.1, "method": "agglomerative"},
    ],
    ids=str,
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(cs.InputError, match=next(iter(bad))):
        HyperboxClassifier(**bad).fit(IRIS, SPECIES)


def test_learn_and_describe_from_the_command_line(run, leaves):
    columns, labels = leaves
    pd.DataFrame(columns | {"species": labels}).to_csv("leaves.csv", index=False)
    assert (
        "Held-out"
        in run("learn", "leaves.csv", "--label", "species", "--method", "hyperbox", "-o", "m.json").out
    )
    assert "if length is" in run("describe", "m.json").out
    run("classify", "m.json", "leaves.csv", "-o", "out.csv")
    assert (pd.read_csv("out.csv").nearest == labels).mean() > 0.95
