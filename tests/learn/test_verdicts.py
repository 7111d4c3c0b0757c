"""What the statuses, p-values and probabilities promise."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, train_test_split

import conceptspace as cs
from conceptspace.concepts.extent import DEVIATES
from conceptspace.learn.conformal import distance_quantiles

CLASSIFIERS = [
    getattr(cs, f"{name}Classifier") for name in ("Concept", "Potential", "Domain", "Hyperbox", "LogicTensor")
]


def blobs(rng, rows, apart=6.0, columns=4):
    y = rng.integers(0, 3, rows)
    return rng.normal(size=(rows, columns)) + apart * (np.arange(columns) == y[:, None]), y


def statuses(learner, X):
    return np.array(learner.explain(X).column("status"))


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_own_p_values_are_uniform_and_the_others_small(make):
    rng = np.random.default_rng(0)
    learner, (X, y) = make().fit(*blobs(rng, 900)), blobs(rng, 3000)
    p_values = learner.p_values(X)
    own = p_values[np.arange(len(y)), y]
    assert [np.mean(own < level) for level in (0.05, 0.2)] == [
        pytest.approx(0.05, abs=0.025),
        pytest.approx(0.2, abs=0.05),
    ]
    assert p_values[np.arange(len(y)), (y + 1) % 3].max() < 0.02
    explanations = learner.explain(X)
    assert [e.status == "unknown" for e in explanations] == [e.p_value < 0.02 for e in explanations]
    assert min(e.p_value for e in explanations if e.status == "typical") >= 0.05


def test_a_concept_with_many_examples_has_its_own_tail_and_one_with_few_borrows():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [3000, 3000, 4])
    logs = rng.normal(0, np.array([0.1, 0.5, 0.01])[labels])
    quantiles = distance_quantiles(logs, labels, np.ones(len(logs)), np.arange(len(logs)), 3, 4)
    at = np.flatnonzero(DEVIATES == 2)[0]
    assert quantiles[:2, at] == pytest.approx([0.2, 1.0], rel=0.08)
    assert quantiles[2, at] == pytest.approx(0.5 * norm.isf(2 * norm.sf(2)), rel=0.1)


def test_every_model_has_p_values():
    X, _ = blobs(np.random.default_rng(0), 600)
    assert cs.FuzzyCMeans(3).fit(X).p_values(X).max(axis=1).mean() == pytest.approx(0.5, abs=0.06)
    space = cs.write_space({"size": ["length"]})
    model = cs.ConceptModel(space, (cs.write_concept("short", space, {"length": (1, 2)}, c=1),))
    assert model.p_values([[1.5], [3]]) == pytest.approx(model.membership([[1.5], [3]]))


def test_few_examples_are_said_to_be_few():
    rng = np.random.default_rng(0)
    y = np.repeat(["many", "few", "lone"], [50, 12, 1])
    X = pd.DataFrame({"length": rng.normal(np.repeat([0, 20, 40], [50, 12, 1])).round(2)})
    learner = cs.ConceptClassifier().fit(X, y)
    (few,), (lone,) = (
        [note for note in learner.notes_ if words in note] for words in ("p-value", "One example")
    )
    assert few.endswith("few (12).") and lone.endswith("lone.")
    usual, said = learner.model_["few"].usual, "span all 12 examples"
    assert X["length"][50:62].between(usual.low[0], usual.high[0]).all()
    assert said in learner.describe("few") and "span all" not in learner.describe("many")
    assert said in str(learner.explain(X[50:51] + 5)[0])


def test_the_report_says_what_a_range_of_few_examples_is(tmp_path):
    X, y = blobs(np.random.default_rng(0), 30)
    cs.ConceptClassifier().fit(X, y).model_.report(tmp_path / "r.html")
    assert "central 90%" not in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_typical_needs_a_likely_label(make):
    rng = np.random.default_rng(0)
    learner, (X, y) = make().fit(*blobs(rng, 900, apart=1.2)), blobs(rng, 2000, apart=1.2)
    explanations, right = learner.explain(X), learner.predict(X) == y
    assert min(e.probability for e in explanations if e.status in ("typical", "unusual")) >= 0.75
    assert right.mean() < 0.75 and right[statuses(learner, X) == "typical"].mean() > 0.8


def test_of_two_cases_equally_far_out_the_one_towards_a_rival_is_not_typical():
    x = np.random.default_rng(0).normal(size=(2000, 2))
    y = np.arange(2000) % 2
    learner = cs.ConceptClassifier(max_regions=1).fit(x + np.outer(y, [5, 0]), y)
    towards, away = learner.explain([[1.7, 0], [-1.7, 0]])
    assert (towards.status, away.status) == ("unusual", "typical")
    assert towards.probability > 0.9 and towards.p_value > 0.05


def test_a_source_that_was_never_learnt_is_seldom_typical(data):
    rocks = pd.read_csv(data / "field/toolstone.csv")
    new = rocks["Locality"].str.contains("West Shore")
    X, y, samples = rocks[~new].iloc[:, 2:], rocks["Locality"][~new], rocks["sample"][~new]
    assert np.mean(statuses(cs.ConceptClassifier().fit(X, y, groups=samples), rocks[new]) == "typical") <= 0.1
    unknown = []
    for train, test in GroupKFold(5).split(X, y, samples):
        learner = cs.ConceptClassifier().fit(X.iloc[train], y.iloc[train], groups=samples.iloc[train])
        unknown += list(statuses(learner, X.iloc[test][y.iloc[test].isin(y.iloc[train])]) == "unknown")
    assert np.mean(unknown) <= 0.04


def blanked(X, kept, rng):
    return np.where(rng.random(X.shape).argsort(axis=1) < kept, X, np.nan)


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_probabilities_allow_for_blanks(make):
    rng = np.random.default_rng(0)
    centres, y = rng.normal(0, 1.5, (4, 8)), rng.integers(0, 4, 4000)
    X = centres[y] + rng.normal(size=(4000, 8))
    learner = make().fit(X[:1000], y[:1000])
    for kept in (8, 4, 1):
        cases = blanked(X[1000:], kept, rng)
        accuracy = np.mean(learner.predict(cases) == y[1000:])
        assert learner.predict_proba(cases).max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)


def test_beans_with_one_cell_of_sixteen(data):
    beans = pd.read_csv(data / "tables/dry_bean.csv")
    X, new, y, truth = train_test_split(beans.iloc[:, :-1].to_numpy(), beans["Class"], random_state=0)
    learner, rng = cs.ConceptClassifier().fit(X, y), np.random.default_rng(0)
    for kept in (8, 3, 1):
        explanations = learner.explain(blanked(new, kept, rng))
        accuracy = np.mean(explanations.column("nearest") == truth)
        assert np.mean(explanations.column("probability")) == pytest.approx(accuracy, abs=0.05)
    ambiguous = [str(e) for e in explanations if e.status == "ambiguous"]
    assert len(ambiguous) > len(new) / 2 and all(
        text.startswith("Too little was measured") for text in ambiguous
    )


@pytest.fixture(scope="module")
def rare():
    rng = np.random.default_rng(0)
    y = np.where(rng.random(6000) < 0.05, "ill", "well")
    return pd.DataFrame(rng.normal((y == "ill")[:, None] * 0.8, size=(6000, 2))).add_prefix("x"), y


@pytest.mark.parametrize("make", CLASSIFIERS[:3] + CLASSIFIERS[4:])
def test_balanced_weights_find_a_rare_concept_and_keep_the_counts(make, rare):
    X, y = rare
    plain, balanced = (make(class_weight=w).fit(X[:2000], y[:2000]) for w in (None, "balanced"))
    assert "ill is almost never named" in " ".join(plain.notes_)
    assert "never named" not in " ".join(balanced.notes_)
    assert balanced_accuracy_score(y[2000:], balanced.predict(X[2000:])) > 0.63
    assert [c.n_examples for c in balanced.model_] == [np.sum(y[:2000] == name) for name in ("ill", "well")]


def test_a_class_weight_multiplies_the_odds_but_cannot_make_a_label_typical(rare):
    X, y = rare
    plain, weighted = (cs.ConceptClassifier(class_weight=w).fit(X, y) for w in (None, {"Ill": 200}))
    odds = [np.divide(*learner.predict_proba(X).T) for learner in (plain, weighted)]
    assert odds[1] == pytest.approx(200 * odds[0])
    (case,) = weighted.explain([[0.3, 0.3]])
    assert (case.label, case.status) == ("ill", "ambiguous") and case.probability > 0.75
    assert "Only its class weight puts ill ahead" in str(case)
    again = cs.ConceptClassifier.from_model(weighted.model_).partial_fit(X[:50] + 0.01, y[:50])
    assert again.predict([[0.3, 0.3]]) == ["ill"]


@pytest.mark.parametrize("weight", ["even", {"il": 2}, {"ill": -1}, {"ill": 0, "well": 0}, [1, 2]])
def test_a_bad_class_weight_is_refused(rare, weight):
    with pytest.raises(cs.InputError, match=r"class.weight|no concept 'il'"):
        cs.ConceptClassifier(class_weight=weight).fit(rare[0][:200], rare[1][:200])


@pytest.mark.parametrize("make", CLASSIFIERS[:2])
def test_a_later_season_makes_no_stranger_of_one_concept(data, make):
    penguins = pd.read_csv(data / "tables/penguins.csv").dropna()
    late = (penguins["species"] == "Gentoo") & (penguins["year"] == 2009)
    learner = make().fit(penguins[~late].drop(columns="species"), penguins["species"][~late])
    explanations = learner.explain(penguins[late])
    assert explanations.column("status").count("unknown") <= 2
    assert not any(odd.dimension == "year" for e in explanations for odd in e.but)


@pytest.mark.parametrize(
    ("name", "start", "is_odd"),
    [("year built", 1885, True), ("year", 1950, True), ("year", 1882, False), ("year sampled", 1950, False)],
)
def test_a_year_that_is_a_quality_can_still_make_a_stranger(name, start, is_odd):
    rng, y = np.random.default_rng(0), np.repeat(["old", "new"], 100)
    years = np.r_[rng.integers(1880, 1890, 100), rng.integers(start, start + 8, 100)]
    X = pd.DataFrame({"height": rng.normal(np.repeat([10, 60], 100)), name: years})
    (case,) = cs.ConceptClassifier().fit(X, y).explain(pd.DataFrame({"height": [10], name: [2020]}))
    assert (case.status == "unknown") == is_odd


def test_balanced_weights_beat_the_forest_on_a_rare_outcome(data):
    tests = pd.read_csv(data / "field/covid.csv")
    new, y = tests["subject_id"] % 3 == 0, tests.pop("result")
    ours = cs.ConceptClassifier(class_weight="balanced").fit(tests[~new], y[~new])
    dummies = pd.get_dummies(tests.drop(columns="subject_id"))
    forest = RandomForestClassifier(class_weight="balanced", random_state=0).fit(dummies[~new], y[~new])
    answers = ours.predict(tests[new]), forest.predict(dummies[new])
    assert np.subtract(*(balanced_accuracy_score(y[new], own) for own in answers)) > 0
    assert ours.model_["positive"].n_examples == (y[~new] == "positive").sum()
