import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import fuzzy as naive
from numpy import inf, nan
from pytest import approx

from conceptspace import fuzzy as f
from conceptspace.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

LINE = [(-inf, inf)]
LOW, HIGH = f.Triangle(0, 1, 2), f.Triangle(1, 2, 3)


@pytest.mark.parametrize(
    ("shape", "support", "core", "height"),
    [
        (f.Triangle(1, 2.5, 4), [(1, 4)], [(2.5, 2.5)], 1),
        (f.Triangle(-1e6, 0, 1e-6), [(-1e6, 1e-6)], [(0, 0)], 1),
        (f.Trapezoid(0, 1, inf, inf), [(0, inf)], [(1, inf)], 1),
        (f.Gaussian(3, 1).hedge("very"), LINE, [(3, 3)], 1),
        (~f.Gaussian(3, 1), [(-inf, 3), (3, inf)], [], 1),
        (f.Bell(1, 8, 0), LINE, [(0, 0)], 1),
        (f.Sigmoid(1, 0), LINE, [], 1),
        (f.SigmoidDifference(1, -1, 1, 1), LINE, [], np.tanh(0.5)),
        (f.LeftRight(65, 60, 10), [(5, inf)], [(65, 65)], 1),
        (f.Singleton(0, 0.4), [(0, 0)], [], 0.4),
        (LOW & HIGH, [(1, 2)], [], 0.5),
        (LOW | HIGH, [(0, 3)], [(1, 1), (2, 2)], 1),
        (LOW.intersect(HIGH, "product"), [(1, 2)], [], 0.25),
        (LOW.intersect(LOW, "bounded"), [(0.5, 1.5)], [(1, 1)], 1),
        (LOW.intersect(HIGH, "bounded"), [], [], 0),
        (LOW.union(LOW, "bounded"), [(0, 2)], [(0.5, 1.5)], 1),
        (LOW.intersect(LOW, "drastic"), [(1, 1)], [(1, 1)], 1),
        (f.Gaussian(0, 1) & f.Gaussian(1.3, 1), LINE, [], np.exp(-(0.65**2) / 2)),
        (LOW & f.Triangle(0.99, 1.01, 3), [(0.99, 2)], [], 101 / 102),
        (f.Constant(0), [], [], 0),
    ],
    ids=repr,
)
def test_regions(shape, support, core, height):
    assert shape.support() == shape.cut(0) == support
    assert shape.core() == shape.cut(1) == core
    assert shape.height() == approx(height, abs=1e-14)
    assert shape.is_normal() == bool(core)


def test_a_peak_close_to_a_corner_is_found():
    hill = f.Triangle(-9, 1, 1.5).intersect(f.Triangle(0.52, 2, 3).hedge(0.97), "product")
    assert hill.height() == approx(hill(np.linspace(1, 1.1, 100_001)).max(), abs=1e-10)
    assert hill.height() > hill(1)


def test_cuts():
    terrace = f.PiecewiseLinear([0, 1, 2, 3, 4], [0, 0.5, 0.5, 1, 0])
    assert terrace.cut(0.5) == [(1, 3.5)]
    assert terrace.cut(0.5, strong=True) == [(2, 3.5)]
    assert terrace.cut(1, strong=True) == []
    assert (LOW | HIGH).cut(0.75) == [(0.75, 1.25), (1.75, 2.25)]
    assert f.Bell(10, 2, 50).crossovers() == [40, 60]
    assert f.Bell(1, 0.25, 0).cut(1e-9)[0] == approx((-1e18, 1e18))
    assert f.Gaussian(0, 1).bandwidth() == approx(2 * np.sqrt(2 * np.log(2)), abs=1e-14)
    assert f.Sigmoid(1, 3).bandwidth() == inf
    assert np.isnan(LOW.clip(0.4).bandwidth())


@pytest.mark.parametrize(
    ("shape", "holds"),
    [
        (LOW, "convex symmetric closed"),
        (f.Triangle(0, 1, 2.001), "convex closed"),
        (LOW | HIGH, "symmetric closed"),
        (LOW | HIGH.scale(0.9), "closed"),
        (~f.Gaussian(0.1, 3), "symmetric"),
        (f.Bell(2, 3, 7), "convex symmetric closed"),
        (f.Sigmoid(1, 0), "convex open_right"),
        (f.Sigmoid(-1, 0), "convex open_left"),
        (f.SigmoidDifference(2, -1, 2, 4), "convex symmetric closed"),
        (f.SigmoidDifference(1, -5, 2, 5), "closed"),
        (f.Singleton(0) | f.Singleton(1, 0.5), "closed"),
        (f.Interval(0.1, 0.7), "convex symmetric closed"),
        (f.Constant(0.5), "convex symmetric"),
    ],
    ids=repr,
)
def test_character(shape, holds):
    traits = ["convex", "symmetric", "closed", "open_left", "open_right"]
    assert [trait for trait in traits if getattr(shape, f"is_{trait}")()] == holds.split()


def test_subset():
    assert LOW.hedge("very") <= LOW <= LOW | HIGH
    assert not LOW.hedge("very") >= LOW
    assert not f.Singleton(0.123, 0.2) <= LOW
    assert not f.Gaussian(1, 0.1) <= LOW


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (f.Triangle(1, 2.5, 4), [2.5] * 5),
        (LOW.clip(0.5), [1, 1, 1, 0.5, 1.5]),
        (LOW.clip(0), [nan] * 5),
        (f.Triangle(0, 0, 3), [1, 3 - 4.5**0.5, 0, 0, 0]),
        (LOW | f.Triangle(8, 9, 10), [5, 5, 5, 1, 9]),
        (f.Singleton(1, 0.75) | f.Singleton(5, 0.25), [2, 1, 1, 1, 1]),
        (f.Gaussian(7, 2).scale(1e-30), [7] * 5),
        (f.Bell(10, 1, 50), [50] * 5),
        (f.Trapezoid(0, 2, inf, inf).within(0, 4), [22 / 9, 2.5, 3, 2, 4]),
        (f.Triangle(1e9, 1e9 + 1, 1e9 + 2), [1e9 + 1] * 5),
    ],
    ids=repr,
)
def test_defuzzify(shape, expected):
    assert [shape.defuzzify(name) for name in f.DEFUZZIFIERS] == approx(expected, abs=1e-6, nan_ok=True)


@given(naive.shapes, naive.shapes, st.sampled_from(["maximum", "algebraic", "bounded"]), naive.widths)
def test_against_a_dense_grid(a, b, norm, height):
    shape = a.clip(height).union(b.scale(0.8), norm).within(-11, 11)
    degrees = shape(naive.GRID)
    assert shape.centroid() == approx(naive.centroid(shape), abs=1e-3)
    assert shape(naive.GRID[: naive.GRID.searchsorted(shape.bisector())]).sum() == approx(
        degrees.sum() / 2, abs=2
    )
    assert -1e-12 <= shape.height() - degrees.max() < 1e-3
    inside = sum((low <= naive.GRID) & (high >= naive.GRID) for low, high in shape.cut(0.4321))
    assert (inside != (degrees >= 0.4321)).sum() <= 2


def test_errors():
    with pytest.raises(InputError, match="within"):
        f.Sigmoid(1, 0).centroid()
    with pytest.raises(InputError, match="between 0 and 1"):
        LOW.cut(2)
    with pytest.raises(InputError, match="continuous fuzzy set"):
        LOW & f.DiscreteSet({1: 1})
    with pytest.raises(InputError, match="no defuzzifier"):
        LOW.defuzzify("height")
