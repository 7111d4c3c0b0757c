"""What every estimator shares: reading its input, and answering through ``model_``."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from conceptspace._dask import takes_dask
from conceptspace._progress import report
from conceptspace._typing import Bools, Floats, Table
from conceptspace.concepts import Concept, Label
from conceptspace.errors import InputError
from conceptspace.language.explanation import Explanation
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.calibration import calibrate
from conceptspace.learn.training import (
    Training,
    assign_folds,
    checked_weights,
    concept_names,
    encode_groups,
    encode_labels,
    example_counts,
)
from conceptspace.model import ConceptModel
from conceptspace.model.contrast import Contrast
from conceptspace.model.decisions import Decision
from conceptspace.model.provenance import Confusion, Provenance
from conceptspace.space import Points
from conceptspace.space.columns import Columns, as_array, as_frame, is_fuzzy_batch
from conceptspace.space.learning import Scaling, learn_space

_TAKE_DASK = ("fit", "predict", "predict_proba", "membership", "novelty", "explain", "degrees")


class ConceptEstimator(BaseEstimator):
    """An estimator whose ``fit`` sets ``model_``. Every subclass takes the parameters annotated here."""

    unknown_rate: float
    circular: Mapping[str | int, float] | None
    words: Any
    random_state: Any
    n_jobs: int | None

    model_: ConceptModel
    #: What was left out or is weak, in sentences.
    notes_: list[str]

    def __init_subclass__(cls, **keywords: Any) -> None:
        """Every estimator takes Dask input, with no word of it in its own methods."""
        super().__init_subclass__(**keywords)
        for name in vars(cls).keys() & _TAKE_DASK:
            setattr(cls, name, takes_dask(vars(cls)[name]))

    @takes_dask
    def predict(self, X: Table) -> np.ndarray:
        """The nearest concept of each row, however far it is. ``explain`` tells when it is too far."""
        points = self._points(X)
        return self.model_.predict(points, self.n_jobs)

    @takes_dask
    def predict_proba(self, X: Table) -> Floats:
        """Which concept each row is, given that it is one of them: (rows, concepts), summing to 1."""
        points = self._points(X)
        return self.model_.predict_proba(points, self.n_jobs)

    @takes_dask
    def membership(self, X: Table) -> Floats:
        """How typical each row is of each concept, in [0, 1]: (rows, concepts)."""
        points = self._points(X)
        return self.model_.membership(points, self.n_jobs)

    @takes_dask
    def novelty(self, X: Table) -> Floats:
        """How unlike anything known each row is: (rows,)."""
        points = self._points(X)
        return self.model_.novelty(points, self.n_jobs)

    @takes_dask
    def explain(self, X: Table) -> Sequence[Explanation]:
        """Each row's label, status and reasons."""
        points = self._points(X)
        return self.model_.explain(points, self.n_jobs)

    def why_not(self, X: Table, concept: Label) -> list[Contrast]:
        """For each row, what speaks against a concept, and a small change that would give it that label."""
        points = self._points(X)
        return self.model_.why_not(points, concept, self.n_jobs)

    def describe(self, concept: Label | None = None) -> str:
        """A field-guide entry for one concept, or for each."""
        check_is_fitted(self)
        return self.model_.describe(concept)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _rng(self) -> np.random.Generator:
        """Without a ``random_state`` the seed is 0, so that the same examples give the same model."""
        seed = check_random_state(0 if self.random_state is None else self.random_state).randint(2**31 - 1)
        return np.random.default_rng(seed)

    def _points(self, X: Table) -> Points:
        """Rows to answer for, in the fitted space."""
        if not hasattr(self, "model_"):
            check_is_fitted(self)
        plain = type(X) is np.ndarray and X.ndim == 2 and X.shape[1] == self.n_features_in_
        if (frame := as_frame(X)) is not None:
            X = frame
        elif not plain and not is_fuzzy_batch(X):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                X = self._validated(X, reset=False)
        return self.model_.space.encode(X)

    def _validated(self, X: Table, reset: bool) -> np.ndarray:
        X = as_array(X) if isinstance(X, list | tuple | np.ma.MaskedArray) else X
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)

    def _columns(self, X: Table) -> Columns:
        """Start a fit: check the shared parameters, and note the table's width and names."""
        if not 0 <= self.unknown_rate < 1:
            raise InputError(f"unknown_rate is a share from 0 to below 1, not {self.unknown_rate}.")
        self.notes_ = []
        plain = as_frame(X) is None and not is_fuzzy_batch(X)
        columns = Columns(self._validated(X, reset=True) if plain else X)
        if not columns.n_rows:
            raise InputError("There are no rows to learn from.")
        self.n_features_in_ = len(columns.names)
        self.__dict__.pop("feature_names_in_", None)
        if columns.named:
            self.feature_names_in_ = np.array(columns.names, dtype=object)
        return columns

    def _learn_space(self, columns: Columns, scaling: Scaling, rows: Bools | None = None) -> Points:
        report("Reading the columns")
        points, notes = learn_space(columns, scaling, self.circular, rows)
        self.notes_ += notes
        return points

    def _finish(
        self,
        training: Training,
        concepts: Sequence[Concept],
        method: str,
        rng: np.random.Generator,
        decision: Decision | None = None,
        chosen: Mapping[str, Any] | None = None,
        held_out: Confusion | None = None,
        stored_rows: int = 0,
    ) -> None:
        """Set ``model_`` from concepts that have their regions, in the order of ``training.names``.

        This adds each concept's usual values, extent and any missing salience, and calibrates the statuses.
        ``chosen`` holds the settings that the learner picked for itself.
        """
        report("Calibrating what is unusual and unknown")
        settings = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if isinstance(value, str | int | float) and name not in ("n_jobs", "words")
        }
        validation = "the learner's own cross-validation" if held_out else ""
        provenance = Provenance(
            method, settings | dict(chosen or {}), None, held_out, validation, stored_rows
        )
        model = ConceptModel(
            training.space,
            tuple(concepts),
            decision or Decision(),
            words=Vocabulary.of(self.words, training.space),
            provenance=provenance,
        )
        self.model_ = calibrate(model, training, self.unknown_rate, rng, self.n_jobs)


