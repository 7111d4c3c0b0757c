"""Columns that act together, many categories, very many columns, and very small numbers."""

import re

import numpy as np
import pandas as pd
import pytest
from naive.regions import interaction_shares
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

import conceptspace as cs
from conceptspace.learn.default import recipe
from conceptspace.regions.interactions import Interactions


def stones(rng, rows):
    table = pd.DataFrame(rng.uniform(50, 70, (rows, 8)), columns=["depth", "table", *"abcdef"])
    table["mine"] = rng.choice(list("pqrst"), rows)
    poor = ((table["depth"] > 63) & (table["table"] > 59)) | (
        (table["a"] > 60) ^ table["mine"].isin(["p", "q"])
    ) & (table["b"] < 53)
    return table, np.where(poor, "poor", "fine")


@pytest.fixture(scope="module")
def learner():
    return cs.ConceptClassifier().fit(*stones(np.random.default_rng(0), 4000))


def test_columns_that_act_together_are_learnt_described_and_given_as_reasons(learner):
    table, labels = stones(np.random.default_rng(1), 2000)
    assert learner.score(table, labels) > 0.975
    line = re.search(
        r"Marked by (\w+) above ([\d.]+), when it also has (\w+) above ([\d.]+): (.*)",
        learner.describe("poor"),
    )
    assert {line[1]: float(line[2]), line[3]: float(line[4])} == pytest.approx(
        {"depth": 63, "table": 59}, abs=0.5
    )
    (case,) = learner.explain(table[:1].assign(depth=67, table=65, b=60))
    assert case.label == "poor" and {reason.dimension for reason in case.because} == {"depth", "table"}


def test_the_kernels_agree_with_a_plain_loop(learner):
    table = stones(np.random.default_rng(2), 600)[0]
    table.loc[:5, "mine"], table.loc[6:9, "mine"], table.loc[3:12, "depth"] = None, "new", np.nan
    points = learner.model_.space.encode(table)
    region = next(r for r in learner.model_["poor"].regions if isinstance(r, Interactions))
    shares = region.shares(points)
    assert shares[::13] == pytest.approx(interaction_shares(region, points[::13]), abs=1e-3)
    assert region.log_degree(points) == pytest.approx(-shares.sum(axis=1), abs=1e-3)
    assert shares.min() >= 0


def test_interactions_learn_from_rows_beyond_the_sample(monkeypatch):
    monkeypatch.setattr(recipe, "SAMPLE_ROWS", 300)
    rng = np.random.default_rng(0)
    assert cs.ConceptClassifier().fit(*stones(rng, 6000)).score(*stones(rng, 2000)) > 0.97


@pytest.mark.parametrize("n_labels", [2, 5, 30])
@pytest.mark.parametrize("with_noise", [False, True])
def test_a_label_that_follows_from_one_of_300_towns(n_labels, with_noise):
    rng, towns = np.random.default_rng(0), np.arange(9000) % 300
    table = pd.DataFrame({"town": [f"town {at}" for at in towns]})
    table = table.assign(age=rng.normal(40, 9, 9000)) if with_noise else table
    labels = rng.integers(0, n_labels, 300)[towns]
    assert cs.ConceptClassifier().fit(table[:6000], labels[:6000]).score(table[6000:], labels[6000:]) > 0.99


def test_a_signal_spread_over_a_thousand_columns():
    rng, y = np.random.default_rng(0), np.arange(500) % 2
    X = rng.normal(size=(500, 1000)) + 0.1 * rng.normal(size=(2, 1000))[y]
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    ours, theirs = (m.fit(X[:200], y[:200]).score(X[200:], y[200:]) for m in (cs.ConceptClassifier(), peer))
    assert ours > theirs - 0.02


@pytest.mark.parametrize(("name", "label"), [("coffee_spectra", "origin"), ("tissue_genes", "tissue")])
def test_wide_tables(data, name, label):
    table = pd.read_csv(data / f"field/{name}.csv").sample(frac=1, random_state=0)
    assert (
        cross_val_score(cs.ConceptClassifier(), table.drop(columns=label), table[label], cv=3).mean() > 0.98
    )


@pytest.mark.parametrize("name", ["Concept", "Potential", "Domain", "Hyperbox", "LogicTensor"])
def test_very_small_numbers_are_numbers_like_any(name):
    rng, y = np.random.default_rng(0), np.arange(200) % 2
    X = rng.normal(size=(200, 3)) + 6 * y[:, None]
    plain, tiny = (
        getattr(cs, f"{name}Classifier")().fit(T[:150], y[:150]).explain(T[150:]) for T in (X, X * 1e-200)
    )
    assert tiny.column("nearest") == y[150:].tolist()
    assert tiny.column("status") == plain.column("status")
