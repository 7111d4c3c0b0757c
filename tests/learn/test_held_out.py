"""The held-out pass: what stays together, and what its result may not depend on."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine

import conceptspace as cs
from conceptspace.learn import validation
from conceptspace.learn.folds import assign_folds
from conceptspace.model.file import to_json

CLASSIFIERS = ["Concept", "Potential", "Domain", "Hyperbox", "LogicTensor"]


def make(name, **settings):
    return getattr(cs, f"{name}Classifier")(**settings)


def noise(rows=150, columns=5, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x"), rng.integers(0, 2, rows)


def verdicts(learner, X):
    return [(e.label, e.status, round(e.probability, 5), round(e.p_value, 5)) for e in learner.explain(X)]


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_groups_together_and_every_concept_learnable(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(0, 12, 80)
    labels = np.unique((groups + (rng.random(80) < 0.05)) % 7, return_inverse=True)[1]
    folds = assign_folds(labels, groups)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    assert all(set(labels[folds != fold]) == set(labels) for fold in set(folds) - {-1})


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_copies_cannot_lift_the_accuracy_of_random_labels(name):
    X, y = noise()
    rows = np.random.default_rng(1).integers(0, len(X), 3 * len(X))
    assert make(name).fit(X.iloc[rows], y[rows]).model_.provenance.held_out.accuracy < 0.65


def test_a_table_three_times_over_gives_the_same_figure_and_verdicts(data):
    table = pd.read_csv(data / "tables/pima_diabetes.csv")
    once, thrice = (
        cs.ConceptClassifier().fit(t.drop(columns="class"), t["class"])
        for t in (table, pd.concat([table] * 3))
    )
    first, second = once.model_.provenance.held_out, thrice.model_.provenance.held_out
    assert second.accuracy == first.accuracy < 0.8
    assert second.interval == pytest.approx(first.interval)
    assert [c.n_examples for c in thrice.model_] == [3 * c.n_examples for c in once.model_]
    assert verdicts(thrice, table) == verdicts(once, table)


def test_copies_under_other_ids_and_in_other_groups_stay_together():
    X, y = noise()
    twice = pd.concat([X, X], ignore_index=True).assign(name=[f"row {at}" for at in range(300)])
    learner = cs.ConceptClassifier().fit(twice, np.tile(y, 2), groups=np.arange(300))
    assert learner.model_.provenance.held_out.accuracy < 0.65


@pytest.mark.parametrize("levels", [4, 1000])
def test_counts_give_the_model_of_the_rows_repeated(levels):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.integers(0, levels, 60), "kind": rng.choice(["a", "b"], 60)})
    y, counts = X["size"] + rng.normal(0, levels / 4, 60) > levels / 2, rng.integers(1, 30, 60)
    rows = rng.permutation(np.repeat(np.arange(60), counts))
    counted = cs.ConceptClassifier().fit(X, y, counts).model_
    repeated = cs.ConceptClassifier().fit(X.iloc[rows], y.iloc[rows]).model_
    assert counted.provenance.checksum.examples == repeated.provenance.checksum.examples
    assert to_json(counted.replace(provenance=repeated.provenance)) == to_json(repeated)


def test_equal_rows_of_a_coarse_table_are_separate_cases():
    answers = pd.DataFrame(np.random.default_rng(0).random((400, 3)) < 0.5, columns=list("abc"))
    learner = cs.ConceptClassifier().fit(answers, answers["a"] ^ answers["b"] ^ answers["c"])
    assert learner.model_.provenance.held_out.accuracy == 1
    assert min(learner.explain(answers).column("probability")) > 0.9


@pytest.mark.parametrize("name", ["Concept", "Potential", "Domain", "LogicTensor"])
def test_the_order_of_the_rows_changes_nothing(name, leaves):
    table, labels = pd.DataFrame(leaves[0]), np.array(leaves[1])
    groups, order = np.arange(120) // 3, np.random.default_rng(0).permutation(120)
    first = make(name).fit(table, labels, groups=groups)
    second = make(name).fit(table.iloc[order], labels[order], groups=groups[order])
    assert to_json(second.model_) == to_json(first.model_)


def test_the_seed_hardly_changes_how_many_artefacts_are_unknown(data):
    rocks, artefacts = (
        pd.read_csv(data / f"field/{name}.csv") for name in ("toolstone", "toolstone_artefacts")
    )
    counts = []
    for seed in range(8):
        table = rocks.sample(frac=1, random_state=seed)
        learner = cs.ConceptClassifier(random_state=seed).fit(
            table.drop(columns="Locality"), table["Locality"]
        )
        counts.append(learner.explain(artefacts).column("status").count("unknown"))
    assert learner.model_.provenance.group == "sample"
    assert np.ptp(counts) <= 0.03 * len(artefacts)


def test_groups_are_held_out_together_and_a_repeated_id_is_one():
    X, y = noise(60, 4)
    groups = np.repeat(np.arange(60), 5)
    X, y = X.iloc[groups] + np.random.default_rng(0).normal(0, 0.01, (300, 4)), y[groups]
    named = X.assign(subject_id=groups)
    records = [
        learner.model_.provenance
        for learner in (
            cs.ConceptClassifier().fit(X, y),
            cs.ConceptClassifier().fit(X, y, groups=pd.Series(groups, name="tree")),
            cs.ConceptClassifier().fit(named, y),
            cs.ConceptClassifier(keep=["subject_id"]).fit(named, y),
        )
    ]
    assert [record.held_out.accuracy > 0.75 for record in records] == [True, False, False, True]
    assert [record.group for record in records] == [None, "tree", "subject_id", None]
    assert np.ptp(records[1].held_out.interval) > 0.2  # As for 60 cases, and not 300.


def test_an_id_of_the_label_itself_is_no_group():
    X, _ = noise(240)
    species = np.arange(240) // 20
    assert cs.ConceptClassifier().fit(X.assign(species_id=species), species).model_.provenance.group is None


def test_choosing_columns_is_held_out_too():
    X, y = noise(60, 300)
    accuracies = [make(name).fit(X, y).model_.provenance.held_out.accuracy for name in ("Concept", "Domain")]
    assert max(accuracies) < 0.7


def test_a_running_id_and_two_spellings_are_read_as_the_command_line_reads_them(run):
    X, y = load_wine(return_X_y=True, as_frame=True)
    labels = pd.Series(np.array(["Oak", "Elm", "Ash"])[y]).mask((y == 0) & (X.index % 5 == 0), "oak ")
    table = X.assign(number=np.arange(1, len(X) + 1))
    learner = cs.ConceptClassifier().fit(table, labels)
    table.assign(tree=labels).to_csv("t.csv", index=False)
    run("learn", "t.csv", "--label", "tree", "-o", "m.json")
    assert learner.classes_.tolist() == ["Ash", "Elm", "Oak"]
    assert learner.model_.space.names == cs.load("m.json").space.names == tuple(X)
    assert learner.predict_proba(table) == pytest.approx(cs.load("m.json").predict_proba(table), abs=1e-4)
    assert "'number': it counts the rows" in " ".join(learner.notes_)
    assert "number" in clone(learner).set_params(keep=["number"]).fit(table, labels).model_.space.names
    assert "number" not in cs.FuzzyCMeans(3).fit(table).model_.space.names


def test_a_large_table_stops_after_enough_folds_but_an_audit_judges_every_row(monkeypatch):
    monkeypatch.setattr(validation.HeldOutPass.__init__, "__defaults__", (100,))
    X, y = noise(400)
    record = cs.ConceptClassifier().fit(X, y).model_.provenance
    assert (record.validation, record.held_out.sizes.sum()) == (
        "2 of the folds of a 5-fold cross-validation",
        160,
    )
    table = cs.audit(X, y)
    assert table["row"].to_list() == list(range(1, 401))
    assert (table["given"] == table["nearest"]).mean() < 0.6
