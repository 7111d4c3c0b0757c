import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from conceptspace.model.performance import Confusion


def answered(seed, count=200):
    rng = np.random.default_rng(seed)
    truth = (rng.random(count) < 0.3).astype(int)
    chance = (1 / (1 + np.exp(1 - rng.normal(1.5 * truth)))).round(2)
    answers = (chance > 0.5).astype(int)
    return (
        truth,
        answers,
        chance,
        Confusion.of(truth, answers, 2, probability=np.maximum(chance, 1 - chance).round(2)),
    )


def test_the_figures_agree_with_scikit_learn_and_scipy():
    truth, answers, chance, confusion = answered(0)
    assert confusion.balanced_accuracy.value == pytest.approx(metrics.balanced_accuracy_score(truth, answers))
    assert confusion.precision(1).value == pytest.approx(metrics.precision_score(truth, answers))
    assert confusion.recall(1).value == pytest.approx(metrics.recall_score(truth, answers))
    assert confusion.auc == pytest.approx(metrics.roc_auc_score(truth, chance))
    wilson = binomtest(int((truth == answers).sum()), len(truth)).proportion_ci(method="wilson")
    assert confusion.interval == pytest.approx(wilson, abs=1e-4)


@pytest.mark.parametrize("measure", ["balanced_accuracy", "area_under_curve"])
def test_the_intervals_cover_the_truth_about_95_times_in_100(measure):
    true = getattr(answered(0, 200_000)[-1], measure).value
    estimates = [getattr(answered(seed)[-1], measure) for seed in range(1, 401)]
    assert 0.92 <= np.mean([low <= true <= high for _, low, high in estimates]) <= 0.985


def test_groups_that_err_together_are_worth_one_case_each():
    truth, answers, _, once = answered(0)
    units = np.repeat(np.arange(200), 4)
    assert Confusion.of(truth[units], answers[units], 2, units=units).interval == pytest.approx(once.interval)
