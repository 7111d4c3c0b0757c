from collections import Counter

import numpy as np
import pytest

import conceptspace as cs
from conceptspace.language.verdicts import STATUSES
from conceptspace.report.cases import Caseload


@pytest.fixture(scope="module")
def many(blobs):
    model = cs.ConceptClassifier(random_state=0).fit(*blobs).model_
    return model, np.random.default_rng(0).normal(1.5, 2.5, (5_000, 2))


def loaded(model, batches, max_cases):
    caseload = Caseload(model, max_cases)
    for batch in batches:
        caseload.add(batch)
    return caseload


def test_the_most_doubtful_of_each_status_come_first(many):
    model, X = many
    caseload, explanations = loaded(model, [X], 40), model.explain(X)
    counts = Counter(explanations.column("status"))
    assert caseload.counts.tolist() == [counts[status] for status in STATUSES]
    listed = caseload.listed()
    assert [case.status for case in listed] == [status for status in STATUSES[::-1] for _ in range(10)]
    assert [case.id - 1 for case in listed[:10]] == np.argsort(-model.novelty(X))[:10].tolist()
    closest = sorted(e.probability for e in explanations if e.status == "ambiguous")[:10]
    assert [case.probability for case in listed[10:20]] == pytest.approx(closest)
    assert [case.sentence for case in listed] == [str(explanations[case.id - 1]) for case in listed]


def test_batches_change_nothing(many):
    model, X = many
    whole, split = loaded(model, [X], 50), loaded(model, [X[:0], *np.array_split(X, 7)], 50)
    assert [case.id for case in whole.listed()] == [case.id for case in split.listed()]
    assert len(whole.sample()[0]) == 1_500
    np.testing.assert_array_equal(whole.sample()[0].values, split.sample()[0].values)


@pytest.mark.parametrize("max_cases", [0, 1, 7, 150, 299, 300, 1000])
def test_the_list_is_as_long_as_allowed(many, max_cases):
    model, X = many
    assert len(loaded(model, [X[:300]], max_cases).listed()) == min(max_cases, 300)


def test_ids_must_match_the_rows(many):
    with pytest.raises(cs.InputError, match="one id for each of the 3 rows"):
        Caseload(many[0]).add(many[1][:3], ids=["a"])
