"""Fitting an estimator to a summary, so that its model speaks of the whole table."""

import functools
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from conceptspace._typing import Ints
from conceptspace.distributed.cmeans import PartPasses
from conceptspace.distributed.interactions import labels_of, with_every_row
from conceptspace.distributed.summary import Batch, Source, Summary
from conceptspace.learn.cmeans import FuzzyCMeans
from conceptspace.learn.training import example_counts, repeats_of
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum, row_hashes
from conceptspace.model.witnesses import lowest_hashes, witnesses_of


def fit_classifier(
    estimator: Any, summary: Summary, table: Any, labels: Any, groups: Any, source: Source
) -> None:
    """``table``, ``labels`` and ``groups`` are the summary's, in the form that the estimator is to see."""
    weighs = has_fit_parameter(estimator, "sample_weight")
    estimator.fit(table, labels, groups=groups, **({"sample_weight": summary.weights} if weighs else {}))
    every_row = ""
    if not summary.is_whole:
        model: ConceptModel = estimator.model_
        tallies = source.workers.map(_tally, source.items(), source.load, source.workers.share(model))
        counts, checksums, lowest = zip(*tallies, strict=True)
        n_labelled = summary.counts.total() - summary.counts[None]
        tables = ((n_labelled, witnesses_of(np.concatenate(lowest))),) if model.provenance.tables else ()
        provenance = model.provenance.replace(
            checksum=functools.reduce(Checksum.plus, checksums), tables=tables
        )
        model = model.with_counts(np.sum(counts, axis=0)).replace(provenance=provenance)
        thorough = with_every_row(model, table, summary.counts.total(), source, estimator._rng())
        estimator.model_ = thorough or model
        if thorough:
            every_row = " The interactions were then learnt from every row."
    estimator.notes_ = [line for line in estimator.notes_ if "without a label were left out" not in line]
    estimator.notes_ += _notes(summary, every_row)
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


def _tally(item: Any, load: Any, model: ConceptModel) -> tuple[Ints, Checksum, Ints]:
    """A part's examples of each concept, its checksum, and the hashes that could be witnesses."""
    batch: Batch | None = load(item)
    if batch is None:
        return np.zeros(len(model), int), Checksum(), np.zeros(0, np.uint64)
    points, labels = model.space.encode(batch.table), labels_of(batch, model)
    repeats = repeats_of(batch.checked_weights())
    counts = example_counts(labels[labels >= 0], (repeats * ~points.unmeasured)[labels >= 0], len(model))
    hashes = row_hashes(points)
    checksum = Checksum.of_hashes(hashes, model.classes_.tolist(), labels, repeats)
    return counts, checksum, lowest_hashes(hashes[labels >= 0])


def _wins(item: Any, load: Any, model: ConceptModel, n_jobs: int | None) -> Any:
    batch: Batch | None = load(item)
    if batch is None:
        return 0
    points = model.space.encode(batch.table)
    measured = ~points.unmeasured
    return np.bincount(model.predict(points, n_jobs)[measured], minlength=len(model))


def _notes(summary: Summary, afterwards: str = "") -> list[str]:
    notes = [f"Rows with nothing measured were left out: {summary.n_empty:,}."] * bool(summary.n_empty)
    if not summary.is_whole:
        notes.append(
            f"Learnt from a summary of {len(summary):,} of the {summary.counts.total():,} rows.{afterwards}"
        )
    return notes
