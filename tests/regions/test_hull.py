from types import SimpleNamespace

import numpy as np
import pytest
from naive.hull import hull_distance
from scipy.spatial import ConvexHull

from conceptspace import InputError
from conceptspace.regions.hull import Hull
from conceptspace.regions.hull_distance import outermost
from conceptspace.space import Linear, Space

PLANE = Space((Linear.plain("x"), Linear.plain("y")))
SQUARE = Hull(np.arange(2), np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), np.array([1.0, 4.0]), 2.0)


def distances(hull, places):
    """Scored behind another hull, with which it is packed."""
    other = Hull(hull.axes, np.eye(3, len(hull.axes)), 2 * hull.weights, 3.0)
    return -Hull.scorer([other, hull])(SimpleNamespace(filled=places))[:, 1]


@pytest.mark.parametrize("n_axes", [1, 2, 3, 5])
@pytest.mark.parametrize("shape", ["full", "flat", "grid", "point"])
def test_distance_agrees_with_trying_every_simplex(n_axes, shape):
    rng = np.random.default_rng(n_axes)
    vertices = {
        "full": rng.normal(size=(7, n_axes)),
        "flat": rng.normal(size=(7, n_axes - 1)) @ rng.normal(size=(n_axes - 1, n_axes)),
        "grid": rng.integers(0, 2, (7, n_axes)) * 1.0,
        "point": np.ones((1, n_axes)),
    }[shape]
    weights, places = rng.uniform(0.1, 1, n_axes), rng.normal(size=(12, n_axes))
    hull, stretch = Hull(np.arange(n_axes), vertices, weights), np.sqrt(weights)
    expected = [hull_distance(place * stretch, vertices * stretch) for place in places]
    assert distances(hull, places) == pytest.approx(expected, abs=2e-6)
    mixtures = rng.dirichlet(np.ones(len(vertices)), 200) @ vertices
    assert not distances(hull, np.vstack([vertices, mixtures])).any()


def test_degree_and_shares_around_a_square():
    points = PLANE.encode([[0.5, 0.5], [2, 0.5], [4, 3]])
    assert SQUARE.log_degree(points) == pytest.approx([0, -2, -10])
    assert SQUARE.shares(points) == pytest.approx(np.array([[0, 0], [2, 0], [3.6, 6.4]]))


@pytest.mark.parametrize("n_axes", [2, 3, 4])
def test_outermost_rows_are_the_vertices_that_qhull_finds(n_axes):
    points = np.random.default_rng(0).normal(size=(300, n_axes))
    assert set(outermost(points, 300)) == set(ConvexHull(points).vertices)


def test_a_capped_hull_keeps_nearly_every_row():
    points = np.random.default_rng(0).normal(size=(5000, 3))
    hull = Hull(np.arange(3), points[outermost(points, 24)], np.ones(3))
    assert len(hull.vertices) == 24
    assert (distances(hull, points) == 0).mean() > 0.97


@pytest.mark.parametrize(
    "damage",
    [
        {"axes": np.array([0, 2])},
        {"vertices": np.zeros((0, 2))},
        {"vertices": np.zeros((3, 1))},
        {"vertices": np.full((1, 2), np.nan)},
        {"weights": np.array([1.0, -1.0])},
        {"steepness": 0.0},
    ],
)
def test_a_damaged_hull_is_refused(damage):
    with pytest.raises(InputError):
        SQUARE.replace(**damage).check(PLANE)
