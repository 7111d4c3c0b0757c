"""Fitting an estimator to a summary, so that its model speaks of the whole table."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from conceptspace.distributed.cmeans import PartPasses
from conceptspace.distributed.summary import Batch, Source, Summary
from conceptspace.learn.cmeans import FuzzyCMeans
from conceptspace.model import ConceptModel
from conceptspace.space.columns import is_blank


def fit_classifier(estimator: Any, summary: Summary, table: Any, labels: Any, groups: Any) -> None:
    """``table``, ``labels`` and ``groups`` are the summary's, in the form that the estimator is to see."""
    weighs = has_fit_parameter(estimator, "sample_weight")
    estimator.fit(table, labels, groups=groups, **({"sample_weight": summary.weights} if weighs else {}))
    counts: Counter[str] = Counter()
    for written, label in dict(zip(summary.labels, labels, strict=True)).items():
        if not is_blank(label):
            counts[str(label)] += summary.counts[written]
    estimator.model_ = estimator.model_.with_counts([counts[str(c.name)] for c in estimator.model_])
    estimator.notes_ = [line for line in estimator.notes_ if "without a label were left out" not in line]
    estimator.notes_ += _notes(summary)
    if unlabelled := summary.counts[None]:
        estimator.notes_.append(f"Rows without a label: {unlabelled:,}.")


def fit_clusterer(estimator: Any, summary: Summary, table: Any, source: Source) -> None:
    """c-means starts from the summary and goes on with every row. Hyperboxes are grown from the summary."""
    if isinstance(estimator, FuzzyCMeans):
        with PartPasses(source, summary.counts.total()) as passes:
            estimator._fit(table, summary.weights, passes.over)
        counts, estimator.n_noise_ = passes.counts, passes.n_noise
        estimator.notes_ += _notes(summary)[: bool(summary.n_empty)]
    else:
        model = source.workers.share(estimator.fit(table).model_)
        wins = source.workers.map(_wins, source.items(), source.load, model, source.workers.n_jobs)
        counts = sum(wins, np.zeros(len(estimator.model_), int))
        estimator.notes_ += _notes(summary)
    estimator.model_ = estimator.model_.with_counts(counts)


def _wins(item: Any, load: Any, model: ConceptModel, n_jobs: int | None) -> Any:
    batch: Batch | None = load(item)
    if batch is None:
        return 0
    points = model.space.encode(batch.table)
    measured = ~points.unmeasured
    return np.bincount(model.predict(points, n_jobs)[measured], minlength=len(model))


def _notes(summary: Summary) -> list[str]:
    notes = [f"Rows with nothing measured were left out: {summary.n_empty:,}."] * bool(summary.n_empty)
    if not summary.is_whole:
        notes.append(f"Learnt from a summary of {len(summary):,} of the {summary.counts.total():,} rows.")
    return notes
