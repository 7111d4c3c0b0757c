"""Where each concept lies on the numeric dimensions, and the directions from which to look at them."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from scipy.linalg import eigh

from conceptspace._typing import Floats
from conceptspace.concepts import Concept
from conceptspace.model import ConceptModel
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.space import Category, Linear, Points

_MOST_DIMENSIONS = 40
_MOST_PAIRED = 12


class Spread:
    """The concepts' middles and covariances over the most salient numbers, and over those in ``also``."""

    def __init__(self, model: ConceptModel, also: Iterable[int] = ()) -> None:
        space, ranges = model.space, model.phrases.ranges
        self.model = model
        self.ranked = np.argsort(-model.phrases.saliences.mean(axis=0), kind="stable").tolist()
        numbers = [at for at in self.ranked if isinstance(space.dimensions[at], Linear)]
        wanted = {*numbers[:_MOST_DIMENSIONS], *also}
        self.dimensions = [at for at in numbers if at in wanted]
        self.axes = space.starts[self.dimensions]
        #: (concepts, all dimensions) in the user's units, with NaN where it is not known.
        self.middles = np.array([_middle(c, ends) for c, ends in zip(model, ranges, strict=True)])
        self.centres = Points(space, self.middles).filled[:, self.axes].astype(float)
        self.covariances = np.array([self._covariance(concept) for concept in model])
        offsets = self.centres - self.centres.mean(axis=0)
        self._within = self.covariances.mean(axis=0)
        self._total = self._within + offsets.T @ offsets / len(model)

    def _covariance(self, concept: Concept) -> Floats:
        if (extent := concept.extent) is None:
            return np.eye(len(self.axes))
        covariance = np.diag(extent.spread[self.axes].astype(float) ** 2)
        _, ours, theirs = np.intersect1d(self.axes, extent.axes, return_indices=True)
        root = np.linalg.pinv(extent.whitening.astype(float))[theirs]
        covariance[np.ix_(ours, ours)] = root @ root.T
        return covariance + 1e-9 * np.eye(len(self.axes))

    def best_pair(self, given: int | None = None) -> tuple[int, int]:
        """The two dimensions that part the concepts best. ``given`` is the first of them."""
        ranges = self.model.phrases.ranges
        # A number that is the same in most examples would put them all on one line.
        varied = (ranges[:, 1] > ranges[:, 0]).mean(axis=0) > 0.5
        slots = [slot for slot, at in enumerate(self.dimensions) if varied[at]][:_MOST_PAIRED]

        def parting(pair: tuple[int, int]) -> float:
            block = np.ix_(pair, pair)
            return np.linalg.slogdet(self._total[block])[1] - np.linalg.slogdet(self._within[block])[1]

        pairs = {(self.dimensions[a], self.dimensions[b]): parting((a, b)) for a, b in combinations(slots, 2)}
        pairs = {pair: merit for pair, merit in pairs.items() if given is None or given in pair}
        if isinstance(self.model.decision, DomainDecision):
            # A hull can be seen only within its own domain.
            domains = [set(map(self.model.space.index, names)) for names in self.model.space.domains.values()]
            pairs = {pair: pairs[pair] for pair in pairs if any({*pair} <= d for d in domains)} or pairs
        if pairs:
            order = list(max(pairs, key=lambda pair: pairs[pair]))
        else:
            order = sorted(self.ranked, key=lambda at: isinstance(self.model.space.dimensions[at], Category))
        first = order[0] if given is None else given
        return first, next(at for at in order if at != first)

    def directions(self, discriminant: bool) -> Floats:
        """Two rows of weights: the most spread between concepts against that within, or the most in all."""
        ridge = np.diag(0.02 * self._total.diagonal())
        _, vectors = eigh(self._total + ridge, self._within + ridge) if discriminant else eigh(self._total)
        weights = vectors.T[:-3:-1]
        return weights * np.sign(weights[[0, 1], np.abs(weights).argmax(axis=1)])[:, None]

    def importances(self, weights: Floats) -> Floats:
        """Each dimension's part in a direction, whatever its scale."""
        return weights * np.sqrt(self._total.diagonal())


def _middle(concept: Concept, ranges: Floats) -> Floats:
    """Its examples' medians or, if it was written as cuboids, a point that they all share."""
    middle = ranges.mean(axis=0) if concept.usual is None else concept.usual.middle.astype(float)
    if concept.n_examples or not concept.is_cuboid:
        return middle
    space, cuboids = concept.space, concept.cuboids
    shared = np.zeros((1, space.n_axes))
    shared[0, cuboids.axes] = (cuboids.lows.max(axis=0) + cuboids.highs.min(axis=0)) / 2
    numbers = [isinstance(dimension, Linear) for dimension in space.dimensions]
    return np.where(numbers & np.isfinite(middle), space.decode(shared)[0], middle)
