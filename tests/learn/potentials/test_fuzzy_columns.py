"""A fuzzy-valued column is a dimension like any other."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import conceptspace as cs
from conceptspace.fuzzy import Adamo, FuzzyNumber, PairMetric, Pairs

CLASSIFIERS = {
    "concepts": cs.ConceptClassifier(),
    "potential": cs.PotentialClassifier(),
    "relative": cs.PotentialClassifier(density="relative", base_rule=True),
    "paper": cs.PotentialClassifier.paper(),
    "sphere": cs.PotentialClassifier.paper(position="great_circle", fuzzy="dH2", ranking=Adamo(0.9)),
    "learnt": cs.PotentialClassifier(PairMetric((0.01, 0.99), np.inf, "dinf")),
}


@pytest.fixture(scope="module")
def songs():
    """Two kinds with the same centre of gravity, which differ only in width."""
    rng = np.random.default_rng(0)
    wide = np.arange(80) % 2
    peak, width = rng.normal(0.5, 0.01, 80), rng.normal(0.05 + 0.2 * wide, 0.01)
    pairs = Pairs(rng.uniform(0, 2, (80, 2)), FuzzyNumber.triangle(peak - width, peak, peak + width))
    table = pd.DataFrame(pairs.positions, columns=["lon", "lat"]).assign(pitch=pairs.values.to_cells())
    return table, np.array(["whistle", "buzz"])[wide], pairs


@pytest.fixture(scope="module", params=CLASSIFIERS)
def fitted(request, songs):
    return clone(CLASSIFIERS[request.param]).fit(songs[0][:60], songs[1][:60])


def test_cross_validation(fitted, songs):
    table, labels, pairs = songs
    scores = cross_val_score(fitted, table, labels, cv=2)
    assert scores.min() > 0.9
    assert cross_val_score(fitted, pairs, labels, cv=2).tolist() == scores.tolist()
    assert fitted.model_.provenance.held_out.accuracy > 0.9


def test_saving(fitted, songs, tmp_path):
    table = songs[0][50:]
    fitted.model_.save(tmp_path / "model.json")
    for copy in (cs.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(fitted))):
        assert np.array_equal(copy.predict_proba(table), fitted.predict_proba(table))
        assert list(map(str, copy.explain(table))) == list(map(str, fitted.explain(table)))
        assert copy.describe() == fitted.describe()


def test_explanations_show_the_fuzzy_number(fitted, songs):
    table, labels, pairs = songs
    for row, explanation in enumerate(fitted.explain(table[60:]), 60):
        assert explanation.nearest == labels[row]
        assert (explanation.because[0].dimension, explanation.because[0].value) == (
            "pitch",
            pairs.values[row],
        )
        assert explanation.status != "typical" or "about 0." in str(explanation)
    assert [e.status for e in fitted.explain([[1, 1, FuzzyNumber.triangle(5, 6, 7)]])] == ["unknown"]


def test_every_kind_of_table_gives_the_same_answers(fitted, songs):
    table, _, pairs = songs
    polars = pl.DataFrame(pairs.positions, ["lon", "lat"]).with_columns(
        pl.Series("pitch", list(pairs.values), pl.Object)
    )
    for other in (pairs, table.to_numpy(), polars, table.iloc[:, ::-1]):
        assert np.array_equal(fitted.predict_proba(other), fitted.predict_proba(table))
    assert fitted.predict(table[:0]).shape == fitted.predict(pairs[:0]).shape == (0,)


def test_blanks_and_plain_numbers_in_the_column(fitted, songs):
    table, labels, _ = songs
    gappy = table.copy()
    gappy.loc[0, "pitch"], gappy.loc[1, "lat"], gappy.loc[2, "pitch"] = None, None, 0.5
    gappy.loc[3] = None
    refitted = clone(fitted).fit(gappy, labels)
    assert refitted.predict(gappy)[1:3].tolist() == ["buzz", "whistle"]
    assert np.isfinite(refitted.predict_proba(gappy)).all()
    assert refitted.explain(gappy)[3].status == "unknown"
    with pytest.raises(cs.InputError, match="'pitch' must hold fuzzy or plain numbers"):
        fitted.predict(table.assign(pitch="loud"))
