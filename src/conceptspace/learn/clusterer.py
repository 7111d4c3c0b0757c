"""What the estimators that find their own concepts share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import ClusterMixin

from conceptspace._compute import serial_blas
from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.errors import InputError
from conceptspace.learn.base import ConceptEstimator
from conceptspace.learn.copies import equal_rows
from conceptspace.learn.dates import settle_dates
from conceptspace.learn.training import Training, checked_weights, repeats_of
from conceptspace.learn.validation import Draft, HeldOutPass
from conceptspace.model.checksum import Checksum
from conceptspace.model.decisions import Decision
from conceptspace.space import Points
from conceptspace.space.columns import Columns
from conceptspace.space.scaling import Scaling

_SCALING_ROWS = 5_000
_CALIBRATION_ROWS, _CHECKED_ROWS = 2_000, 800
_LEAST_ROWS_PER_CLUSTER = 40


class ConceptClustererBase(ClusterMixin, ConceptEstimator):
    """An estimator that learns from unlabelled rows. Its concepts are named 0, 1, 2 and so on."""

    #: The cluster of each row, as ``predict`` gives it.
    labels_: Ints
    n_clusters_: int

    def _unlabelled(self, X: Table, sample_weight: Any, scaling: Scaling) -> tuple[Points, Floats]:
        """Check the input and learn the space. Return every row, and its weight.

        Rows with a weight of 0 are not to be learnt from. They include those with nothing measured.
        """
        columns = self._columns(X)
        weights = checked_weights(sample_weight, columns.n_rows)
        rows = weights > 0
        rows = _telling_rows(columns, rows) if scaling == "standard" else rows
        left_out = self._screen(columns, repeats_of(weights), None).left_out
        points = self._learn_space(columns, scaling, None if rows.all() else np.flatnonzero(rows), left_out)
        points = settle_dates(points, None)
        if len(points) < columns.n_rows:
            points = points.space.encode(columns)
        if len(empty := np.flatnonzero(points.unmeasured)):
            self.notes_.append(f"Rows with nothing measured were left out: {len(empty):,}.")
            weights = weights.copy()
            weights[empty] = 0
        if not weights.any():
            raise InputError("Nothing was measured in any row.")
        return points, weights

    def _finish_clusters(
        self,
        points: Points,
        weights: Floats,
        labels: Ints,
        concepts: Sequence[Concept],
        method: str,
        rng: np.random.Generator,
        decision: Decision | None = None,
        chosen: Mapping[str, Any] | None = None,
        ordinary: Bools | None = None,
        stored_rows: int = 0,
    ) -> None:
        """Set ``labels_``, ``n_clusters_`` and ``model_``, from every row's position in ``concepts``.

        Given ``ordinary``, only those rows show what is usual for their cluster.
        """
        self.labels_, self.n_clusters_ = labels, len(concepts)
        used = weights > 0
        shown = used if ordinary is None or not (used & ordinary).any() else used & ordinary
        training = _examples(points, weights, labels, shown, concepts, rng)
        chosen = {**(chosen or {}), "n_clusters": len(concepts)}
        draft = Draft(concepts, decision or Decision(), chosen=chosen, stored_rows=stored_rows)
        with serial_blas():
            # The clusters are the labels, so the folds keep them and hold rows out of all else.
            held_out = HeldOutPass(training, lambda *_: draft, rng, self.n_jobs, _CHECKED_ROWS)
            model = self._calibrated(held_out, method, Checksum.of(points), temper=False)
        self.model_ = model.replace(provenance=model.provenance.replace(held_out=None, validation=""))


def _telling_rows(columns: Columns, rows: Bools) -> Bools:
    """A sample of a large table of numbers, provided that it shows a spread in every column."""
    count = np.count_nonzero(rows)
    if count <= _SCALING_ROWS or (numbers := columns.numbers(range(len(columns.names)))) is None:
        return rows
    drawn = np.flatnonzero(rows)[np.random.default_rng(0).choice(count, _SCALING_ROWS, replace=False)]
    few, sample = numbers[drawn], np.zeros_like(rows)
    sample[drawn] = True
    return sample if (np.fmax.reduce(few) > np.fmin.reduce(few)).all() else rows


def _examples(
    points: Points,
    weights: Floats,
    labels: Ints,
    shown: Bools,
    concepts: Sequence[Concept],
    rng: np.random.Generator,
) -> Training:
    """A sample of each cluster's rows. One that won no row borrows its best."""
    rows, everyone = np.flatnonzero(shown), np.bincount(labels[weights > 0], minlength=len(concepts))
    own = labels[rows].astype(np.int16)  # Short integers sort in linear time.
    counts = np.bincount(own, minlength=len(concepts))
    quotas = np.minimum(counts, np.maximum(counts * _CALIBRATION_ROWS // len(rows), _LEAST_ROWS_PER_CLUSTER))
    places = [
        start + np.sort(rng.choice(count, quota, replace=False))
        for start, count, quota in zip(np.cumsum(counts) - counts, counts, quotas, strict=True)
    ]
    rows = rows[np.argsort(own, kind="stable")[np.concatenate(places)]]
    labels, vacant = labels[rows].astype(np.intp), np.flatnonzero(counts == 0)
    weights = weights[rows] / weights[rows].max() * counts[labels] / quotas[labels]
    borrowed = np.array([concepts[k].score(points[rows]).argmax() for k in vacant.tolist()], np.intp)
    rows, labels, weights = (
        np.r_[rows, rows[borrowed]],
        np.r_[labels, vacant],
        np.r_[weights, weights[borrowed]],
    )
    names = tuple(concept.name for concept in concepts)
    units = equal_rows(points.values[rows])
    return Training.of(points[rows], labels, names, weights, everyone, units)
