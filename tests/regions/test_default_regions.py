import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import regions as naive
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax

from conceptspace.learn.default.potentials import add_metric_gradient
from conceptspace.learn.default.profiles import cross_entropy
from conceptspace.regions.attraction import exp2, log2, tiled
from conceptspace.regions.base import joint_scorer
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.regions.masses import Masses
from conceptspace.regions.profile import Profile
from conceptspace.space import Linear, Space


def random_regions(rng, n_axes):
    axes = np.sort(rng.choice(n_axes + 2, n_axes, replace=False))
    weights, span = rng.random(n_axes).astype("f4"), np.array([-np.ones(n_axes), rng.random(n_axes)])
    exponent = float(rng.choice([8, 1, 3.7]))
    for count in (1, 5, 40):
        masses = rng.dirichlet(np.ones(count))
        yield Masses(axes, rng.normal(size=(count, n_axes)), masses, weights, exponent), naive.masses
        yield (
            Ellipsoid(axes, rng.normal(size=n_axes), np.tril(rng.normal(size=(n_axes,) * 2)), 8),
            naive.ellipsoid,
        )
        yield Profile(axes, span, -rng.random((n_axes, 6))), naive.profile


@given(st.integers(0, 2**31), st.integers(1, 11), st.sampled_from([1, 7, 70]))
def test_kernels_agree_with_their_twins_and_shares_add_up(seed, n_axes, n_rows):
    rng = np.random.default_rng(seed)
    points = Space(tuple(Linear.plain(f"x{at}") for at in range(n_axes + 2))).encode(
        rng.normal(size=(n_rows, n_axes + 2))
    )
    regions, twins = zip(*random_regions(rng, n_axes), strict=True)
    for region, twin, scores in zip(regions, twins, joint_scorer(regions)(points).T, strict=True):
        assert scores == pytest.approx([twin(region, x) for x in points.values], rel=1e-4, abs=1e-4)
        assert region.shares(points).sum(axis=1) == pytest.approx(-scores, rel=1e-3, abs=1e-3)


def test_polynomial_logarithm_and_power():
    for x in np.geomspace(1e-30, 1e30, 301).astype("f4"):
        assert log2(x) == pytest.approx(np.log2(float(x)), rel=3e-7, abs=3e-7)
    for x in np.linspace(-79, 0, 301).astype("f4"):
        assert exp2(x) == pytest.approx(2 ** float(x), rel=1e-6)


def test_metric_gradient_is_the_numerical_one():
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(30, 5)).astype("f4"), rng.integers(0, 3, 30).astype("i4")
    weights, metric, gradient = rng.random(30) + 0.5, rng.normal(size=6), np.zeros(6)
    add_metric_gradient(
        rows,
        labels,
        weights,
        np.arange(30),
        tiled(rows),
        labels,
        weights.astype("f4"),
        True,
        metric,
        gradient,
    )
    expected = approx_fprime(metric, lambda m: naive.leave_one_out_loss(rows, labels, weights, m, 0.02))
    assert gradient == pytest.approx(expected, abs=1e-3)


def test_cross_entropy_and_its_gradient():
    rng = np.random.default_rng(0)
    scores, labels, weights = rng.normal(0, 5, (4, 50)).astype("f4"), rng.integers(0, 4, 50), rng.random(50)
    gradient = scores.copy()
    loss = cross_entropy(gradient, labels, weights.astype("f4"))
    assert loss == pytest.approx(-log_softmax(scores, axis=0)[labels, np.arange(50)] @ weights, rel=1e-5)
    assert gradient == pytest.approx((softmax(scores, axis=0) - np.eye(4)[labels].T) * weights, abs=1e-5)


def test_anchors_skip_strays_and_count_only_a_crowd_twice():
    counts = np.array([0.1, 1, 3, 20, 20])
    masses = Masses(np.arange(1), np.arange(5.0)[:, None], counts / counts.sum(), np.ones(1, "f4"), 8.0)
    assert masses.anchors.ravel().tolist() == [1, 2, 3, 3, 4, 4]
