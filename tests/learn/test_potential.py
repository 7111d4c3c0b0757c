import numpy as np
import pandas as pd
import pytest
from naive.potential import potential, random_pairs
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import conceptspace as cs
from conceptspace import PotentialClassifier
from conceptspace.fuzzy import Adamo, FuzzyNumber, PairMetric, Pairs, Type2Set, max_hausdorff, rank_scores
from conceptspace.regions.masses import Masses

triangle = FuzzyNumber.triangle
EVEN = (0.5, 0.5)
TWO = {"near": Type2Set([1], [triangle(0.1, 0.2, 0.3)]), "far": Type2Set([2], [triangle(0.6, 0.8, 0.9)])}
QUERY = Pairs([0], [triangle(0.2, 0.3, 0.5)])


def random_prototypes(rng):
    pairs = {name: random_pairs(rng, count) for name, count in zip("abc", (1, 5, 12), strict=True)}
    return {name: Type2Set(p.positions, p.values, rng.uniform(0.5, 2, len(p))) for name, p in pairs.items()}


def statuses(classifier, X):
    """With nothing called unknown, since a few points say little about a concept's extent."""
    return [e.status for e in classifier.model_.replace(novelty_limit=1e9).explain(X)]


def test_the_higher_centre_of_gravity_wins_from_farther_away():
    classifier = PotentialClassifier.paper(EVEN).fit_prototypes(TWO)
    assert classifier.classes_.tolist() == ["far", "near"]
    assert classifier.potentials(QUERY).centroid()[0] == pytest.approx([0.625850, 0.347826], abs=1e-6)
    assert classifier.predict(QUERY).tolist() == ["far"]
    assert classifier.voronoi(QUERY).tolist() == ["near"]


@pytest.mark.parametrize("metric", [None, PairMetric(EVEN)])
def test_by_default_a_centre_of_gravity_gives_no_advantage(metric):
    halfway = Pairs([1.5], [triangle(0.35, 0.5, 0.6)])
    rows = Pairs([1, 2], FuzzyNumber.stack([TWO["near"].values[0], TWO["far"].values[0]]))
    classifier = PotentialClassifier(metric)
    for fitted in (clone(classifier).fit_prototypes(TWO), clone(classifier).fit(rows, list(TWO))):
        assert fitted.predict(QUERY).tolist() == ["near"]
        assert fitted.predict_proba(halfway)[0] == pytest.approx([0.5, 0.5], abs=0.02)


@pytest.mark.parametrize("ranking", ["centroid", "adamo", Adamo(0.9), "possibility", "preference"])
@pytest.mark.parametrize(("exponent", "softening"), [(1, 0), (3.5, 0.4)])
def test_potentials_and_labels_agree_with_fuzzy_arithmetic(ranking, exponent, softening):
    rng = np.random.default_rng(1)
    prototypes, cases = random_prototypes(rng), random_pairs(rng, 8)
    classifier = PotentialClassifier.paper(EVEN, exponent=exponent, softening=softening, ranking=ranking)
    found = classifier.fit_prototypes(prototypes).potentials(cases)
    expected = FuzzyNumber.stack(
        FuzzyNumber.stack(
            potential(cases[row], prototype, classifier.metric, exponent, softening)
            for prototype in prototypes.values()
        )
        for row in range(len(cases))
    )
    assert (max_hausdorff(found, expected) < 2e-6 * expected.centroid()).all()
    ranks = rank_scores(expected, ranking)
    assert (classifier.predict(cases) == classifier.classes_[ranks.argmax(axis=1)]).all()
    tied = (ranks == ranks.max(axis=1, keepdims=True)).sum(axis=1) > 1
    assert [status == "ambiguous" for status in statuses(classifier, cases)] == tied.tolist()


def test_a_curved_case_is_not_flattened_to_the_levels_of_the_prototypes():
    case = Pairs([0], [FuzzyNumber([0, 0.45, 0.5], [1, 0.55, 0.5])])
    classifier = PotentialClassifier.paper(EVEN).fit_prototypes(TWO)
    expected = potential(case[0], TWO["far"], classifier.metric).centroid()
    assert classifier.potentials(case).centroid()[0, 0] == pytest.approx(expected)


