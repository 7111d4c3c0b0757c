"""Reasons must be evidence for the concept that they name."""

import re

import numpy as np
import pandas as pd
import pytest

import conceptspace as cs


def test_a_typical_case_is_set_beside_its_own_concept_and_never_just_against_another(data):
    rocks = pd.read_csv(data / "field/toolstone.csv")
    learner = cs.ConceptClassifier().fit(rocks.drop(columns="Locality"), rocks["Locality"])
    typical = [e for e in learner.explain(rocks) if e.status == "typical"]
    assert len(typical) > 200
    for e in typical:
        assert " too " not in str(e)
        fits = re.findall(r"(within|near) its usual|(as) is usual", str(e))
        inside = [reason.low <= reason.value <= reason.high for reason in e.because]
        assert len(fits) == len(inside) and all(
            word != "near" for (word, _), own in zip(fits, inside, strict=True) if own
        )
    assert np.mean([e.because[0].low <= e.because[0].value <= e.because[0].high for e in typical]) > 0.9


@pytest.fixture(scope="module")
def clinic():
    rng, ill = np.random.default_rng(0), np.arange(600) < 300
    wards = [f"ward {at}" for at in range(30)]
    table = pd.DataFrame(
        {
            "hepato": (np.arange(600) % 10 < np.where(ill, 8, 3)) * 1,
            "clinic": np.where(
                rng.random(600) < 0.5,
                "lab",
                np.where(ill, rng.choice(wards[:20], 600), rng.choice(wards[10:], 600)),
            ),
            "grp": np.clip(rng.normal(np.where(ill, 7.5, 3.5), 4).round(), 1, 10),
        }
    )
    return cs.ConceptClassifier().fit(table, np.where(ill, "ill", "well")).model_


def test_a_column_of_0_and_1_is_given_as_shares(clinic):
    assert "hepato = 1 (80%, against 30% of the others)" in clinic.describe("ill")
    assert "0–1" not in clinic.describe()
    (case,) = clinic.explain(pd.DataFrame({"hepato": [1], "clinic": ["lab"], "grp": [9]}))
    assert "hepato = 1 (in 80% of its examples)" in str(case)


def test_a_category_that_the_others_share_sets_nothing_apart(clinic):
    assert "clinic" not in clinic.describe("ill").splitlines()[1]


def test_a_range_that_spans_the_scale_gives_way_to_medians(clinic):
    assert re.search(r"higher grp \(median [78], against [34] for the others\)", clinic.describe("ill"))


def test_neighbouring_channels_are_one_band():
    rng, y = np.random.default_rng(0), np.repeat(["a", "b"], 40)
    channels = np.arange(1200, 1400)
    peaks = np.exp(-(((channels - np.arange(1200, 1401, 20)[:, None]) / 12) ** 2))
    heights = rng.normal(1, 0.1, (80, len(peaks))) + np.outer(y == "a", np.arange(len(peaks)) == 4)
    spectra = pd.DataFrame(heights @ peaks, columns=channels.astype(str))
    model = cs.ConceptClassifier().fit(spectra, y).model_
    case = next(e for e in model.explain(spectra) if e.status == "typical")
    bands = [
        tuple(map(int, found)) for found in re.findall(r"band (\d+)–(\d+) \([\d.]+ at (\d+),", str(case))
    ]
    assert len({band[:2] for band in bands}) == len(case.because) > 0
    assert all(1255 <= low <= at <= high <= 1305 for low, high, at in bands)
    assert "Set apart by: high band 12" in model.describe("a")


def test_a_column_named_by_a_number_does_not_read_as_a_value():
    X = pd.DataFrame(
        np.random.default_rng(0).normal(np.repeat([0, 9], 30)[:, None], size=(60, 2)), columns=["440", "675"]
    )
    assert "channel " in str(cs.ConceptClassifier().fit(X, np.arange(60) < 30).explain(X)[0])
