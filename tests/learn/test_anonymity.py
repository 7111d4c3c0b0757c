"""A default model holds no one's row."""

import base64
import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import conceptspace as cs
from conceptspace.model.file import to_json


def numbers_in(node):
    """Every number in a model's JSON."""
    if isinstance(node, dict) and "base64" in node:
        return np.frombuffer(base64.b64decode(node["base64"]), node["dtype"]).tolist()
    if isinstance(node, dict | list):
        return [n for part in (node.values() if isinstance(node, dict) else node) for n in numbers_in(part)]
    return [node] if isinstance(node, float) else []


def stored_points(model):
    """Each concept's centre and prototypes, on the prototypes' axes."""
    axes = model.concepts[0].masses.axes
    return axes, np.vstack([row for c in model for row in (c.masses.positions, c.extent.centre[axes])])


@pytest.fixture(scope="module")
def patients():
    rng, kind = np.random.default_rng(0), np.repeat([0, 1, 2, 3, 4], [100, 12, 3, 2, 1])
    table = pd.DataFrame(rng.lognormal(kind[:, None] / 2, 1, (len(kind), 4))).add_prefix("x")
    table.loc[0, "x0"] = 1234567.891
    table.loc[len(kind) - 1, ["x1", "x2", "x3"]] = 61.234, 0.0123, 58.765
    table["rare test"] = np.where(np.arange(len(kind)) == 5, 3.14159, np.nan)
    table["town"] = ["Tinytown", *rng.choice(["north", "south"], len(kind) - 1)]
    return table, np.array(list("abcde"))[kind]


@pytest.mark.parametrize("cap", [None, 8])
@pytest.mark.parametrize("blanks", [0, 0.3])
@pytest.mark.parametrize("updated", [False, True])
def test_no_row_and_no_lone_cell_is_in_the_file(patients, cap, blanks, updated):
    table, labels = patients
    table = table.mask(np.random.default_rng(1).random(table.shape) < blanks)
    learner, first = cs.ConceptClassifier(cap), (np.arange(len(table)) % 2 == 0) | (not updated)
    learner.fit(table[first], labels[first])
    if updated:
        learner.partial_fit(table[~first], labels[~first])
    model, document = learner.model_, to_json(learner.model_)
    axes, stored = stored_points(model)
    assert cdist(model.space.encode(table).filled[:, axes], stored, "chebyshev").min() > 1e-3
    cells = table.select_dtypes("number").to_numpy().ravel()
    assert not np.isin(
        np.float32(cells[~np.isnan(cells)]), np.float32(numbers_in(json.loads(document)))
    ).any()
    assert b"Tinytown" not in document and model.provenance.stored_rows == 0


def test_a_concept_of_under_three_rows_is_stored_coarsely_and_said_to_be(patients):
    table, labels = patients
    first, nudged = (
        cs.ConceptClassifier().fit(t, labels)
        for t in (table, table.assign(x1=table.x1 + 1e-3 * (labels == "e")))
    )
    assert any("only coarsely" in note and note.endswith("d, e.") for note in first.notes_)
    assert first.model_["e"].usual.middle[1] == nudged.model_["e"].usual.middle[1] != table.x1.iloc[-1]
    assert first.predict(table[-1:]) == ["e"]
    assert "seldom or never seen" in str(first.explain(table[1:2].assign(town="Tinytown"))[0])


@pytest.mark.parametrize("cap", [None, 8])
def test_leaves_cannot_be_read_back(data, cap):
    table = pd.read_csv(data / "tables/leaf.csv").drop(columns=["class", "specimen"])
    model = cs.ConceptClassifier(cap).fit(table.drop(columns="species"), table["species"]).model_
    axes, stored = stored_points(model)
    assert sum(concept.masses.n_parts for concept in model) <= len(table) / 3
    assert min(concept.masses.masses.min() * concept.n_examples for concept in model) > 2.999
    assert cdist(model.space.encode(table).filled[:, axes], stored, "chebyshev").min() > 0.02


def test_novelty_hardly_tells_the_examples_from_new_cases():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 1800)
    X = rng.normal(size=(1800, 6)) + 2 * (np.arange(6) == y[:, None])
    novelty = cs.ConceptClassifier().fit(X[:900], y[:900]).novelty(X)
    assert roc_auc_score(np.arange(1800) >= 900, novelty) < 0.65


def test_dates_of_collection_are_stored_by_the_month():
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 2
    days = pd.date_range("2024-05-07", periods=60)
    table = pd.DataFrame({"length": labels + rng.normal(size=60), "collected": days})
    date = cs.ConceptClassifier().fit(table, labels).model_.space.dimensions[1]
    assert pd.to_datetime([date.earliest, date.latest], unit="D").tolist() == [
        pd.Timestamp("2024-05-01"),
        pd.Timestamp("2024-08-01"),
    ]
