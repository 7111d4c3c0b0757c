import numpy as np
import pytest
from naive import algebra as naive
from naive.algebra_cases import random_cuboids

from conceptspace import InputError
from conceptspace.regions.base import joint_scorer
from conceptspace.regions.cuboids import Cuboids
from conceptspace.space import Linear, Space

SPACE = Space(tuple(Linear.plain(name) for name in "abcd"))


def test_published_membership_in_two_domains():
    weights = {"domains": [0, 0, 1, 1], "domain_weights": [2, 2, 1, 1], "weights": [1, 1, 3, 2]}
    region = Cuboids.of(range(4), [1, 2, 3, 4], [3, 4, 5, 6], 2, **weights)
    assert region.degree(SPACE.encode([[4, 4, 4, 4]])) == pytest.approx(0.15173524, abs=1e-7)


def test_batches_agree_with_the_definition_and_shares_add_up():
    rng = np.random.default_rng(0)
    regions = [random_cuboids(rng, d, 3, 0.8) for d in ([0, 1, 0, 2], [0, 0, 0, 0], [0, 1, 0, 2])]
    points = SPACE.encode(rng.normal(0, 2, (150, 4)))
    for region, scores in zip(regions, joint_scorer(regions)(points).T, strict=True):
        assert np.exp(scores) == pytest.approx(naive.degree(region, points.values))
        assert region.shares(points).sum(axis=1) == pytest.approx(np.log(0.8) - scores, abs=1e-12)


def test_degree_never_rises_on_the_way_out_from_the_common_point():
    rng = np.random.default_rng(1)
    region = random_cuboids(rng, [0, 0, 1, 2], 4)
    for direction in rng.normal(size=(20, 4)):
        ray = region.lows.max(axis=0) + np.linspace(0, 3, 50)[:, None] * direction
        assert (np.diff(region.degree(SPACE.encode(ray))) <= 1e-12).all()


@pytest.mark.parametrize(
    "change",
    [
        {"axes": np.array([0, 1, 2, 4])},
        {"axes": np.array([1, 0, 2, 3])},
        {"domains": np.array([0, 0, 1, 5])},
        {"domains": np.array([0, -1, 1, 2])},
        {"lows": np.full((1, 4), 9.0)},
        {"highs": np.zeros((1, 3))},
        {"weights": np.zeros(4)},
        {"c": float("nan")},
        {"mu0": 1.5},
    ],
)
def test_a_damaged_region_is_refused(change):
    with pytest.raises(InputError):
        random_cuboids(np.random.default_rng(0), [0, 0, 1, 2]).replace(**change).check(SPACE)
