import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import cmeans as naive
from scipy.spatial.distance import cdist
from scipy.special import entr
from sklearn.metrics import silhouette_score

from conceptspace.learn.clustering.iteration import iterate, next_centres
from conceptspace.learn.clustering.sums import Objective, Tiles, block_assessment, block_sums
from conceptspace.learn.clustering.validity import silhouette
from conceptspace.regions.centre import Block
from conceptspace.regions.centre_kernels import log, power


def tiles(X, weights):
    return Tiles.of(Block.of(X), weights)


@given(st.floats(1e-200, 1), st.floats(0.01, 100))
def test_the_polynomials_match_the_maths_library(x, exponent):
    assert log(x) == pytest.approx(np.log(x), rel=1e-13, abs=1e-15)
    assert power(x, exponent) == pytest.approx(x**exponent, rel=1e-11, abs=1e-170)
    assert (power(0.0, exponent), power(1.0, exponent)) == (0, 1)


@given(
    st.integers(5, 300),
    st.integers(1, 9),
    st.integers(1, 4),
    st.sampled_from([1.1, 1.5, 2.0, 3.5]),
    st.sampled_from(["euclidean", "tchebyschev"]),
    st.sampled_from([None, 2.0]),
)
def test_a_pass_matches_the_naive_one(n_rows, n_axes, count, m, metric, noise):
    rng = np.random.default_rng(n_rows)
    X, weights = rng.normal(size=(n_rows, n_axes)), rng.random(n_rows)
    centres = np.vstack([X[:1], rng.normal(size=(count - 1, n_axes))])
    objective = Objective(m, metric == "tchebyschev", noise or np.inf)
    gaps = naive.all_gaps(X, centres, metric, noise)
    u = naive.degrees(gaps, m)
    pulls = weights[:, None] * u**m
    sums = block_sums(tiles(X, weights), centres, objective)
    assert sums.pulls == pytest.approx(pulls.sum(axis=0)[:count], rel=1e-10)
    assert sums.costs == pytest.approx((pulls * gaps).sum(axis=0)[:count], rel=1e-10)
    assert sums.objective == pytest.approx((pulls * gaps).sum(), rel=1e-10)
    if metric == "euclidean":
        expected = naive.step(X, weights, centres, m, noise=noise)[0]
        assert next_centres(centres, sums, False) == pytest.approx(expected, abs=1e-10)
    else:
        offsets = X[:, None] - centres
        descents = np.sign(offsets) * (np.abs(offsets) == gaps[:, :count, None])
        assert sums.moments == pytest.approx((pulls[:, :count, None] * descents).sum(axis=0), abs=1e-10)
    labels, is_noise, totals = block_assessment(tiles(X, weights), centres, objective)
    assert labels.tolist() == gaps[:, :count].argmin(axis=1).tolist()
    assert is_noise.tolist() == (gaps.argmin(axis=1) == count).tolist()
    indices = [weights @ terms.sum(axis=1) for terms in (u, u**m * gaps, u**2, entr(u))]
    assert totals == pytest.approx(indices, abs=1e-9)


@pytest.mark.parametrize("tchebyschev", [False, True])
def test_sums_of_parts_drive_the_same_iteration(tchebyschev):
    X, weights = np.random.default_rng(0).normal(size=(500, 3)), np.ones(500)
    whole, left, right = (tiles(X[rows], weights[rows]) for rows in (slice(500), slice(170), slice(170, 500)))
    settings = X[:3] + 0.1, Objective(1.8, tchebyschev), 8, 0
    together = iterate(lambda *given: block_sums(whole, *given), *settings)
    apart = iterate(lambda *given: block_sums(left, *given) + block_sums(right, *given), *settings)
    assert apart.centres == pytest.approx(together.centres, abs=1e-12)
    assert apart.objectives == pytest.approx(together.objectives)


def test_the_silhouette_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(40, 2)), np.r_[rng.integers(3, size=39), 3]
    assert silhouette(cdist(X, X), labels, np.ones(40)) == pytest.approx(silhouette_score(X, labels))
