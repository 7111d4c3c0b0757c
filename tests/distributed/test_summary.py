from collections import Counter

import numpy as np
import pytest

from conceptspace.distributed import summary as summaries
from conceptspace.distributed.summary import Batch, Cutoffs, Source, Summary, summarise
from conceptspace.distributed.workers import Workers


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(summaries, "MAX_ROWS", 400)


def parts(seed):
    """Rows that hold their own number, in uneven parts, with a rare label and a rare group."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(np.array(["a", "b", None]), 20_000, p=[0.3, 0.02, 0.68])
    groups = rng.integers(10, size=20_000)
    labels[[7, 9_000, 19_999]], labels[123], groups[123] = "rare", "a", 99
    weights, table = rng.uniform(0.5, 2, 20_000), np.arange(20_000.0)[:, None]
    pieces = np.split(np.arange(20_000), np.sort(rng.choice(19_999, 6, replace=False) + 1))
    batches = [Batch(at, table[r], labels[r], weights[r], groups[r]) for at, r in enumerate(pieces)]
    return batches, [Summary.of(batch, seed, Cutoffs()) for batch in batches], labels, weights


@pytest.mark.parametrize("seed", range(3))
def test_it_is_bounded_and_stands_for_every_concept_and_group(seed):
    _, pieces, labels, weights = parts(seed)
    summary = sum(pieces[1:], pieces[0])
    rows = summary.table[:, 0].astype(int)
    assert len(summary) <= 2.5 * 400 and (np.diff(rows) > 0).all()
    assert summary.labels.tolist() == labels[rows].tolist()
    assert summary.counts == Counter(labels)
    assert {7, 9_000, 19_999, 123} <= set(rows) and (summary.labels == "b").sum() >= 33
    for name in ("a", "b", "rare", None):
        assert summary.weights[summary.labels == name].sum() == pytest.approx(weights[labels == name].sum())
    assert np.average(rows, weights=summary.weights) == pytest.approx(10_000, rel=0.1)
    assert summary.even.sum() == 800


def test_the_order_of_merging_does_not_matter():
    a, b, c, d, e, f, g = parts(0)[1]
    assert np.array_equal((a + b + c + d + e + f + g).table, (a + (b + c) + (d + (e + (f + g)))).table)


def test_rows_without_weight_or_values_count_nowhere():
    table = np.array([[1.0], [np.nan], [3.0], [4.0]])
    summary = Summary.of(Batch(0, table, list("aabb"), [1, 1, 0, 2]), 0, Cutoffs())
    summary += Summary.of(Batch(1, table[:1], ["c"], [0]), 0, Cutoffs())
    assert (summary.counts, summary.n_empty, summary.weights.tolist()) == ({"a": 1, "b": 1}, 1, [1, 2])


def test_what_this_process_cannot_hold_waits_on_disk(monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.workers._HELD_BYTES", 100)
    workers = Workers()
    with workers.holding(np.ones, [10, 20, 30]) as held:
        assert held[2].path.exists()
        assert list(workers.map(np.sum, held)) == [10, 20, 30]
    assert not held[2].path.exists()


@pytest.mark.parametrize("seed", range(5))
def test_cutoffs_send_fewer_rows_and_change_nothing(seed):
    batches, pieces, _, _ = parts(seed)
    sent = []
    source = Source(Workers(), lambda: batches, lambda batch: batch)
    summary = summarise(source, seed, lambda results: (sent.append(len(r)) or r for r in results))
    plain = sum(pieces[1:], pieces[0])
    assert np.array_equal(summary.table, plain.table) and np.array_equal(summary.weights, plain.weights)
    assert sum(sent) < 0.8 * sum(map(len, pieces))
