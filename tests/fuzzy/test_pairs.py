import numpy as np
import pytest
from naive.fuzzy import rebuilt
from pytest import approx

from conceptspace.errors import InputError
from conceptspace.fuzzy import FUZZY_METRICS, FuzzyNumber, PairMetric, Pairs

QUERY = Pairs([0], FuzzyNumber.triangle(0.2, 0.3, 0.5))
PROTOTYPES = Pairs([1, 2], FuzzyNumber.triangle([0.1, 0.6], [0.2, 0.8], [0.3, 0.9]))


def test_worked_example():
    distances = PairMetric()(QUERY, PROTOTYPES)
    assert distances == approx([0.575, 1.225], abs=1e-15)
    assert (PROTOTYPES.values / distances).centroid() == approx([0.347826, 0.625850], abs=1e-6)


@pytest.mark.parametrize("position", [1, 2.5, np.inf, "great_circle"])
@pytest.mark.parametrize("fuzzy", FUZZY_METRICS)
def test_laws(position, fuzzy, monkeypatch):
    monkeypatch.setattr("conceptspace.fuzzy.pairs._BLOCK_ENDS", 300)
    rng = np.random.default_rng(0)
    pairs = Pairs(rng.uniform(-90, 90, (20, 2)), FuzzyNumber.trapezoid(*np.sort(rng.random((4, 20)), axis=0)))
    metric = PairMetric((0.01, 0.99), position, fuzzy)
    d = metric.pairwise(pairs, pairs)
    assert d == approx(d.T)
    assert ((d == 0) == np.eye(20)).all()
    assert (d[:, None, :] <= d[:, :, None] + d[None] + 1e-12).all()
    assert d[17, 5] == approx(metric(pairs[17], pairs[5]))
    assert rebuilt(metric) == metric and rebuilt(pairs) == pairs


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PairMetric((0.5, 0.6)), "sum to 1"),
        (lambda: PairMetric((-1, 2)), "between 0 and 1"),
        (lambda: PairMetric(position="euclid"), "great_circle"),
        (lambda: PairMetric(position=0.5), "at least 1"),
        (lambda: PairMetric(radius=6371), "applies only"),
        (lambda: PairMetric(fuzzy="dH3"), "no fuzzy metric"),
        (lambda: PairMetric()(QUERY, 3), "compares Pairs"),
        (lambda: PairMetric().pairwise(QUERY, PROTOTYPES), "flat batches"),
        (lambda: Pairs([1, 2, 3], PROTOTYPES.values), "one fuzzy number"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()
