import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import conceptspace as cs
from conceptspace.learn.clustering.granules import granules


def test_faces_lie_where_the_degree_falls_to_the_level():
    X = [[0], [0], [10], [10]]
    boxes = cs.FuzzyCMeans(2, 2, "tchebyschev").fit(X).granules([[0], [1], [5], [10]], 0.8)
    assert np.hstack([boxes.lower, boxes.upper]) == pytest.approx(np.array([[0, 2], [8, 10]]), abs=1e-8)
    assert (boxes.coverage.tolist(), boxes.total_coverage) == ([0.5, 0.25], 0.75)
    assert boxes.volume == pytest.approx([0.2, 0.2])


@pytest.mark.parametrize("metric", ["tchebyschev", "euclidean", "mahalanobis"])
def test_coverage_and_deformation_match_a_direct_count(metric):
    X = load_iris().data
    fitted = cs.FuzzyCMeans(3, 2, metric).fit(X)
    boxes = fitted.granules(X, 0.6)
    for k, (low, high) in enumerate(zip(boxes.lower, boxes.upper, strict=True)):
        corners = np.array(list(itertools.product(*zip(low, high, strict=True))))
        assert boxes.deformation[k] == pytest.approx(np.abs(0.6 - fitted.degrees(corners)[:, k]).sum())
        assert boxes.coverage[k] == ((low - 1e-9 <= X) & (high + 1e-9 >= X)).all(axis=1).mean()
    assert fitted.granules(X, 0.4).total_coverage > boxes.total_coverage


def test_categories_do_not_limit_a_box(leaves):
    table = pd.DataFrame(leaves[0])
    boxes = cs.FuzzyCMeans(3).fit(table).granules(table)
    assert np.isnan(boxes.lower).all(axis=0).tolist() == [False, False, True, True, False]
    assert boxes.total_coverage > 0.5


def test_many_dimensions_sample_their_corners():
    X = np.random.default_rng(0).normal(size=(60, 30)) + np.repeat([0, 5], 30)[:, None]
    deformation = cs.FuzzyCMeans(2, 2, "tchebyschev").fit(X).granules(X).deformation
    assert ((deformation > 0) & (deformation < 2**29)).all()


def test_bad_requests_are_refused():
    X, y = load_iris(return_X_y=True)
    with pytest.raises(cs.InputError, match="between 0 and 1"):
        cs.FuzzyCMeans(2).fit(X).granules(X, 1)
    with pytest.raises(cs.InputError, match="Only a c-means model"):
        granules(cs.ConceptClassifier(max_regions=1).fit(X, y).model_, X)
