import numpy as np
import pandas as pd
import pytest
from naive import cmeans as naive
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

import conceptspace as cs
from conceptspace.learn.clustering import rows
from conceptspace.model.decisions.cmeans import RelativeNearness

pytestmark = pytest.mark.filterwarnings("error")

IRIS, SPECIES = load_iris(return_X_y=True)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def wide_groups(seed):
    X, groups = np.random.default_rng(seed).normal(size=(100, 100)), np.arange(100) // 20
    return X + 2 * (np.arange(100) // 10 == groups[:, None]), groups


def blobs(n_rows):
    return make_blobs(n_rows, centers=[[0, 0], [10, 0], [20, 10]], random_state=0)


def test_iris_gives_the_known_centres_and_indices():
    fitted = cs.FuzzyCMeans(3, 2, scale=False, tol=1e-9).fit(IRIS)
    known = [
        [5.003966, 3.414089, 1.482816, 0.253546],
        [5.888932, 2.761069, 4.363952, 1.397315],
        [6.775011, 3.052382, 5.646782, 2.053547],
    ]
    assert fitted.cluster_centers_ == pytest.approx(np.array(known), abs=1e-6)
    assert fitted.objective_ == pytest.approx(60.505711, abs=1e-6)
    assert list(vars(fitted.validity_).values()) == pytest.approx([0.783397, 0.395492, 0.136908], abs=1e-6)
    assert (np.bincount(fitted.labels_).tolist(), (fitted.labels_ != SPECIES).sum()) == ([50, 60, 40], 16)
    assert (np.diff(fitted.objective_history_) < 1e-10).all()
    assert fitted.shift_history_[-1] < 1e-9 <= fitted.shift_history_[-2]


@pytest.mark.parametrize(("m", "noise"), [(2, False), (1.4, 1.5)])
@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", np.eye(4) + 0.5])
def test_iterations_match_the_naive_ones(metric, m, noise):
    weights, centres = np.random.default_rng(0).random(150), IRIS[[100, 0, 50]]
    fitted = cs.FuzzyCMeans(None, m, metric, init=centres, max_iter=4, tol=0, scale=False, noise=noise)
    fitted.fit(IRIS, sample_weight=weights)
    if isinstance(metric, str) and metric == "mahalanobis":
        metric = np.linalg.inv(np.cov(IRIS.T, aweights=weights, ddof=0))
    history = []
    for _ in range(4):
        centres, objective = naive.step(IRIS, weights, centres, m, metric, noise**2)
        history.append(objective)
    assert fitted.cluster_centers_ == pytest.approx(centres)
    assert (fitted.n_iter_, fitted.objective_history_) == (4, pytest.approx(history))
    expected = naive.degrees(naive.all_gaps(IRIS, centres, metric, noise**2), m)[:, :3]
    assert fitted.degrees(IRIS) == pytest.approx(expected, abs=1e-6)
    assert fitted.predict_proba(IRIS) == pytest.approx(expected / expected.sum(axis=1)[:, None], abs=1e-6)


def test_tchebyschev_centres_are_as_good_as_an_exact_step_makes_them():
    X, weights = (IRIS - IRIS.min(axis=0)) / np.ptp(IRIS, axis=0), np.ones(150)
    fitted = cs.FuzzyCMeans(3, 2, "tchebyschev", scale=False).fit(X)
    exact, objective = naive.step(X, weights, fitted.cluster_centers_, 2, "tchebyschev")
    assert fitted.objective_ == pytest.approx(objective)
    assert objective < 13.09  # Fifteen exact steps from a random start end about here.
    assert objective < 1.001 * naive.step(X, weights, exact, 2, "tchebyschev")[1]


def test_scaling_makes_units_irrelevant():
    plain, other = (
        cs.FuzzyCMeans(3).fit(IRIS),
        cs.FuzzyCMeans(3).fit(IRIS * [1e-9, 1, 1e9, 1] + [0, 1e6, 0, 0]),
    )
    assert other.degrees(IRIS * [1e-9, 1, 1e9, 1] + [0, 1e6, 0, 0]) == pytest.approx(
        plain.degrees(IRIS), abs=1e-6
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_default_keeps_centres_apart_in_many_dimensions(seed):
    X, groups = wide_groups(seed)
    fitted = cs.FuzzyCMeans(random_state=seed).fit(X)
    assert (fitted.n_clusters_, adjusted_rand_score(groups, fitted.labels_)) == (5, 1)
    assert pdist(fitted.cluster_centers_).min() > 7


def test_digits_keep_ten_centres():
    X, digits = load_digits(return_X_y=True)
    fitted = cs.FuzzyCMeans(10, scale=False).fit(X)
    assert pdist(fitted.cluster_centers_).min() > 10
    assert adjusted_rand_score(digits, fitted.labels_) > 0.6


def test_a_given_m_that_merges_centres_is_reported():
    with pytest.warns(ConvergenceWarning, match="At m=2, some centres have merged"):
        fitted = cs.FuzzyCMeans(5, 2).fit(wide_groups(0)[0])
    assert (fitted.m_, len(fitted.model_)) == (2, 5)
    assert "merged" in fitted.notes_[0]


def test_running_out_of_iterations_is_reported():
    with pytest.warns(ConvergenceWarning, match="still moving"):
        cs.FuzzyCMeans(3, max_iter=1).fit(IRIS)


def test_more_clusters_than_rows_are_refused():
    with pytest.raises(cs.InputError, match="14 clusters among only 4 rows"):
        cs.FuzzyCMeans(14).fit(IRIS[:4])
    with pytest.raises(cs.InputError, match="3 clusters among only 2 different rows"):
        cs.FuzzyCMeans(3).fit(column(0, 0, 1, 1))


@pytest.mark.parametrize("metric", ["euclidean", "tchebyschev"])
@pytest.mark.parametrize("m", [None, 1.3, 5])
@pytest.mark.parametrize("values", [(0, 0, 10, 10), (0.1, 0.1, 0.1, 0.7)])
def test_rows_on_a_centre_have_crisp_degrees(values, m, metric):
    X = column(*values)
    fitted = cs.FuzzyCMeans(2, m, metric).fit(X)
    crisp = np.hstack([X.min() == X, X.max() == X]).tolist()
    assert fitted.degrees(X).tolist() == fitted.predict_proba(X).tolist() == crisp


@pytest.mark.parametrize("scale", [True, False])
def test_m_near_one_does_not_overflow(scale):
    fitted = cs.FuzzyCMeans(2, 1.01, scale=scale).fit(column(0, 1, 10, 11) * 1e6)
    assert fitted.cluster_centers_ == pytest.approx(column(0.5e6, 10.5e6))
    assert fitted.degrees(column(0, 1e300)).sum(axis=1) == pytest.approx(1)


def test_degrees_are_the_same_alone_or_in_a_batch():
    fitted = cs.FuzzyCMeans(2, 2).fit(column(0, 0, 10, 10))
    alone = fitted.degrees([[2]])[0].tolist()
    assert alone == pytest.approx([16 / 17, 1 / 17], abs=1e-14)
    assert fitted.degrees(column(*range(200), np.nan, 2))[[2, -1]].tolist() == [alone, alone]


def test_the_count_and_numbering_do_not_depend_on_the_seed():
    X = column(0, 0.1, 0.2, 5, 5.1, 5.2, 10, 10.1, 10.2)
    for seed in range(20):
        assert cs.FuzzyCMeans(random_state=seed).fit_predict(X).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]


def test_the_search_goes_on_past_ten_clusters():
    X, _ = make_blobs(
        320, centers=[[i, j] for i in range(4) for j in range(4)], cluster_std=0.05, random_state=0
    )
    assert cs.FuzzyCMeans().fit(X).n_clusters_ == 16


def test_identical_rows_are_one_cluster():
    fitted = cs.FuzzyCMeans().fit(np.full((6, 2), 3.0))
    assert fitted.cluster_centers_.tolist() == [[3, 3]]


def test_a_row_with_a_blank_joins_its_neighbour():
    X = [[0, 0], [1, None], [10, 10], [11, 11]]
    fitted = cs.FuzzyCMeans().fit(X)
    assert fitted.labels_.tolist() == [0, 0, 1, 1]
    assert "not measured" in fitted.notes_[-1]
    assert "not measured" in str(fitted.explain(X)[1])


def test_categories_and_circles_are_clustered():
    table = pd.DataFrame({"hue": [358, 2, 0, 178, 182, 180], "coat": ["a", "a", "a", "b", "b", "c"]})
    fitted = cs.FuzzyCMeans(2, circular={"hue": 360}).fit(table)
    assert fitted.labels_.tolist() == [1, 1, 1, 0, 0, 0]
    assert np.cos(np.radians(fitted.cluster_centers_[:, 0])) == pytest.approx([-1, 1], abs=1e-3)


def test_weights_count_as_repeats():
    counts = np.random.default_rng(0).integers(4, size=150)
    settings = {"n_clusters": 3, "m": 2, "scale": False, "tol": 1e-9}
    weighted = cs.FuzzyCMeans(**settings).fit(IRIS, sample_weight=counts)
    repeated = cs.FuzzyCMeans(**settings).fit(IRIS.repeat(counts, axis=0))
    assert weighted.cluster_centers_ == pytest.approx(repeated.cluster_centers_)
    assert vars(weighted.validity_) == pytest.approx(vars(repeated.validity_))
    assert len(weighted.labels_) == 150


def test_a_far_case_is_unknown_though_its_degrees_are_shared():
    fitted, far = cs.FuzzyCMeans(3).fit(IRIS), [[900, 900, 900, 900]]
    assert fitted.degrees(far) == pytest.approx(1 / 3, abs=0.01)
    assert (fitted.explain(far)[0].status, fitted.membership(far).max()) == ("unknown", 0)


@pytest.mark.parametrize("n_clusters", [3, None])
@pytest.mark.parametrize("metric", ["euclidean", "tchebyschev"])
def test_the_noise_cluster_takes_outliers(metric, n_clusters):
    X = np.vstack([blobs(300)[0], [[1e4, 0], [-300, 500], [60, -70]]])
    fitted = cs.FuzzyCMeans(n_clusters, metric=metric, noise=True).fit(X)
    assert fitted.cluster_centers_ == pytest.approx(np.array([[0, 0], [10, 0], [20, 10]]), abs=0.4)
    assert np.flatnonzero(fitted.is_noise_).tolist() == [300, 301, 302]
    assert [e.status for e in fitted.explain(X[-3:])] == ["unknown"] * 3
    assert fitted.degrees(X[-3:]).sum(axis=1).max() < 0.3


def test_an_outlier_with_its_own_cluster_is_noted():
    fitted = cs.FuzzyCMeans(3).fit(np.vstack([blobs(300)[0], [[1e4, 0]]]))
    assert "noise option" in fitted.notes_[0]


def test_a_large_table_gives_one_answer_however_it_is_run(monkeypatch):
    X, groups = blobs(80_000)
    one = cs.FuzzyCMeans(3, n_jobs=1).fit(X)
    monkeypatch.setattr(rows, "_KEPT_BYTES", 0)
    three = cs.FuzzyCMeans(3, n_jobs=3).fit(np.asfortranarray(X))
    assert one.cluster_centers_.tolist() == three.cluster_centers_.tolist()
    assert one.labels_.tolist() == one.predict(X).tolist() == one.model_.predict(X).tolist()
    assert adjusted_rand_score(groups, one.labels_) > 0.999
    assert [concept.n_examples for concept in one.model_] == np.bincount(one.labels_).tolist()
    assert 0.005 < np.mean(one.novelty(X) > 1) < 0.04


def test_rows_that_the_sample_missed_can_be_centres():
    X = np.zeros((200_000, 1))
    X[[5, 77]] = [[1], [2]]
    assert cs.FuzzyCMeans(3, 2).fit(X).cluster_centers_ == pytest.approx(column(0, 1, 2))


def test_a_loaded_model_gives_the_degrees(tmp_path):
    fitted = cs.FuzzyCMeans(3, metric="mahalanobis", noise=True, init="random").fit(IRIS)
    fitted.model_.save(tmp_path / "model.json")
    model = cs.load(tmp_path / "model.json")
    degrees = model.decision.degrees(model.concepts, model.space.encode(IRIS))
    assert degrees.tolist() == fitted.degrees(IRIS).tolist()


def test_a_model_whose_parts_do_not_fit_is_refused():
    model = cs.FuzzyCMeans(2).fit(IRIS).model_
    first, second = model.concepts
    centre = first.regions[0]
    with pytest.raises(cs.InputError, match="wrong shape"):
        first.replace(regions=(centre.replace(position=np.zeros(3)),))
    other = centre.replace(norm=centre.norm.replace(tchebyschev=True))
    for regions, problem in (((centre, centre), "single centre"), ((other,), "one norm")):
        with pytest.raises(cs.InputError, match=problem):
            model.replace(concepts=(first.replace(regions=regions), second))
    with pytest.raises(cs.InputError, match="above 1"):
        model.replace(decision=RelativeNearness(m=1))


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"m": 1}, "m must be above 1"),
        ({"n_clusters": 2.5}, "n_clusters must be a whole"),
        ({"n_clusters": 10**6}, "from 1 to 2,000"),
        ({"max_iter": 0}, "max_iter"),
        ({"tol": np.nan}, "tol"),
        ({"noise": -1}, "noise"),
        ({"init": "first"}, "init must be"),
        ({"init": IRIS[:2], "n_clusters": 3}, "init has 2 centres"),
        ({"metric": "cosine"}, "metric must be"),
        ({"metric": np.eye(3)}, "4 × 4"),
        ({"metric": -np.eye(4)}, "positive definite"),
    ],
)
def test_bad_settings_are_refused(settings, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.FuzzyCMeans(**settings).fit(IRIS)
