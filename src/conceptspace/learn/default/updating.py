"""Adding examples to a model whose own examples are gone.

The space stays, but for new categories. Stand-ins carry each concept's mean, covariance and prototypes, the
interactions go on from where they were, and only the new rows are held out.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.errors import InputError
from conceptspace.learn.copies import equal_rows
from conceptspace.learn.default.binning import Binning
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.interactions import continued_interactions
from conceptspace.learn.default.recall import recall, usual_stand_ins
from conceptspace.learn.default.recipe import Recipe, many_prototypes
from conceptspace.learn.folds import assign_folds
from conceptspace.learn.pooling import Layer
from conceptspace.learn.training import (
    Training,
    checked_weights,
    concept_names,
    encode_labels,
    example_counts,
    repeats_of,
)
from conceptspace.learn.usual import learn_usual
from conceptspace.learn.validation import Draft
from conceptspace.model import ConceptModel
from conceptspace.regions.interactions import Interactions
from conceptspace.space import Category, Fuzzy, Points, Space
from conceptspace.space.dimensions import UNSEEN
from conceptspace.space.limits import LEAST_ROWS, check_categories
from conceptspace.space.text import fold

#: In boosting, the most that all the stand-ins weigh beside the new rows.
_STAND_INS_WEIGHT = 0.5


def require_updatable(model: ConceptModel) -> None:
    require(
        model.provenance.method == "concepts" and not model.inputs.keys() - {"table"},
        "Only a model that the default method learnt from a table can be updated. "
        "Learn this one again, from the earlier examples and the new ones together.",
    )
    if any(isinstance(dimension, Fuzzy) for dimension in model.space.dimensions):
        raise InputError("A model with a fuzzy-valued column cannot be updated. Learn it again instead.")
    for concept in model:
        learnt = concept.extent is not None and concept.usual is not None and concept.n_examples > 0
        require(learnt, f"The concept {concept.name!r} was not learnt from examples.")


def as_known(y: Any, model: ConceptModel) -> list[Any]:
    """Each label as the model spells it, case and spaces aside. A blank is None."""
    codes, classes = encode_labels(y)
    labels, text = classes.tolist(), isinstance(model.concepts[0].name, str)
    spelt = {fold(str(label)): str(label) if text else label for label in reversed(labels)}
    names = [
        model.concepts[k].name if k >= 0 else spelt[fold(str(label))]
        for label, k in zip(labels, model.positions(labels).tolist(), strict=True)
    ]
    return [[*names, None][code] for code in codes.tolist()]


@dataclass(frozen=True)
class Update:
    """The stand-ins for a model's examples, followed by the new examples."""

    old: ConceptModel
    training: Training
    classes: np.ndarray
    #: For each concept, its position in the old model, or -1.
    earlier: Ints
    #: The prototype that each stand-in was drawn around: (stand-ins, the extents' axes).
    prototypes: Floats
    #: How many of the new rows were left out, because a format-1 model holds them already.
    n_held: int

    @classmethod
    def of(
        cls, old: ConceptModel, X: Table, labels: list[Any], sample_weight: Any, rng: np.random.Generator
    ) -> "Update":
        new = old.space.encode(X)
        weights = checked_weights(sample_weight, len(new))
        held = _already_held(old, new, old.positions(labels))
        codes, classes = encode_labels([*(concept.name for concept in old), *labels])
        rows = np.flatnonzero((codes[len(old) :] >= 0) & (weights > 0) & ~new.unmeasured & ~held)
        present, codes = np.unique(np.r_[codes[: len(old)], codes[len(old) :][rows]], return_inverse=True)
        moved, own = codes[: len(old)], codes[len(old) :]
        space = _with_new_categories(new[rows])
        new, repeats = space.encode(X)[rows], repeats_of(weights[rows])
        counts = example_counts(codes, np.r_[[concept.n_examples for concept in old], repeats], len(present))
        # Copies become one example, as in learning.
        cells = equal_rows(new.values)
        _, first, copies = np.unique(cells * len(present) + own, return_index=True, return_inverse=True)

        values, prototypes, shares = zip(*(recall(old, k, rng) for k in range(len(old))), strict=True)
        sizes, units = list(map(len, values)), cells[first]
        training = Training.of(
            replace(Points.joined([Points(space, np.vstack(values)), new[first]]), unseen=new.unseen),
            np.r_[np.repeat(moved, sizes), own[first]],
            concept_names(classes[present]),
            np.r_[np.concatenate(shares), np.bincount(copies, weights[rows])],
            counts,
            np.r_[-1 - np.arange(sum(sizes)), units],
        )
        if (
            not old.provenance.stored_rows
        ):  # Only rows that a model held can be recalled well enough to test on.
            folds = np.full(len(training), -1)
            folds[sum(sizes) :] = assign_folds(own[first], units, learnt_already=moved) if len(first) else 0
            training = replace(training, folds=folds)
        earlier = np.full(len(present), -1)
        earlier[moved] = np.arange(len(old))
        return cls(old, training, classes[present], earlier, np.vstack(prototypes), int(held.sum()))

    @property
    def new_share(self) -> float:
        """The share of all the examples that are real rows."""
        if self.old.provenance.stored_rows:
            return 1.0
        return float(1 - sum(concept.n_examples for concept in self.old) / self.training.counts.sum())

    def learn(self, recipe: Recipe, training: Training, rng: np.random.Generator) -> Draft:
        if self.old.provenance.stored_rows:
            return recipe.learn(training, rng)
        extent = self.old.concepts[0].extent
        assert extent is not None
        examples, stand_ins = Examples.of(training, extent.axes), training.ids < len(self.prototypes)
        layers = recipe.smooth_layers(training, examples, rng)
        if recipe.interacting:
            layers.append(self._interactions(training, examples, stand_ins, rng))
        if recipe.max_regions is None:
            # Scattering the stand-ins would blur the prototypes a little more with every update.
            coordinates = examples.coordinates.copy()
            coordinates[stand_ins] = self.prototypes[training.ids[stand_ins]]
            layers.append(many_prototypes(examples, replace(examples, coordinates=coordinates), ~stand_ins))
        else:
            layers += recipe.few_prototypes(examples, rng)
        concept = self.old.concepts[0]
        powers = dict(zip(map(type, concept.regions), concept.powers or (), strict=False))
        earlier = np.array([powers.get(type(layer.regions[0]), np.nan) for layer in layers])
        return recipe.draft(layers, earlier_powers=earlier, new_share=self.new_share)

    def _interactions(
        self, training: Training, examples: Examples, stand_ins: np.ndarray, rng: np.random.Generator
    ) -> Layer:
        """The stand-ins lack whatever the old model missed, so they must not outweigh the new rows."""
        weights = training.weights.copy()
        if (~stand_ins).any():
            weights[stand_ins] *= min(
                _STAND_INS_WEIGHT * weights[~stand_ins].sum() / weights[stand_ins].sum(), 1
            )
        old = [
            next((r for r in concept.regions if isinstance(r, Interactions)), None) for concept in self.old
        ]
        binning = Binning.of(training.points, len(training), examples.axes, examples.credence)
        earlier = [old[k] if k >= 0 else None for k in self.earlier]
        n_new = int((~stand_ins).sum())
        return continued_interactions(
            binning, replace(training, weights=weights), earlier, n_new, self.new_share, rng
        )

    def finished(self, model: ConceptModel) -> ConceptModel:
        """The model, with usual values and limits that owe the old model's as much as its examples count."""
        if self.old.provenance.stored_rows:
            return model
        old, share, training = self.old, self.new_share, self.training
        count = len(self.prototypes)
        blocks = [(k, np.flatnonzero(self.earlier[training.labels[:count]] == k)) for k in range(len(old))]
        marginals = [usual_stand_ins(old.concepts[k], training.points[rows]) for k, rows in blocks]
        points = Points.joined([*marginals, training.points[count:]])
        usuals = learn_usual(replace(training, points=points), anonymous=True)
        concepts = [
            _with_blended_reach(concept.replace(usual=usual), old.concepts[k] if k >= 0 else None)
            for concept, usual, k in zip(model, usuals, self.earlier.tolist(), strict=True)
        ]
        before, now = old.calibration, model.calibration
        if before.tempering is not None and now.tempering is not None:
            curves = {
                name: share * getattr(now.tempering, name) + (1 - share) * getattr(before.tempering, name)
                for name in ("log_sharpness", "prior_power")
            }
            now = now.replace(tempering=now.tempering.replace(**curves))
        elif before.tempering is not None:
            now = now.replace(tempering=before.tempering.replace(log_prior=training.log_prior))
        if before.doubt_limit is not None and (now.doubt_limit is None or share < 0.5):
            now = now.replace(doubt_limit=before.doubt_limit, odds_weight=before.odds_weight)
        oddity_limit = share * model.oddity_limit + (1 - share) * old.oddity_limit
        return model.replace(concepts=tuple(concepts), calibration=now, oddity_limit=oddity_limit)


