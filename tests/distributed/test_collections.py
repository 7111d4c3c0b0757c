import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import conceptspace as cs
from conceptspace.errors import InputError

da, dd = pytest.importorskip("dask.array"), pytest.importorskip("dask.dataframe")


@pytest.fixture(params=["threads", "cluster"])
def anywhere(request):
    if request.param == "cluster":
        request.getfixturevalue("client")


@pytest.fixture(scope="module")
def frame(plants):
    return plants.drop("sample").to_pandas()


@pytest.fixture(scope="module")
def blobs():
    rng = np.random.default_rng(0)
    kind = np.sort(rng.integers(3, size=60_000))
    X = np.array([[0, 0, 0], [8, 0, 4], [0, 9, -5]])[kind] + rng.normal(size=(60_000, 3))
    X[::1000, 1] = np.nan
    return X, kind


def test_a_dataframe_is_learnt_and_answered_as_in_memory(anywhere, frame):
    X, lazy = frame.drop(columns="species"), dd.from_pandas(frame, npartitions=4)
    lazy_X = lazy.drop(columns="species")
    here = cs.ConceptClassifier(n_jobs=1).fit(X, frame["species"])
    there = cs.ConceptClassifier(n_jobs=1).fit(lazy_X, lazy["species"])
    assert there.feature_names_in_.tolist() == list(X)
    for owner in (there, there.model_):
        assert owner.predict(lazy_X).compute().tolist() == here.predict(X).tolist()
        for name in ("predict_proba", "membership", "novelty"):
            answer = getattr(owner, name)(lazy_X)
            assert isinstance(answer, da.Array)
            np.testing.assert_allclose(answer.compute(), getattr(here, name)(X), rtol=1e-5, atol=1e-8)
        told = owner.explain(lazy_X[lazy_X["length"] > 70]).compute()
        assert told["sentence"].tolist() == here.explain(X[X["length"] > 70]).sentences
        assert told.index.equals(X.index[X["length"] > 70])


@pytest.mark.parametrize(
    "name", ["PotentialClassifier", "DomainClassifier", "HyperboxClassifier", "LogicTensorClassifier"]
)
def test_every_classifier_takes_arrays(name, blobs):
    X, y = (array[::400] for array in blobs)
    lazy = da.from_array(X, (40, 2))
    here, there = (getattr(cs, name)(n_jobs=1).fit(table, y) for table in (X, lazy))
    assert there.predict(lazy).chunks == (lazy.chunks[0],)
    np.testing.assert_allclose(there.predict_proba(lazy).compute(), here.predict_proba(X), atol=1e-6)
    assert there.explain(lazy).compute()["sentence"].tolist() == here.explain(X).sentences


def test_a_large_array_gives_true_counts(anywhere, blobs):
    X, y = blobs
    fitted = cs.ConceptClassifier(1, n_jobs=1).fit(da.from_array(X, 25_000), da.from_array(y, 21_000))
    assert [concept.n_examples for concept in fitted.model_] == np.bincount(y).tolist()
    assert fitted.score(X, y) > 0.99


def test_interactions_are_learnt_from_rows_outside_the_summary():
    def cases(n_rows, seed):
        rng = np.random.default_rng(seed)
        site = rng.integers(400, size=n_rows)
        table = pd.DataFrame({"depth": rng.normal(size=n_rows), "site": [f"site {k}" for k in site]})
        lean = np.random.default_rng(0).normal(size=400)[site]
        return table, pd.Series(lean * table["depth"] + rng.logistic(size=n_rows) > 0)

    (X, y), (new, truth) = cases(200_000, 1), cases(20_000, 2)
    parts = cs.ConceptClassifier().fit(dd.from_pandas(X, npartitions=4), dd.from_pandas(y, npartitions=4))
    whole, sample = (cs.ConceptClassifier().fit(X[:n], y[:n]) for n in (len(X), 50_000))
    losses = [log_loss(truth, learner.predict_proba(new)) for learner in (whole, parts, sample)]
    assert losses[1] - losses[0] < (losses[2] - losses[0]) / 2


@pytest.mark.parametrize(
    "settings",
    [{}, {"metric": "mahalanobis"}, {"noise": True}, {"metric": "tchebyschev", "max_iter": 10, "tol": 0}],
)
def test_cmeans_agrees_to_rounding(anywhere, blobs, settings):
    X = blobs[0][::10].copy()
    X[::500] *= 30
    weights = np.random.default_rng(0).uniform(1, 3, len(X))
    here, there = (
        cs.FuzzyCMeans(3, n_jobs=1, **settings).fit(table, sample_weight=weights)
        for table in (X, da.from_array(X, (2_500, 3)))
    )
    np.testing.assert_allclose(there.cluster_centers_, here.cluster_centers_, atol=1e-9)
    assert there.objective_ == pytest.approx(here.objective_, rel=1e-9)
    assert (there.n_iter_, there.n_noise_) == (here.n_iter_, here.n_noise_)
    assert np.array_equal(there.labels_.compute(), here.labels_)
    assert np.array_equal(there.is_noise_.compute(), here.is_noise_)


def test_cmeans_uses_the_rows_beyond_the_summary(anywhere, blobs):
    X = np.nan_to_num(blobs[0])
    lazy, settings = da.from_array(X, (16_000, 3)), {"m": 2, "init": X[::25_000], "scale": False, "tol": 0}
    here, there = (cs.FuzzyCMeans(max_iter=5, n_jobs=1, **settings).fit(table) for table in (X, lazy))
    np.testing.assert_allclose(there.cluster_centers_, here.cluster_centers_, atol=1e-9)
    np.testing.assert_allclose(there.degrees(lazy).compute(), here.degrees(X), atol=1e-9)
    assert [c.n_examples for c in there.model_] == np.bincount(here.labels_).tolist()


def test_input_that_does_not_fit_is_refused(frame, files):
    lazy = dd.from_pandas(frame, npartitions=3)
    X = lazy.drop(columns="species")
    with pytest.raises(InputError, match="600 rows but 599 labels"):
        cs.ConceptClassifier().fit(X, frame["species"][1:])
    with pytest.raises(InputError, match="Partition them alike"):
        cs.ConceptClassifier().fit(X, lazy["species"][lazy["length"] > 50])
    with pytest.raises(InputError, match="requires y"):
        cs.ConceptClassifier().fit(X, None)
    with pytest.raises(InputError, match="no rows"):
        cs.FuzzyCMeans(2).fit(X[X["length"] < 0])
    with pytest.raises(InputError, match="width"):
        cs.load(files / "model.json").predict(X.drop(columns="width"))


def test_categories_that_differ_between_partitions_stay_categories():
    table = pd.DataFrame({"code": np.repeat([1, 2, 3], 30), "size": np.arange(90.0)})
    lazy = dd.from_pandas(table, npartitions=3).astype({"code": "category"})
    fitted = cs.ConceptClassifier(n_jobs=1).fit(lazy, np.repeat(["a", "b"], 45))
    assert set(fitted.model_.space.dimensions[0].categories) == {"1", "2", "3"}
