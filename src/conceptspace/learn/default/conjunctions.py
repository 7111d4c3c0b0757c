"""Finding the pairs of a model's tests that say most about each concept, to be put into words."""

from itertools import combinations
from typing import cast

import numpy as np

from conceptspace._typing import Bools, Floats
from conceptspace.learn.training import Training
from conceptspace.model import ConceptModel
from conceptspace.regions.interactions import Condition, Conjunction, Interactions
from conceptspace.space import Category, Linear, Points

#: The early grids hold the strongest effects.
_GRIDS = 24
_SAMPLE_ROWS, _MOST_CONCEPTS, _PER_CONCEPT = 10_000, 100, 2
#: A pair must cover so many examples, and raise the concept's share over either test alone by so much.
_LEAST_ROWS, _LEAST_RISE = 10, 0.15
#: Among so many pairs, a rise of fewer standard errors would come by chance.
_LEAST_ERRORS = 4.0
#: A longer list of categories cannot be read.
_MOST_CATEGORIES = 4


def with_chief_interactions(model: ConceptModel, training: Training) -> ConceptModel:
    """The model, with the chief conjunctions in each concept's interactions."""
    first = model.concepts[0]
    at = next((at for at, region in enumerate(first.regions) if isinstance(region, Interactions)), None)
    if at is None or len(model) > _MOST_CONCEPTS:
        return model
    sample = training.sample(_SAMPLE_ROWS, np.random.default_rng(0))
    conditions, met, pairs = _candidates(cast(Interactions, first.regions[at]), sample.points)
    if not len(pairs):
        return model
    weights, concepts = sample.weights.astype(np.float32), []
    totals = (met * weights) @ met.T
    for k, concept in enumerate(model):
        own = met[:, sample.labels == k]
        chief = _chief(conditions, pairs, totals, (own * weights[sample.labels == k]) @ own.T)
        regions = (
            *concept.regions[:at],
            concept.regions[at].replace(chief=chief),
            *concept.regions[at + 1 :],
        )
        concepts.append(concept.replace(regions=regions))
    return model.replace(concepts=tuple(concepts))


def _candidates(region: Interactions, points: Points) -> tuple[list[Condition], Floats, np.ndarray]:
    """The conditions, which rows meet them (conditions, rows), and the pairs that share a grid."""
    keys: dict[tuple[object, ...], int] = {}
    conditions: list[Condition] = []
    pairs = set()
    for sources, cuts in zip(region.sources[:_GRIDS].tolist(), region.cuts[:_GRIDS].tolist(), strict=True):
        own = []
        for condition in (
            c for test in zip(sources, cuts, strict=True) for c in _sides(region, points, *test)
        ):
            key = condition.dimension, condition.above, condition.value, condition.categories
            if key not in keys:
                keys[key] = len(conditions)
                conditions.append(condition)
            own.append(keys[key])
        pairs |= {
            (a, b) for a, b in combinations(own, 2) if conditions[a].dimension != conditions[b].dimension
        }
    met = np.array([_meets(condition, points) for condition in conditions], np.float32)
    return conditions, met, np.array(sorted(pairs))


def _sides(region: Interactions, points: Points, source: int, cut: float) -> list[Condition]:
    """Passing a test and failing it, as far as either can be put into words."""
    space = points.space
    at = -1 - source if source < 0 else int(space.owners[source])
    dimension = space.dimensions[at]
    if source >= space.starts[-1] or cut > 1e30:
        return []
    if isinstance(dimension, Category):
        codes = np.arange(len(dimension.categories))
        bits = (
            np.unpackbits(region.sets[int(cut)].astype("<i8").view(np.uint8), bitorder="little")
            if source < 0
            else None
        )
        passing = codes == 0 if bits is None else bits[codes + 1] == 1
        sides = (tuple(codes[own].tolist()) for own in (passing, ~passing))
        return [Condition(at, categories=side) for side in sides if 0 < len(side) <= _MOST_CATEGORIES]
    if not isinstance(dimension, Linear):
        return []
    value = float(dimension.value_at(np.array([[cut]]))[0])
    return [Condition(at, above, value) for above in (False, True)]


def _meets(condition: Condition, points: Points) -> Bools:
    values = points.values[:, condition.dimension]
    if condition.categories:
        return np.isin(values, condition.categories)
    return values > condition.value if condition.above else values <= condition.value


def _chief(
    conditions: list[Condition], pairs: np.ndarray, totals: Floats, hits: Floats
) -> tuple[Conjunction, ...]:
    """The weights that meet each two conditions are ``totals``, of which ``hits`` are the concept's."""
    first, second = pairs.T
    both = totals[first, second]
    share = hits[first, second] / np.maximum(both, 1e-9)
    alone = np.array([totals[one, one] - both for one in (first, second)])
    without = np.array([hits[one, one] - hits[first, second] for one in (first, second)]) / np.maximum(
        alone, 1e-9
    )
    rise, least = share - without.max(axis=0), np.minimum(both, alone.min(axis=0))
    middle = (share + without.max(axis=0)) / 2
    errors = np.sqrt(middle * (1 - middle).clip(0) * 2 / np.maximum(least, 1))
    merits = (
        rise * both * ((least >= _LEAST_ROWS) & (rise >= np.maximum(_LEAST_RISE, _LEAST_ERRORS * errors)))
    )
    chief: dict[frozenset[int], Conjunction] = {}
    for pair in np.argsort(-merits)[: np.count_nonzero(merits > 0)].tolist():
        lead = int(without[:, pair].argmax())
        one, other = conditions[pairs[pair, lead]], conditions[pairs[pair, 1 - lead]]
        found = Conjunction(one, other, *np.clip([share[pair], without[lead, pair]], 0, 1).round(3).tolist())
        chief.setdefault(frozenset((one.dimension, other.dimension)), found)
        if len(chief) == _PER_CONCEPT:
            break
    return tuple(chief.values())