def _with_blended_reach(concept: Concept, old: Concept | None) -> Concept:
    if old is None or old.extent is None or concept.extent is None or old.extent.log_quantiles is None:
        return concept
    share = old.n_examples / concept.n_examples
    before, now = old.extent, concept.extent
    assert before.log_quantiles is not None and now.log_quantiles is not None
    extent = now.replace(
        reach=before.reach**share * now.reach ** (1 - share),
        steepness=share * before.steepness + (1 - share) * now.steepness,
        log_quantiles=share * before.log_quantiles + (1 - share) * now.log_quantiles,
    )
    return concept.replace(extent=extent)


def _already_held(model: ConceptModel, points: Points, concepts: Ints) -> np.ndarray:
    """The rows that a format-1 concept stores. Where examples often coincide, a match proves nothing."""
    held = np.zeros(len(points), bool)
    for k, concept in enumerate(model if model.provenance.stored_rows else ()):
        masses, rows = concept.masses, np.flatnonzero(concepts == k)
        if masses is not None and masses.n_parts >= 0.9 * concept.n_examples:
            stored = {position.tobytes() for position in masses.positions}
            held[rows] = [place.tobytes() in stored for place in points[rows].filled[:, masses.axes]]
    return held


def _with_new_categories(points: Points) -> Space:
    """The points' space, with the categories that enough of them have. These get no axes."""
    dimensions = list(points.space.dimensions)
    for at, spellings in points.unseen.items():
        dimension, codes = dimensions[at], points.values[:, at]
        counts = np.bincount((UNSEEN - codes[codes < 0]).astype(int), minlength=len(spellings))
        found: dict[str, tuple[str, int]] = {}
        for spelling, count in zip(spellings, counts.tolist(), strict=True):
            first, before = found.get(fold(spelling), (spelling, 0))
            found[fold(spelling)] = first, before + count
        common = [spelling for spelling, count in found.values() if count >= LEAST_ROWS]
        if isinstance(dimension, Category) and not dimension.boolean and counts.any():
            check_categories(dimension.name, len(dimension.categories) + len(common))
            has_rare = dimension.has_rare or any(0 < count < LEAST_ROWS for _, count in found.values())
            dimensions[at] = dimension.replace(categories=(*dimension.categories, *common), has_rare=has_rare)
    return points.space.replace(dimensions=tuple(dimensions))
