"""What every estimator shares: reading its input, and answering through ``model_``."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from conceptspace._checks import require
from conceptspace._compute import serial_blas
from conceptspace._dask import takes_dask
from conceptspace._progress import report
from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Label
from conceptspace.errors import InputError
from conceptspace.language.explanation import Explanation
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.cautions import cautions
from conceptspace.learn.class_weights import class_weights
from conceptspace.learn.copies import merge_copies
from conceptspace.learn.dates import settle_dates
from conceptspace.learn.extents import with_salience
from conceptspace.learn.limits import LEAST_PROBABILITY, with_limits
from conceptspace.learn.screening import Screened, groups_of, screen
from conceptspace.learn.tempering import fit_tempering
from conceptspace.learn.training import (
    Training,
    checked_weights,
    concept_names,
    encode_labels,
    example_counts,
    merge_spellings,
    repeats_of,
)
from conceptspace.learn.validation import HeldOutPass, Learn
from conceptspace.model import ConceptModel
from conceptspace.model.calibration import Calibration
from conceptspace.model.checksum import Checksum, row_hashes
from conceptspace.model.contrast import Contrast
from conceptspace.model.provenance import Provenance
from conceptspace.space import Points
from conceptspace.space.columns import Columns, as_array, as_frame, is_fuzzy_batch
from conceptspace.space.learning import learn_space, named_periods
from conceptspace.space.scaling import Scaling
from conceptspace.tables.report import listing

_TAKE_DASK = ("fit", "predict", "predict_proba", "membership", "novelty", "explain", "degrees")
#: These change no result, or are stored elsewhere.
_UNRECORDED = ("n_jobs", "words")


class TableExamples(NamedTuple):
    """A user's table as examples."""

    training: Training
    #: For each row of the table, its example, or -1 if it is none.
    of_rows: Ints
    checksum: Checksum
    grouped: bool = False
    group_name: str | None = None
    #: Whether new cases will equal earlier ones by chance.
    coarse: bool = False
    #: Of each row of the table.
    hashes: Ints = np.arange(0)


class Fitted(NamedTuple):
    """What a fit knows beyond its model. Estimators do not keep it, since it holds the examples."""

    held_out: HeldOutPass
    #: As ``TableExamples.of_rows``.
    examples: Ints


class ConceptEstimator(BaseEstimator):
    """An estimator whose ``fit`` sets ``model_``. Every subclass takes the parameters annotated here."""

    unknown_rate: float
    circular: Mapping[str | int, float] | None
    keep: Sequence[str] | None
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
    def p_values(self, X: Table) -> Floats:
        """The share of each concept's new cases that would lie farther out than a row: (rows, concepts)."""
        points = self._points(X)
        return self.model_.p_values(points, self.n_jobs)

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

    def _learn_space(
        self, columns: Columns, scaling: Scaling, rows: Ints | None, left_out: Mapping[int, str]
    ) -> Points:
        report("Reading the columns")
        points, notes = learn_space(columns, scaling, self.circular, rows, left_out)
        self.notes_ += notes
        return points

    def _screen(self, columns: Columns, repeats: Floats, labels: Ints | None) -> Screened:
        kept = [*named_periods(self.circular, columns.names)]
        require(not isinstance(self.keep, str), f"keep is a list of columns, such as [{self.keep!r}].")
        return screen(columns, [*kept, *(() if self.keep is None else self.keep)], repeats, labels)

    def _calibrated(
        self,
        held_out: HeldOutPass,
        method: str,
        checksum: Checksum,
        temper: bool = True,
        class_weight: Any = None,
    ) -> ConceptModel:
        """The pass's model, with its words, its record, and all that its checks can calibrate.

        Without ``temper``, probabilities stay as the method defines them and no status depends on their size.
        """
        training, draft, checks = held_out.training, held_out.draft, held_out.checks
        settings = {name: _setting(value) for name, value in self.get_params(deep=False).items()}
        settings = {n: value for n, value in settings.items() if value is not None and n not in _UNRECORDED}
        provenance = Provenance(
            method,
            settings | dict(draft.chosen),
            validation=held_out.description,
            stored_rows=draft.stored_rows,
            version=installed_version(),
            checksum=checksum,
        )
        model = with_salience(held_out.model, training)
        calibration = Calibration(
            class_weights=class_weights(class_weight, model, training.totals),
            least_probability=LEAST_PROBABILITY if temper else 0.0,
        )
        if temper and checks and len(model) > 1:
            pooled = model.concepts[0].powers is not None
            tempering = fit_tempering(model, checks, training.log_prior, pooled, self.n_jobs)
            calibration = calibration.replace(tempering=tempering)
        words = Vocabulary.of(self.words, model.space)
        model = model.replace(words=words, provenance=provenance, calibration=calibration)
        return with_limits(model, checks, self.unknown_rate, self.n_jobs)


