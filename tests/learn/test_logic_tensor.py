import numpy as np
import pandas as pd
import pytest

import conceptspace as cs
from conceptspace.learn.logic_tensor import SHAPES, TRAINING_LOGIC
from conceptspace.logic import Scope
from conceptspace.regions.cuboids import Cuboids

Classifier = cs.LogicTensorClassifier


@pytest.mark.parametrize("n_fields", [1, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_learns_saves_and_explains(shape, n_fields, leaves, tmp_path):
    table, labels = pd.DataFrame(leaves[0]), np.array(leaves[1])
    fitted = Classifier(shape, n_fields=n_fields).fit(table[::2], labels[::2])
    assert fitted.score(table[1::2], labels[1::2]) > 0.95
    own = labels[:, None] == fitted.classes_
    assert fitted.membership(table)[own].mean() > 0.4 > 0.2 > fitted.membership(table)[~own].mean()
    fitted.model_.save(tmp_path / "model.json")
    loaded = cs.load(tmp_path / "model.json")
    assert list(map(str, loaded.explain(table))) == list(map(str, fitted.explain(table)))


@pytest.mark.parametrize("shape", SHAPES)
def test_only_positive_examples(shape):
    X, y = [[0], [1]], ["small", "small"]
    if shape in ("convex", "original"):
        with pytest.raises(cs.InputError, match="needs negative examples"):
            Classifier(shape).fit(X, y)
    else:
        inside, far = Classifier(shape).fit(X, y).membership([[0.5], [100]])[:, 0]
        assert inside > 0.9 and far < 0.1


def test_a_rule_can_supply_the_negatives():
    fitted = Classifier("convex", ["x0 > 5 implies not small"]).fit(
        [[0], [1], [9], [20]], ["small"] * 2 + [None] * 2
    )
    inside, outside = fitted.membership([[0.5], [15]])[:, 0]
    assert inside > 0.8 and outside < 0.2


@pytest.mark.parametrize("shape", ["cuboid", "prototype"])
def test_concepts_enter_the_algebra_as_they_are(shape, leaves):
    model = Classifier(shape).fit(pd.DataFrame(leaves[0]), leaves[1]).model_
    assert all(type(region) is Cuboids for concept in model for region in concept.regions)
    assert model["oak"].subsethood(model["oak"]) == pytest.approx(1)


def test_several_fields_learn_what_one_cannot():
    X = np.random.default_rng(0).normal(0, 0.3, (200, 2)) + np.tile(
        [[1, 1], [1, -1], [-1, -1], [-1, 1]], (50, 1)
    )
    y = np.arange(200) % 2
    assert Classifier("prototype").fit(X, y).score(X, y) < 0.85
    assert Classifier("prototype", n_fields=2).fit(X, y).score(X, y) > 0.97


@pytest.mark.parametrize("shape", SHAPES)
def test_a_rule_teaches_through_unlabelled_rows(shape):
    table = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (300, 2)), columns=["size", "noise"])
    table.iloc[:2] = [[-0.5, -0.5], [0.5, 0.5]]
    truth, y = np.where(table["size"] > 0, "big", "small"), ["small", "big"] + [None] * 298
    rules = ["size > 0.3 implies big and not small", "if size < -0.3 then small and not big"]
    assert Classifier(shape).fit(table, y).score(table, truth) < 0.8
    fitted = Classifier(shape, rules).fit(table, y)
    assert fitted.score(table, truth) > 0.9
    assert "Rows without a label counted through the rules: 298." in fitted.notes_


def test_each_rules_truth_is_reported(leaves):
    table = pd.DataFrame(leaves[0])
    rules = ["lime implies length_mm > 50", "OAK implies lime with 0", "length_mm is big implies not oak"]
    words = cs.Vocabulary(terms={"length_mm": ("little", "big")}, cuts={"length_mm": (65,)})
    fitted = Classifier("rbf", rules, words=words).fit(table, leaves[1])
    true, false, graded = fitted.rule_truths_.values()
    assert min(true, graded) > 0.9 and false < 0.75
    formula = Scope(fitted.model_.space, fitted.model_).resolve("oak implies lime")
    assert false == pytest.approx(formula.truth(table, TRAINING_LOGIC), abs=1e-3)
    assert f"Truth {false:.2f}: oak implies lime with 0.0" in fitted.notes_
    with pytest.raises(cs.InputError, match=r"In the rule 'oaks'.*Did you mean 'oak'"):
        Classifier(rules=["oaks"]).fit(table, leaves[1])


def test_a_learnt_concept_serves_as_background_knowledge(leaves):
    table, labels = pd.DataFrame(leaves[0]), np.array(leaves[1])
    lime = Classifier().fit(table[["width_mm", "length_mm"]], labels).model_["lime"]
    y = np.where(labels == "lime", "large", "small")
    truths = Classifier(rules=[lime >> "large"]).fit(table, y).rule_truths_
    assert truths["lime implies large"] > 0.9


def test_multilabel_targets_in_each_form():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    wanted = pd.DataFrame({"east": X[:, 0] > 0, "north": X[:, 1] > 0})
    sets = [set(wanted.columns[row]) for row in wanted.to_numpy()]
    holed = np.where(np.random.default_rng(1).random((300, 2)) < 0.3, np.nan, wanted)
    for y, classes in ((wanted, ["east", "north"]), (sets, ["east", "north"]), (holed, [0, 1])):
        fitted = Classifier().fit(X, y)
        assert fitted.classes_.tolist() == classes
        assert (fitted.predict(X) == wanted.to_numpy()).mean() > 0.95
    assert fitted.predict_proba([[0.6, 0.6]]).min() > 0.8
    assert fitted.fit(X, wanted["east"]).predict(X).shape == (300,)
    for y, message in (
        (wanted * 2, "1, 0 or blanks"),
        (wanted & False, "No row has"),
        (sets[1:], "299 labels"),
    ):
        with pytest.raises(cs.InputError, match=message):
            Classifier().fit(X, y)


@pytest.mark.parametrize(
    "settings", [{"shape": "blob"}, {"n_fields": 0}, {"max_iter": 1.5}, {"logic": "product"}, {"rules": [3]}]
)
def test_bad_settings(settings):
    with pytest.raises(cs.InputError):
        Classifier(**settings).fit([[0], [1]], [0, 1])


def test_rules_on_the_command_line(run, tmp_path, leaves):
    pd.DataFrame(leaves[0]).assign(species=leaves[1]).to_csv(tmp_path / "leaves.csv", index=False)
    command = [
        "learn",
        "leaves.csv",
        "--label",
        "species",
        "--method",
        "logic",
        "--rules",
        "rules.txt",
        "-o",
        "model.json",
    ]
    (tmp_path / "rules.txt").write_text("# Known from the flora\nlength_mm > 70 implies not oak\n")
    assert ": length_mm > 70 implies not oak" in run(*command).err
    assert cs.load("model.json").provenance.method == "logic"
    (tmp_path / "rules.txt").write_text("oak implies\n")
    assert "rules.txt, line 1" in run(*command, status=1).err
