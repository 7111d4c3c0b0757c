import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import hyperboxes as naive

from conceptspace import Concept, ConceptModel, InputError, Space
from conceptspace.model.decisions.nearest_box import NearestBox
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_exclusion import exclusion_boxes
from conceptspace.regions.hyperbox_geometry import metric_of
from conceptspace.space import Linear

TWINS = {
    "greatest": naive.gfmm_membership,
    "simpson": naive.simpson_membership,
    "mean": naive.cluster_membership,
}


def plain(count):
    return Space(tuple(Linear.plain(f"x{at}") for at in range(count)))


def region(lower, upper, counts=None, gamma=1.0, pooling="greatest"):
    lower, upper = np.array(lower, float), np.array(upper, float)
    metric = metric_of(plain(lower.shape[1]), np.full(lower.shape[1], gamma), pooling)
    counts = np.ones(len(lower), int) if counts is None else np.array(counts)
    return Hyperboxes(lower, upper, np.zeros((len(lower), 0), int), counts, *metric)


def model(regions, **rule):
    concepts = tuple(Concept(k, (own,), graded=True) for k, own in enumerate(regions))
    return ConceptModel(plain(regions[0].lower.shape[1]), concepts, NearestBox(**rule))


@given(st.sampled_from([*TWINS]), st.sampled_from([0.5, 1.0, 4.0]), st.integers(1, 140), st.integers(1, 5))
def test_degrees_are_the_published_memberships(pooling, gamma, n_boxes, n_sides):
    rng = np.random.default_rng(n_boxes)
    lower, X = rng.random((n_boxes, n_sides)), rng.normal(0.5, 1, (18, n_sides))
    lower[rng.random(lower.shape) < 0.02], X[rng.random(X.shape) < 0.1] = np.nan, np.nan
    upper = lower + 0.2 * rng.random(lower.shape)
    boxes = [naive.Box(v, w, 0) for v, w in zip(lower, upper, strict=True)]
    expected = [max(TWINS[pooling](box, x, x, gamma) for box in boxes) for x in X]
    degrees = region(lower, upper, None, gamma, pooling).degree(plain(n_sides).encode(X))
    np.testing.assert_allclose(degrees, expected, atol=1e-12)


def test_shares_are_the_gaps_to_the_nearest_box():
    shares = region([[0, 0], [5, 5]], [[1, 1], [6, 6]]).shares(plain(2).encode([[4.75, 5.5], [1.1, -0.3]]))
    np.testing.assert_allclose(shares, [[0.25, 0], [0.1, 0.3]])


def test_ties_go_to_the_nearest_centre_or_the_most_examples():
    regions = [region([[0]], [[6]], [3]), region([[4], [4.5]], [[20], [4.5]], [9, 1])]
    assert model(regions).predict([[5], [4.5]]).tolist() == [0, 1]
    assert model(regions, by_count=True).predict([[5], [4.5]]).tolist() == [1, 1]
    lone = [region([[5]], [[5]], [1]), regions[1]]
    assert model(lone, by_count=True).predict([[5]]).tolist() == [0]


@given(st.integers(0, 1000))
def test_exclusion_boxes_cover_just_what_two_classes_share(seed):
    rng = np.random.default_rng(seed)
    lowers, X = rng.integers(0, 8, (2, 6, 2)), rng.integers(0, 12, (100, 1, 2))
    classes = [region(lower, lower + rng.integers(0, 5, (6, 2))).boxes for lower in lowers]

    def covered(boxes):
        return ((boxes.lower <= X) & (boxes.upper >= X)).all(axis=2).any(axis=1)

    shared = exclusion_boxes(classes).get((0, 1))
    expected = covered(classes[0]) & covered(classes[1])
    if shared is None:
        assert not expected.any()
    else:
        assert (covered(shared) == expected).all()
        within = (shared.lower[:, None] <= shared.lower) & (shared.upper <= shared.upper[:, None])
        assert within.all(axis=2).sum() == len(shared.lower)


@pytest.mark.parametrize(
    "damage",
    [
        {"lower": np.zeros((1, 3))},
        {"upper": np.full((1, 2), -1.0)},
        {"upper": np.full((1, 2), np.inf)},
        {"upper": np.full((1, 2), np.nan)},
        {"sets": np.zeros((1, 1), int)},
        {"counts": np.array([1, 1])},
        {"counts": np.array([-1])},
        {"slopes": np.ones(5)},
        {"caps": -np.ones(2)},
        {"penalties": np.ones(1)},
    ],
    ids=str,
)
def test_damaged_boxes_are_refused(damage):
    with pytest.raises(InputError):
        region([[0, 0]], [[1, 1]]).replace(**damage).check(plain(2))


def test_the_rule_refuses_concepts_with_different_slopes():
    with pytest.raises(InputError, match="same slopes"):
        model([region([[0]], [[1]]), region([[2]], [[3]], gamma=2.0)])