def test_bases_hold_their_points_and_rank_their_values_where_they_meet():
    prototypes = {
        "a": Type2Set([0, 1, 2, 3], [0.01, 0.6, 0.5, 0]),
        "b": Type2Set([0.01, 1, 2, 3.01], [1, 0.7, 0.5, 1]),
    }
    cases = Pairs([0, 1, 2, 3], [1, 0.6, 0.5, 0])
    classifier = PotentialClassifier.paper(EVEN).fit_prototypes(prototypes)
    assert classifier.predict(cases)[[0, 1, 3]].tolist() == ["a", "b", "b"]
    assert [status == "ambiguous" for status in statuses(classifier, cases)] == [False, False, True, False]
    assert classifier.set_params(base_rule=False).fit_prototypes(prototypes).predict(cases)[0] == "b"


def test_only_equal_potentials_are_ambiguous():
    classifier = PotentialClassifier.paper((1, 0)).fit_prototypes({"a": [0.1, 0.2], "b": [0.6, 0.7]})
    assert [s == "ambiguous" for s in statuses(classifier, [[0.4], [0.4001], [0.3999]])] == [
        True,
        False,
        False,
    ]
    assert classifier.predict([[0.4001], [0.3999]]).tolist() == ["b", "a"]


def test_a_sampled_ball_attracts_as_a_point_of_its_mass_and_holds_its_inside():
    ball = Type2Set.sample(lambda x: 0.5 * (np.linalg.norm(x, axis=1) < 1), [-1] * 3, [1] * 3, 20)
    star = Type2Set([[1.2, 0, 0]], [1], 1000)
    classifier = PotentialClassifier.paper((1, 0)).fit_prototypes({"ball": ball, "star": star})
    found = classifier.potentials([[0, 0, 4.0]])[0, 0]
    assert found.is_crisp()
    assert found.centroid() == pytest.approx(0.5 * 4 / 3 * np.pi / 4, rel=0.02)
    assert classifier.predict([[0.9, 0.01, 0], [0.9, 0.9, 0]]).tolist() == ["ball", "star"]
    assert classifier.predict(Pairs([[0.9, 0.01, 0]], [0.3])).tolist() == ["ball"]


def test_by_default_given_regions_attract_what_lies_in_them():
    rising = Type2Set.sample(lambda x: triangle(0, x, 1), 0, 1, 50)
    classifier = PotentialClassifier().fit_prototypes(
        {"a": rising, "b": Type2Set.sample(lambda _: 0.5, 2, 3, 50)}
    )
    assert classifier.predict(Pairs([0.5, 2.5], [0.5, 0.5])).tolist() == ["a", "b"]


def test_the_mean_does_not_favour_a_concept_with_more_points():
    X, y = [[0.0], [3.0], [3.1], [3.2], [3.3]], list("abbbb")
    assert PotentialClassifier.paper((1, 0)).fit(X, y).predict([[1.0]]) == "b"
    assert PotentialClassifier.paper((1, 0), integral="mean").fit(X, y).predict([[1.0]]) == "a"
    assert PotentialClassifier.paper((1, 0)).fit(X, y, [9, 1, 1, 1, 1]).predict([[1.0]]) == "a"


def test_fuzzy_numbers_need_no_positions():
    known = triangle([0.1, 0.5], [0.2, 0.6], [0.3, 0.9])
    classifier = PotentialClassifier.paper().fit(known, ["low", "high"])
    assert classifier.predict(known).tolist() == ["low", "high"]
    assert classifier.predict([[triangle(0.1, 0.22, 0.3)]]).tolist() == ["low"]
    with pytest.raises(cs.InputError, match=r"Row 1 .* infinite"):
        classifier.potentials(known)


@pytest.mark.parametrize("load", [load_wine, load_digits])
def test_at_least_as_accurate_as_five_neighbours(load):
    X, y = load(return_X_y=True)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier())
    ours, theirs = (
        cross_val_score(each, X, y, cv=folds).mean() for each in (PotentialClassifier(), neighbours)
    )
    assert ours >= theirs


def test_plain_masses_give_the_potentials_that_decide():
    X, y = load_wine(return_X_y=True)
    classifier = PotentialClassifier().fit(X[::2], y[::2])
    assert all(isinstance(region, Masses) for concept in classifier.model_ for region in concept.regions)
    potentials = classifier.potentials(X[1::2]).centroid()
    tempered = potentials**classifier.model_.calibration.tempering.sharpness
    shares = tempered / tempered.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(classifier.predict_proba(X[1::2]), abs=1e-4)
    exact = clone(classifier).set_params(base_rule=True).fit(X[::2], y[::2])
    assert exact.potentials(X[1::2]).centroid() == pytest.approx(potentials, rel=1e-3)


