"""Adding examples to a model that holds no rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import RepeatedStratifiedKFold

import conceptspace as cs


def counts(learner):
    return [concept.n_examples for concept in learner.model_]


@pytest.fixture(scope="module")
def titanic(data):
    table = pd.read_csv(data / "tables/titanic.csv").drop(columns=["name", "ticket", "cabin"])
    return table.drop(columns="survived"), table["survived"]


@pytest.mark.parametrize("cap", [None, 8])
def test_the_models_own_table_counts_once_however_it_has_grown_or_been_sorted(titanic, cap):
    X, y = titanic
    learner = cs.ConceptClassifier(cap).fit(X[:641], y[:641])
    assert counts(learner.partial_fit(X[:641], y[:641])) == np.bincount(y[:641]).tolist()
    assert counts(learner.partial_fit(X[641:700], y[641:700])) == np.bincount(y[:700]).tolist()
    order = np.random.default_rng(0).permutation(len(y))
    learner.partial_fit(X.iloc[order], y.iloc[order])
    assert counts(learner) == np.bincount(y).tolist()
    assert learner.predict_proba(X) == pytest.approx(
        cs.ConceptClassifier(cap).fit(X, y).predict_proba(X), abs=1e-5
    )


def test_a_table_with_only_some_of_the_earlier_rows_is_refused():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 3)), rng.integers(0, 2, 400)
    learner = cs.ConceptClassifier().fit(X[:200], y[:200]).partial_fit(X[200:300], y[200:300])
    for rows in (slice(200, 400), slice(50, 400)):
        with pytest.raises(cs.InputError, match="would count twice"):
            learner.partial_fit(X[rows], y[rows])
    assert sum(counts(learner)) == 300


def test_new_answers_to_a_few_questions_are_not_taken_for_the_old_ones():
    answers = pd.DataFrame(np.random.default_rng(0).random((500, 3)) < 0.5, columns=list("abc"))
    labels = answers["a"] & answers["b"]
    learner = cs.ConceptClassifier().fit(answers[:200], labels[:200]).partial_fit(answers[200:], labels[200:])
    assert sum(counts(learner)) == 500 and learner.score(answers, labels) == 1


def test_ten_updates_of_a_small_model_stay_near_learning_at_once(data):
    table, gaps = pd.read_csv(data / "tables/vehicle.csv"), []
    X, y = table.drop(columns="Class"), table["Class"]
    for train, test in RepeatedStratifiedKFold(n_splits=3, n_repeats=3, random_state=0).split(X, y):
        whole, updated = cs.ConceptClassifier(8).fit(X.iloc[train], y.iloc[train]), cs.ConceptClassifier(8)
        for rows in np.array_split(np.random.default_rng(0).permutation(train), 11):
            updated.partial_fit(X.iloc[rows], y.iloc[rows])
        gaps.append(whole.score(X.iloc[test], y.iloc[test]) - updated.score(X.iloc[test], y.iloc[test]))
        assert counts(updated) == counts(whole)
    assert np.mean(gaps) < 0.02  # Nine folds measure the gap only to about half a point.


def test_an_update_keeps_the_interactions_and_learns_a_new_category():
    def cases(seed, kinds):
        rng = np.random.default_rng(seed)
        table = (
            pd.DataFrame(rng.uniform(-1, 1, (1500, 6))).add_prefix("x").assign(kind=rng.choice(kinds, 1500))
        )
        return table, ((table["x0"] > 0.5) & (table["x1"] < 0)) | (table["kind"] == "new")

    learner = cs.ConceptClassifier().fit(*cases(0, list("abc")))
    table, labels = cases(1, list("abc"))
    assert learner.partial_fit(table[:20], labels[:20]).score(*cases(2, list("abc"))) > 0.98
    assert "less accurate than learning from all the examples at once" in " ".join(learner.notes_)
    learner.partial_fit(*cases(3, ["a", "b", "new"]))
    assert learner.score(*cases(4, ["a", "b", "c", "new"])) > 0.96


def test_the_statuses_keep_their_rates_through_small_updates():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 3000)
    X = rng.standard_t(5, (3000, 4)) + 2.5 * y[:, None]
    learner = cs.ConceptClassifier().fit(X[:600], y[:600])
    for start in range(600, 700, 20):
        learner.partial_fit(X[start : start + 20], y[start : start + 20])
    statuses = np.array(learner.explain(X[700:]).column("status"))
    assert np.mean(statuses == "unknown") < 0.04 and np.mean(statuses == "typical") > 0.75
