"""Judging each example by a model that never saw it, to find those whose labels are wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from sklearn.base import clone

from conceptspace._checks import require
from conceptspace._compute import serial_blas
from conceptspace._dask import is_dask
from conceptspace._progress import report
from conceptspace._typing import Floats, Ints, Table
from conceptspace.learn.base import ConceptClassifierBase, Fitted
from conceptspace.learn.checks import with_limits_of
from conceptspace.learn.classifier import ConceptClassifier
from conceptspace.learn.recordings import Example, LearntRecordings, learn_examples
from conceptspace.learn.training import column_name, encode_cells, encode_groups
from conceptspace.model import ConceptModel
from conceptspace.model.hearing import judge, vote
from conceptspace.model.results import results_table
from conceptspace.space.columns import as_array, as_frame
from conceptspace.tables.writing import beside

NOTHING_TO_HOLD_OUT = "Nothing can be held out: no concept has two separate examples or groups."


def audit(X: Table, y: Any, estimator: Any = None, groups: Any = None, *, ids: Any = None) -> pl.DataFrame:
    """A line for each row, in order, with the verdict of a model that saw neither it nor its copies or group.

    The columns are ``row`` (or ``ids``), ``given``, those of ``classify``, and ``suspicion``: the chance that
    the row is not of its given concept, or null if it has no label. ``estimator`` is any of this package's
    classifiers, and is not changed.
    """
    estimator = ConceptClassifier() if estimator is None else estimator
    require(
        isinstance(estimator, ConceptClassifierBase), "estimator must be one of conceptspace's classifiers."
    )
    require(not is_dask(X), "An audit needs the table in memory. Call .compute() on it first.")
    if ids is not None and not isinstance(ids, pl.Series):
        ids = pl.Series(str(getattr(ids, "name", None) or "id"), list(ids), strict=False)
    estimator = clone(estimator)
    return audit_table(estimator, estimator._fit(X, y, None, groups), X, y, None, groups, ids)


def audit_table(
    estimator: Any, fitted: Fitted, X: Table, y: Any, weights: Any, groups: Any, ids: pl.Series | None
) -> pl.DataFrame:
    """``audit``'s table, from the held-out pass of an estimator that has just been fitted to these rows."""
    (codes, classes), (held_out, examples) = encode_cells(y), fitted
    model: ConceptModel = estimator.model_
    model = model.replace(provenance=model.provenance.replace(label=column_name(y)))
    cells = np.array([*classes.tolist(), None], object)
    given = model.positions(cells)[codes]
    ids = pl.int_range(1, len(given) + 1, eager=True).rename("row") if ids is None else ids
    require(len(ids) == len(given), f"There are {len(given):,} rows but {len(ids):,} ids.")
    require(held_out.checks, NOTHING_TO_HOLD_OUT)

    report("Judging each row by a model that never saw it")
    with serial_blas():
        folds = held_out.every_fold()
    judges = [(with_limits_of(model, fold), np.flatnonzero(np.isin(examples, own))) for fold, own in folds]
    judges.append((model, np.flatnonzero(examples < 0)))
    if (lone := np.isin(examples, np.flatnonzero(held_out.training.folds < 0))).any():
        rest = np.flatnonzero(~lone)
        beside_rows = (
            None if weights is None else np.asarray(weights),
            None if groups is None else encode_groups(groups),
        )
        other = _like(estimator, model)
        other._fit(
            _rows_of(X, rest),
            cells[codes[rest]],
            *(None if own is None else own[rest] for own in beside_rows),
        )
        judges.append(
            (other.model_.replace(provenance=model.provenance.replace(held_out=None)), np.flatnonzero(lone))
        )

    tables = []
    for fold, rows in judges:
        if len(rows):
            own = fold.space.encode(_rows_of(X, rows))
            table = results_table(fold, ids[rows], fold.explain(own, estimator.n_jobs))
            probabilities = fold.predict_proba(own, estimator.n_jobs)
            tables.append(_with_suspicion(table, model, fold, given[rows], probabilities))
    return _in_order(tables, [rows for _, rows in judges])


def audit_recordings(examples: Sequence[Example], learnt: LearntRecordings, estimator: Any) -> pl.DataFrame:
    """``audit``'s table for recordings that have just been learnt from."""
    model, judges = learnt.model, list(learnt.folds)
    require(judges, NOTHING_TO_HOLD_OUT)
    heard = np.sort(np.concatenate([own for _, own in judges]))
    if len(lone := np.setdiff1d(range(len(examples)), heard)):
        judges.append((learn_examples([examples[at] for at in heard], _like(estimator, model)).model, lone))
    tables = []
    for fold, positions in judges:
        own = [examples[at] for at in positions]
        sounds = [example.heard for example in own], [example.place for example in own]
        table = judge(fold, *sounds).insert_column(0, pl.Series("file", [e.recording.name for e in own]))
        probabilities = fold.decision.probabilities(vote(fold, *sounds).scores)
        tables.append(
            _with_suspicion(table, model, fold, model.positions(e.label for e in own), probabilities)
        )
    return _in_order(tables, [positions for _, positions in judges])


def _like(estimator: Any, model: ConceptModel) -> Any:
    """An estimator for a part of the examples, whose class weights stay those of the whole."""
    weights = model.calibration.class_weights
    by_name = None if weights is None else dict(zip(model.classes_.tolist(), weights.tolist(), strict=True))
    return clone(estimator).set_params(class_weight=by_name)


def _rows_of(X: Table, rows: Ints) -> Table:
    return as_array(X)[rows] if (frame := as_frame(X)) is None else frame[rows].to_native()


def _with_suspicion(
    results: pl.DataFrame, model: ConceptModel, fold: ConceptModel, given: Ints, probabilities: Floats
) -> pl.DataFrame:
    """``given`` are positions in ``model``, and ``probabilities`` are ``fold``'s."""
    names = [concept.name for concept in model]
    own = np.append(fold.positions(names), -1)[given]
    rivals = fold.calibration.unweighted(probabilities) * (np.arange(len(fold)) != own[:, None])
    # A model that lacks the given concept cannot speak for it, so what counts is how well another one fits.
    suspicion = np.where(
        own >= 0, rivals.sum(axis=1), (results["membership"] * results["probability"]).to_numpy()
    )
    whole = results["nearest"].dtype.is_integer()
    labels = pl.Series("given", [*(names if whole else map(str, names)), None], results["nearest"].dtype)
    added = pl.Series("suspicion", np.where(given >= 0, suspicion.clip(0, 1), np.nan), nan_to_null=True)
    table = results[:, 1:].insert_column(0, labels.gather(np.where(given < 0, len(names), given)))
    return beside(results[:, :1], table.with_columns(added))


def _in_order(tables: list[pl.DataFrame], rows: list[Ints]) -> pl.DataFrame:
    return pl.concat(tables, how="vertical_relaxed")[np.argsort(np.concatenate(rows))]