def test_what_is_given_is_kept_and_the_rest_is_learnt():
    X = np.random.default_rng(0).uniform(0, 4, (400, 2))
    y = X.astype(int).sum(axis=1) % 2
    metric = PairMetric((1, 0))
    newton, learnt = (PotentialClassifier(metric, p).fit(X[:300], y[:300]) for p in (1, None))
    assert newton.exponent_ == 1
    assert learnt.exponent_ > 2
    assert learnt.score(X[300:], y[300:]) > max(0.8, newton.score(X[300:], y[300:]))
    assert PotentialClassifier(softening=0.25).fit(X, y).softening_ == 0.25


@pytest.mark.parametrize("metric", [None, PairMetric((1, 0))])
def test_copies_in_one_group_do_not_make_the_potential_overconfident(metric):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 5)
    X, y = rng.normal(size=(60, 3))[groups] + rng.normal(0, 0.01, (300, 3)), groups % 2
    fits = (PotentialClassifier(metric).fit(X, y, groups=given) for given in (groups, None))
    grouped, loose = (fit.predict_proba(rng.normal(size=(200, 3))).max(axis=1).mean() for fit in fits)
    assert grouped < loose - 0.1


PAIRS = Pairs([[0, 0], [1, 100]], triangle([-1, 1], [0, 2], [1, 3]))


@pytest.mark.parametrize(
    ("classifier", "X", "message"),
    [
        (PotentialClassifier("dH1"), PAIRS, "PairMetric"),
        (PotentialClassifier(exponent=0), PAIRS, "exponent"),
        (PotentialClassifier(exponent="2"), PAIRS, "numbers"),
        (PotentialClassifier(softening=-1), PAIRS, "softening"),
        (PotentialClassifier(ranking=max), PAIRS, "no ranking called"),
        (PotentialClassifier(integral="max"), PAIRS, "no integral called"),
        (PotentialClassifier.paper(), PAIRS, "below 0"),
        (PotentialClassifier.paper(), FuzzyNumber.crisp([0, 1]), "'a' is empty"),
        (PotentialClassifier.paper(position="great_circle"), PAIRS.positions, "latitudes"),
        (PotentialClassifier.paper(position="great_circle"), [[1], [2]], "two position columns"),
        (PotentialClassifier.paper((0, 1)), [[1], [2]], "ignores every column"),
        (
            PotentialClassifier.paper(),
            pd.DataFrame(dict.fromkeys("uv", PAIRS.values.to_cells())),
            "one fuzzy",
        ),
    ],
)
def test_bad_settings_and_tables(classifier, X, message):
    with pytest.raises(cs.InputError, match=message):
        classifier.fit(X, ["a", "b"])


@pytest.mark.parametrize(
    ("prototypes", "message"),
    [
        ([TWO["far"]], "dictionary"),
        ({"a": 3}, "'a' must be a Type2Set"),
        ({"a": [[1, 2]], "b": [1]}, "same number of axes"),
        ({"a": Type2Set([1], [0])}, "'a' is empty"),
    ],
)
def test_bad_prototypes(prototypes, message):
    with pytest.raises(cs.InputError, match=message):
        PotentialClassifier.paper().fit_prototypes(prototypes)


def test_weights_must_sum_to_one():
    with pytest.raises(cs.InputError, match="sum to 1"):
        PotentialClassifier.paper((0.5, 0.6))


@pytest.mark.parametrize(
    "change",
    [
        {"masses": np.ones(2)},
        {"lower": np.ones((1, 3))},
        {"positions": np.ones((1, 2))},
        {"base": np.ones((1, 2))},
        {"cell": None},
        {"exponent": 2.0},
    ],
)
def test_a_region_that_does_not_fit_its_model_is_refused(change):
    model = PotentialClassifier.paper().fit_prototypes(TWO).model_
    first, second = model
    with pytest.raises(cs.InputError):
        model.replace(concepts=(first.replace(regions=(first.regions[0].replace(**change),)), second))
