import numpy as np
import pytest
from hypothesis import given
from naive.fuzzy import numbers
from naive.potential import random_pairs

from conceptspace.fuzzy import FUZZY_METRICS, PairMetric, Pairs
from conceptspace.regions.gauge import Gauge
from conceptspace.space import Fuzzy, Linear, Space

SPACE = Space((Linear.plain("x"), Linear.plain("y"), Fuzzy("value", np.array([0.0, 1.0]))))


def compiled(metric, cases, masses):
    gauge = Gauge.of(metric, SPACE)
    return gauge.distances(cases, gauge.pack(masses, np.union1d(cases.values.levels, masses.values.levels)))


@pytest.mark.parametrize("fuzzy", FUZZY_METRICS)
@pytest.mark.parametrize("position", [1, 2, 3.5, 400, np.inf, "great_circle"])
@pytest.mark.parametrize("decimals", [1, 12])
def test_the_kernel_agrees_with_the_pair_metric(position, fuzzy, decimals):
    rng = np.random.default_rng(0)
    metric = PairMetric((0.3, 0.7), position, fuzzy, 50 if position == "great_circle" else 1)
    cases, masses = random_pairs(rng, 20, decimals=decimals), random_pairs(rng, 37, decimals=decimals)
    assert compiled(metric, cases, masses) == pytest.approx(metric.pairwise(cases, masses), rel=1e-12)
    assert not compiled(metric, masses, masses).diagonal().any()


@given(numbers(), numbers())
def test_awkward_numbers(a, b):
    first, second = (Pairs([[0, 0]], number[None]) for number in (a, b))
    for name, distance in FUZZY_METRICS.items():
        found = compiled(PairMetric((0, 1), fuzzy=name), first, second)[0, 0]
        assert found == pytest.approx(distance(a, b), abs=1e-9)


def test_the_great_circle_crosses_the_date_line():
    east, west = Pairs([[179.5, 0]], [0.5]), Pairs([[-179.5, 0]], [0.5])
    assert compiled(PairMetric((1, 0), "great_circle"), east, west) == pytest.approx(np.radians(1))
