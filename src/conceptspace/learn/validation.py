"""The one held-out pass: learning from all the examples, and from all but each fold of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from conceptspace._compute import map_threads
from conceptspace._progress import report, stages_hidden
from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.extent import Extent
from conceptspace.concepts.usual import Usual
from conceptspace.learn.checks import Check
from conceptspace.learn.extents import describe
from conceptspace.learn.folds import N_FOLDS
from conceptspace.learn.pooling import Layer, Pooling
from conceptspace.learn.training import Training
from conceptspace.model import ConceptModel
from conceptspace.model.decisions import Decision
from conceptspace.regions.masses import Masses
from conceptspace.space import Space
from conceptspace.space.learning import space_of_part

#: No further fold is held out once this many examples have been, and so many of each concept.
ENOUGH_CHECKED, _ENOUGH_OF_EACH = 5_000, 30
_MOST_CHECKED_IN_A_FOLD = 20_000


@dataclass(frozen=True)
class Draft:
    """What a method learns from some examples: concepts in the order of their names, or else layers."""

    concepts: Sequence[Concept] = ()
    decision: Decision = field(default_factory=Decision)
    #: Each concept is to be the product of its regions in these, with powers that held-out examples decide.
    layers: Sequence[Layer] = ()
    #: The settings that the learner picked for itself.
    chosen: Mapping[str, Any] = field(default_factory=dict)
    stored_rows: int = 0
    #: Whether any masses lie thickly enough to show how far their concept reaches.
    anchored: bool = False
    #: Whether usual values must not show a single example's.
    anonymous: bool = False
    #: In an update, the layers' earlier powers (NaN for a new kind), and how much the new examples count.
    earlier_powers: Floats | None = None
    new_share: float = 1.0
    #: If the learner has grouped the dimensions in its own way.
    space: Space | None = None
    #: Whatever else the estimator wants of its final draft.
    extras: Any = None


Learn = Callable[[Training, np.random.Generator], Draft]


class Trial(NamedTuple):
    """A draft from all the examples or from all but a fold, with what those examples show of each concept."""

    draft: Draft
    space: Space
    descriptions: list[tuple[Usual, Extent]]


class HeldOutPass:
    """``draft`` and ``model`` come from all the examples. Each of ``checks`` lacks one fold of them."""

    def __init__(
        self,
        training: Training,
        learn: Learn,
        rng: np.random.Generator,
        n_jobs: int | None,
        enough: int = ENOUGH_CHECKED,
    ) -> None:
        self.training, self._learn, self._n_jobs = training, learn, n_jobs
        self._rngs = dict(zip([None, *range(N_FOLDS)], rng.spawn(N_FOLDS + 1), strict=True))
        self._folds: list[int] = np.unique(training.folds[training.folds >= 0]).tolist()
        folds = self._needed_folds(enough)

        report("Learning the concepts, and checking them on held-out examples")
        whole, *trials = map_threads(self._trial, [None, *folds], n_jobs)
        self.draft, self._pooling = whole.draft, None
        cases = [
            training[self._rows_of(fold, _MOST_CHECKED_IN_A_FOLD)].in_space(trial.space)
            for fold, trial in zip(folds, trials, strict=True)
        ]
        scores: Sequence[Floats | None] = [None] * len(folds)
        if self.draft.layers:
            by_layer = map_threads(lambda job: _layer_scores(*job), zip(trials, cases, strict=True), n_jobs)
            self._pooling = Pooling.fitted(by_layer, cases, training, self.draft.layers)
            if self.draft.earlier_powers is not None:
                self._pooling = self._pooling.blended(self.draft.earlier_powers, self.draft.new_share)
            scores = list(map(self._pooling.scores, by_layer))
        report("Calibrating what is unusual and unknown")
        self.model, *models = map(self._model_of, [whole, *trials])
        self.checks = map_threads(lambda job: _check(*job), zip(models, cases, scores, strict=True), n_jobs)

    @property
    def description(self) -> str:
        """Such as "5-fold cross-validation". Empty if nothing could be held out."""
        how = f"{len(self._folds)}-fold cross-validation" if self.checks else ""
        return how if len(self.checks) == len(self._folds) else f"{len(self.checks)} of the folds of a {how}"

    def every_fold(self) -> list[tuple[ConceptModel, Ints]]:
        """Each fold's model and all its examples, among them the folds that calibration could do without."""
        further = self._folds[len(self.checks) :]
        models = map_threads(lambda f: self._model_of(self._trial(f)), further, self._n_jobs)
        models = [*(check.model for check in self.checks), *models]
        return [(model, self._rows_of(fold)) for model, fold in zip(models, self._folds, strict=True)]

    def _needed_folds(self, enough: int) -> list[int]:
        labels, folds = self.training.labels, self.training.folds
        wanted = np.minimum(
            np.bincount(labels[folds >= 0], minlength=self.training.n_concepts), _ENOUGH_OF_EACH
        )
        for count, last in enumerate(self._folds, 1):
            checked = np.bincount(labels[(folds >= 0) & (folds <= last)], minlength=len(wanted))
            if checked.sum() >= enough and (checked >= wanted).all():
                return self._folds[:count]
        return self._folds

    def _rows_of(self, fold: int, most: float = np.inf) -> Ints:
        rows = np.flatnonzero(self.training.folds == fold)
        return rows[:: int(len(rows) // (most + 1)) + 1]

    def _trial(self, fold: int | None) -> Trial:
        training = self.training
        if fold is not None:
            training = training[training.folds != fold]
            training = training.in_space(space_of_part(training.points))
        with stages_hidden():
            draft = self._learn(training, self._rngs[fold])
        training = training.in_space(draft.space or training.space)
        regions = (
            draft.concepts[0].regions if draft.concepts else [layer.regions[0] for layer in draft.layers]
        )
        masses = next((region for region in regions if isinstance(region, Masses) and draft.anchored), None)
        return Trial(
            draft,
            training.space,
            describe(training, None if masses is None else masses.axes, draft.anonymous, stored=fold is None),
        )

    def _model_of(self, trial: Trial) -> ConceptModel:
        concepts = trial.draft.concepts
        if self._pooling is not None:
            concepts = self._pooling.concepts(trial.draft.layers, self.training.names)
        parts = zip(concepts, trial.descriptions, self.training.counts.tolist(), strict=True)
        concepts = [c.replace(usual=usual, extent=extent, n_examples=n) for c, (usual, extent), n in parts]
        return ConceptModel(trial.space, tuple(concepts), trial.draft.decision)


def _layer_scores(trial: Trial, cases: Training) -> Floats:
    return np.array([layer.scores(cases.points) for layer in trial.draft.layers])


def _check(model: ConceptModel, cases: Training, scores: Floats | None) -> Check:
    if scores is None:
        scores = np.concatenate(model.by_block(model.raw_scores, cases.points, 1))
    return Check(model, cases, scores)
