"""What every estimator promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import conceptspace as cs

NAMES = [
    "ConceptClassifier",
    "PotentialClassifier",
    "DomainClassifier",
    "HyperboxClassifier",
    "LogicTensorClassifier",
    "FuzzyCMeans",
    "HyperboxClustering",
]
ESTIMATORS = [getattr(cs, name)() for name in NAMES]
WAIVED = {"check_sample_weight_equivalence_on_dense_data": "Repeated rows fall into other folds."}


@pytest.fixture(scope="module", params=ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def fitted(request, leaves):
    columns, labels = leaves
    return clone(request.param).fit(pd.DataFrame(columns), labels)


def answers(model, X):
    numbers = np.column_stack([model.predict_proba(X), model.membership(X), model.novelty(X)])
    return model.predict(X).tolist(), numbers.tolist(), [str(e) for e in model.explain(X)]


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=lambda _: WAIVED)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_every_dataframe_library_gives_the_same_model(fitted, leaves, make_frame):
    columns, labels = leaves
    other = clone(fitted).fit(make_frame(columns), labels)
    assert answers(other, make_frame(columns)) == answers(fitted, pd.DataFrame(columns))


def test_columns_are_matched_by_name(fitted, leaves):
    table = pd.DataFrame(leaves[0])
    assert answers(fitted, table.iloc[:, ::-1].assign(extra="x")) == answers(fitted, table)
    with pytest.raises(cs.InputError, match="length_mm"):
        fitted.predict(table.drop(columns="length_mm"))


def test_saved_and_pickled_models_answer_alike(fitted, leaves, tmp_path):
    table = pd.DataFrame(leaves[0])
    expected = answers(fitted, table)
    fitted.model_.save(tmp_path / "model.json")
    loaded = cs.load(tmp_path / "model.json")
    assert answers(loaded, table) == expected
    assert loaded.describe() == fitted.describe()
    assert answers(pickle.loads(pickle.dumps(fitted)), table) == expected


def test_explanations_agree_with_predictions(fitted, leaves):
    table = pd.DataFrame(leaves[0])
    explanations, nearest = fitted.explain(table), fitted.predict_proba(table).argmax(axis=1)
    rows = np.arange(len(table))
    assert [e.nearest for e in explanations] == fitted.predict(table).tolist()
    assert [e.probability for e in explanations] == pytest.approx(fitted.predict_proba(table)[rows, nearest])
    memberships = fitted.membership(table)
    assert [e.membership for e in explanations] == pytest.approx(memberships[rows, nearest], abs=1e-5)
    assert ((memberships >= 0) & (memberships <= 1)).all()
    assert all((e.label is None) == (e.status == "unknown") for e in explanations)


def test_far_and_empty_rows_are_unknown(fitted, leaves):
    table = pd.DataFrame(leaves[0]).head(2).astype(object)
    table.loc[0, "length_mm"], table.loc[1] = 1e6, None
    assert [e.status for e in fitted.explain(table)] == ["unknown", "unknown"]
    assert np.isfinite(fitted.predict_proba(table)).all()


def test_no_rows_give_no_answers(fitted, leaves):
    assert answers(fitted, pd.DataFrame(leaves[0]).head(0)) == ([], [], [])


def test_results_do_not_depend_on_the_threads(fitted, leaves):
    columns, labels = leaves
    table = pd.DataFrame(columns)
    one, three = (clone(fitted).set_params(n_jobs=n).fit(table, labels) for n in (1, 3))
    many = pd.concat([table] * 40)
    assert answers(one, many) == answers(three, many)


def test_pipeline_and_grid_search(fitted, leaves):
    columns, labels = leaves
    X = pd.DataFrame(columns)[["length_mm", "width_mm"]]
    pipeline = make_pipeline(StandardScaler(), clone(fitted))
    grid = {f"{pipeline.steps[-1][0]}__unknown_rate": [0.02, 0.1]}
    scoring, least = ("accuracy", 0.85) if is_classifier(fitted) else ("adjusted_rand_score", 0.4)
    assert (
        GridSearchCV(pipeline, grid, cv=KFold(2, shuffle=True, random_state=0), scoring=scoring)
        .fit(X, labels)
        .best_score_
        > least
    )
