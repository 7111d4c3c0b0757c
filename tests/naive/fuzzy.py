"""Fuzzy sets and numbers on dense grids, and random ones to try them on."""

import numpy as np
from hypothesis import strategies as st

from conceptspace import fuzzy
from conceptspace.fuzzy import FuzzyNumber

LEVELS = np.linspace(0, 1, 20_001)
GRID = np.linspace(-12, 12, 240_001)

tenths = st.integers(-50, 50).map(lambda n: n / 10)
widths = st.integers(2, 10).map(lambda n: n / 10)
degrees = st.floats(0, 1)


@st.composite
def numbers(draw):
    """Numbers with plateaus, vertical sides and uneven levels."""
    levels = [0, *sorted(draw(st.sets(st.sampled_from([0.1, 0.25, 0.5, 0.7]), max_size=2))), 1]
    ends = sorted(draw(st.lists(tenths, min_size=2 * len(levels), max_size=2 * len(levels))))
    return FuzzyNumber(ends[: len(levels)], ends[: len(levels) - 1 : -1], levels)


shapes = st.one_of(
    st.lists(tenths, min_size=4, max_size=4, unique=True).map(lambda ends: fuzzy.Trapezoid(*sorted(ends))),
    st.builds(fuzzy.Gaussian, tenths, widths),
    st.builds(fuzzy.LeftRight, tenths, widths, widths),
    st.builds(fuzzy.Bell, widths, st.integers(1, 4), tenths),
)


def rebuilt(thing):
    return eval(repr(thing), vars(fuzzy) | {"inf": np.inf})


def ends(number):
    return np.interp(LEVELS, number.levels, number.lower), np.interp(LEVELS, number.levels, number.upper)


def degree(number, x):
    lower, upper = ends(number)
    return LEVELS[(lower <= x) & (x <= upper)].max(initial=0)


def hausdorff(a, b):
    return np.abs(np.subtract(ends(a), ends(b))).max(axis=0)


def centroid(membership):
    return np.average(GRID, weights=membership(GRID))


def extended(operation, a, b, level):
    """The range of an operation over many points of the two cuts."""
    results = operation(np.linspace(*a.cut(level), 41)[:, None], np.linspace(*b.cut(level), 41))
    return results.min(), results.max()