class ConceptClassifierBase(ClassifierMixin, ConceptEstimator):
    """An estimator that learns from labelled rows."""

    def predict(self, X: Table) -> np.ndarray:
        return super().predict(X).astype(self.classes_.dtype, copy=False)

    def _training(
        self,
        X: Table,
        y: Any,
        sample_weight: Any,
        groups: Any,
        rng: np.random.Generator,
        scaling: Scaling = "robust",
    ) -> Training:
        """Check the input, set ``classes_`` and learn the space. Rows with no label or weight drop out."""
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        columns = self._columns(X)
        labels, classes = encode_labels(y)
        if len(labels) != columns.n_rows:
            raise InputError(f"There are {columns.n_rows:,} rows but {len(labels):,} labels.")
        weights = checked_weights(sample_weight, columns.n_rows)
        if unlabelled := int((labels < 0).sum()):
            self.notes_.append(f"Rows without a label were left out: {unlabelled:,}.")
        rows = (labels >= 0) & (weights > 0)
        if not rows.any():
            raise InputError("No row has a label.")
        points = self._learn_space(columns, scaling, rows)
        if (empty := points.unmeasured).any():
            self.notes_.append(f"Rows with nothing measured were left out: {empty.sum():,}.")
            points, rows[np.flatnonzero(rows)[empty]] = points[~empty], False
        counts = example_counts(labels[rows], weights[rows], len(classes))
        self.classes_, labels = classes[counts > 0], (np.cumsum(counts > 0) - 1)[labels[rows]]
        if weak := [f"{name} ({n})" for name, n in zip(classes, counts, strict=True) if n < 5]:
            listed = ", ".join(weak[:8]) + ", …" * (len(weak) > 8)
            self.notes_.append(f"These concepts have under five examples, so they are weak: {listed}.")
        if groups is not None:
            groups = encode_groups(groups)
            if len(groups) != columns.n_rows:
                raise InputError(f"There are {columns.n_rows:,} rows but {len(groups):,} groups.")
            groups = groups[rows]
        names = concept_names(self.classes_)
        weights = weights[rows] / weights[rows].max()
        folds = assign_folds(labels, groups, rng)
        return Training(points, labels, names, weights / weights.mean(), folds, counts[counts > 0])
