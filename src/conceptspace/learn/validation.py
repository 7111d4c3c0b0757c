"""Accuracy on rows that the whole learner, choices included, never saw."""

from typing import Any

import numpy as np
from sklearn.base import clone

from conceptspace._progress import report, stages_hidden
from conceptspace._typing import Table
from conceptspace.learn.training import assign_folds, encode_cells, encode_groups, example_counts
from conceptspace.model import ConceptModel
from conceptspace.model.provenance import Confusion
from conceptspace.space.columns import as_array, as_frame

_FOLDS = 5
#: No further fold is run once this many rows have been checked.
_ENOUGH_ROWS = 6_000


def cross_validated(fitted: Any, X: Table, y: Any, groups: Any = None, weights: Any = None) -> ConceptModel:
    """The fitted estimator's model, with the confusions of stratified cross-validation on its examples.

    Whole ``weights`` count as that many rows.
    """
    model: ConceptModel = fitted.model_
    codes, classes = encode_cells(y)
    position = {name: k for k, name in enumerate(fitted.classes_.tolist())}
    truth = np.array([*(position.get(name, -1) for name in classes.tolist()), -1])[codes]
    rows = np.flatnonzero(truth >= 0)
    members = None if groups is None else encode_groups(groups)
    folds = assign_folds(
        truth[rows], None if members is None else members[rows], np.random.default_rng(0), _FOLDS
    )
    frame, labels = as_frame(X), np.array([*fitted.classes_.tolist(), None], dtype=object)[truth]

    def part(chosen: np.ndarray) -> Table:
        return as_array(X)[chosen] if frame is None else frame[chosen].to_native()

    weights = None if weights is None else np.asarray(weights, float)
    checked: list[np.ndarray] = []
    answers: list[int] = []
    held_out_folds = np.unique(folds[folds >= 0])
    for fold in held_out_folds:
        report(f"Checking on held-out rows, part {len(checked) + 1}")
        check = rows[folds == fold]
        learn = np.setdiff1d(np.arange(len(truth)), check)  # Some learners use unlabelled rows too.
        beside = {"groups": members, "sample_weight": weights}
        given = {name: column[learn] for name, column in beside.items() if column is not None}
        with stages_hidden():
            trial = clone(fitted).fit(part(learn), labels[learn], **given)
        checked.append(check)
        answers += [position[name] for name in trial.predict(part(check)).tolist()]
        if len(answers) >= _ENOUGH_ROWS:
            break
    held_out = None
    if answers:
        rows = np.concatenate(checked)
        cells = truth[rows] * len(model) + answers
        counts = example_counts(
            cells, np.ones(len(rows)) if weights is None else weights[rows], len(model) ** 2
        )
        held_out = Confusion(counts.reshape(len(model), -1))
    how = f"{len(held_out_folds)}-fold cross-validation" + " by group" * (groups is not None)
    if len(checked) < len(held_out_folds):
        how = f"{len(checked)} of the folds of a {how}"
    return model.replace(
        provenance=model.provenance.replace(held_out=held_out, validation=how if answers else "")
    )
