import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from conceptspace import HyperboxClustering, InputError


def test_simpsons_1993_example():
    X = [[0.2, 0.2], [0.6, 0.6], [0.7, 0.7], [0.4, 0.7], [0.7, 0.4]]
    fitted = HyperboxClustering(0.4, scale=False, max_iter=1).fit(X)
    assert [[*box.ranges.values()] for box in fitted.boxes()] == [[(0.2, 0.5)] * 2, [(0.5, 0.7)] * 2]
    assert fitted.membership([[0.6, 0.2]])[0] == pytest.approx([0.95, 0.85])
    assert "not come to rest" in fitted.notes_[-1]


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_size_is_chosen_to_separate_blobs(count):
    X, y = make_blobs(600, 5, centers=count, cluster_std=0.6, random_state=0)
    fitted = HyperboxClustering().fit(X)
    assert (fitted.n_clusters_, adjusted_rand_score(y, fitted.labels_)) == (count, 1)
    assert fitted.n_iter_ < fitted.max_iter
    assert not fitted.notes_


def test_labels_are_predictions_and_leave_no_cluster_empty():
    X = np.random.default_rng(0).random((400, 3))
    X[7] = np.nan
    fitted = HyperboxClustering(0.25).fit(X)
    assert fitted.labels_.tolist() == fitted.predict(X).tolist()
    assert set(fitted.labels_) == set(range(fitted.n_clusters_))
    assert sum(box.n_examples for box in fitted.boxes()) == 399


@pytest.mark.parametrize(
    ("bad", "problem"), [({"theta": -1}, "theta"), ({"max_iter": 0}, "max_iter"), ({"theta": 1e-6}, "2,000")]
)
def test_bad_parameters_are_named(bad, problem):
    with pytest.raises(InputError, match=problem):
        HyperboxClustering(**bad).fit(np.random.default_rng(0).random((2100, 2)))