def _setting(value: Any) -> Any:
    """A parameter as a model file can hold it, or None."""
    if isinstance(value, Mapping) and all(isinstance(part, Real) for part in value.values()):
        return {str(name): float(part) for name, part in value.items()}
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float) else None


@cache
def installed_version() -> str:
    return version("conceptspace")


class ConceptClassifierBase(ClassifierMixin, ConceptEstimator):
    """An estimator that learns from labelled rows. Its ``fit`` calls ``_fit``."""

    class_weight: Any

    def predict(self, X: Table) -> np.ndarray:
        return super().predict(X).astype(self.classes_.dtype, copy=False)

    def _fit(self, X: Table, y: Any, sample_weight: Any, groups: Any) -> Fitted:
        """Set ``model_``, by way of ``_examples`` and ``_finish``."""
        raise NotImplementedError

    def _examples(
        self,
        X: Table,
        y: Any,
        sample_weight: Any,
        groups: Any,
        scaling: Scaling = "robust",
        merge: bool = True,
    ) -> TableExamples:
        """Check the input, set ``classes_`` and learn the space. Rows with no label or weight drop out.

        With ``merge`` copies become one example, and the rows' order is forgotten.
        """
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        columns = self._columns(X)
        labels, classes, notes = merge_spellings(*encode_labels(y))
        require(
            len(labels) == columns.n_rows, f"There are {columns.n_rows:,} rows but {len(labels):,} labels."
        )
        weights = checked_weights(sample_weight, columns.n_rows)
        repeats, rows = repeats_of(weights), np.flatnonzero((labels >= 0) & (weights > 0))
        require(len(rows), "No row has a label.")
        self.notes_ += notes
        if unlabelled := int((labels < 0).sum()):
            self.notes_.append(f"Rows without a label were left out: {unlabelled:,}.")

        left_out, repeating_id = self._screen(columns, repeats, labels if groups is None else None)
        group_name, members = groups_of(groups, repeating_id, columns.n_rows)
        used = [at for at in range(len(columns.names)) if at not in left_out]
        own_groups = None if members is None else members[rows]
        distinct = merge_copies(columns, used, rows, labels[rows], repeats[rows], weights[rows], own_groups)
        if not merge:
            distinct = distinct.unmerged(rows, repeats[rows], weights[rows])
        points = self._learn_space(columns, scaling, distinct.rows, left_out)
        if (empty := points.unmeasured).any():
            self.notes_.append(
                f"Rows with nothing measured were left out: {distinct.repeats[empty].sum():,.0f}."
            )
            points, distinct = points[~empty], distinct.only(~empty)

        counts = example_counts(labels[distinct.rows], distinct.repeats, len(classes))
        self.classes_, own = classes[counts > 0], (np.cumsum(counts > 0) - 1)[labels[distinct.rows]]
        if weak := [f"{name} ({n})" for name, n in zip(classes, counts, strict=True) if n < 5]:
            self.notes_.append(f"These concepts have under five examples, so they are weak: {listing(weak)}.")
        names, points = concept_names(self.classes_), settle_dates(points, own)
        training = Training.of(
            points, own, names, distinct.weights, counts[counts > 0], distinct.units, distinct.repeats
        )
        examples = np.full(columns.n_rows, -1)
        examples[rows] = distinct.examples
        hashes = row_hashes(points.space.encode(columns))
        checksum = Checksum.of_hashes(hashes, classes.tolist(), labels, repeats)
        return TableExamples(
            training, examples, checksum, members is not None, group_name, distinct.independent, hashes
        )

    def _finish(
        self,
        examples: TableExamples,
        learn: Learn,
        method: str,
        rng: np.random.Generator,
        temper: bool = True,
    ) -> Fitted:
        """Run the held-out pass with ``learn``, which must change nothing, and set ``model_`` from it."""
        with serial_blas():
            held_out = HeldOutPass(examples.training, learn, rng, self.n_jobs)
            model = self._calibrated(held_out, method, examples.checksum, temper, self.class_weight)
        how = held_out.description and held_out.description + " by group" * examples.grouped
        record = model.provenance.replace(validation=how, group=examples.group_name)
        # One concept is always named, so its accuracy would mean nothing.
        self.model_ = model.replace(provenance=record if len(model) > 1 else record.replace(held_out=None))
        training = examples.training
        self.notes_ += cautions(
            self.model_, training.labels, training.units, "group" if examples.grouped else "example"
        )
        return Fitted(held_out, examples.of_rows)
