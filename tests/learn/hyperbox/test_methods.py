import numpy as np
import pytest
from naive import hyperboxes as naive

from conceptspace import InputError, Space
from conceptspace.learn.hyperbox.methods import CLASSIFIERS, CLUSTERING, Labelled, Learner
from conceptspace.regions.hyperbox_geometry import Boxes
from conceptspace.space import Linear

METHODS = CLASSIFIERS | {"clustering": CLUSTERING}


def made(method, theta, lows, highs, labels, **settings):
    space = Space(tuple(Linear.plain(f"x{at}") for at in range(lows.shape[1])))
    boxes = Boxes(lows, highs, np.zeros((len(lows), 0), np.int64))
    learner = Learner.of(METHODS[method], space, boxes, 1.0, sigma=0.5, **settings).sized(theta)
    return learner, Labelled.cases(boxes, labels)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["points", "intervals", "blanks"])
@pytest.mark.parametrize("theta", [0.12, 0.4])
def test_boxes_are_those_of_the_naive_twin(method, kind, theta):
    rng = np.random.default_rng(len(method))
    lows = rng.random((80 if method == "agglomerative" else 150, 3)) * 0.9
    labels = (lows.sum(axis=1) + rng.normal(0, 0.3, len(lows))).clip(0, 2).astype(int)
    if kind == "blanks":
        lows[np.arange(0, len(lows), 5), rng.integers(0, 3, len(lows) // 5)] = np.nan
    highs = lows + (0.1 * rng.random(lows.shape) if kind == "intervals" else 0)
    if method in ("gfmm", "clustering"):
        labels[:: 4 if method == "gfmm" else 1] = -1
    learner, cases = made(method, theta, lows, highs, labels)
    learnt, expected = learner.learn(cases), naive.learn(lows, highs, labels, method, theta)
    assert learnt.labels.tolist() == [box.label for box in expected]
    assert learnt.counts.tolist() == [box.count for box in expected]
    np.testing.assert_array_equal(learnt.boxes.lower, [box.v for box in expected])
    np.testing.assert_array_equal(learnt.boxes.upper, [box.w for box in expected])


@pytest.mark.parametrize("method", ["online", "agglomerative"])
def test_boxes_that_grew_never_meet_each_other_across_classes(method):
    rng = np.random.default_rng(0)
    X = rng.random((5000, 2))
    learner, cases = made(method, 0.3, X, X, (X[:, 0] > X[:, 1]).astype(int))
    learnt = learner.learn(cases)
    assert learnt.counts.sum() == 5000
    ones, others = (learnt[(learnt.labels == k) & (learnt.counts > 1)].boxes for k in (0, 1))
    assert not ((ones.lower[:, None] <= others.upper) & (others.lower <= ones.upper[:, None])).all(2).any()


@pytest.mark.parametrize(("method", "problem"), [("gfmm", "over 5 boxes"), ("agglomerative", "up to 5 rows")])
def test_too_many_boxes_are_refused(method, problem):
    X = np.arange(10.0)[:, None]
    learner, cases = made(method, 0.1, X, X, np.zeros(10, int), most_boxes=5)
    with pytest.raises(InputError, match=problem):
        learner.learn(cases)
