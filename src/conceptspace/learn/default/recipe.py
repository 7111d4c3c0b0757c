"""Which kinds of region the default learner gives a table's concepts, and learning them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conceptspace._typing import Bools
from conceptspace.learn.default.binning import Binning
from conceptspace.learn.default.discriminant import fit_discriminant
from conceptspace.learn.default.ellipsoids import fit_ellipsoids
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.interactions import fit_interactions
from conceptspace.learn.default.potentials import masses_of, sparse_metric
from conceptspace.learn.default.profiles import fit_profiles
from conceptspace.learn.default.prototypes import few_clusters, means_of, moved, small_clusters
from conceptspace.learn.extents import most_linked_axes
from conceptspace.learn.pooling import Layer
from conceptspace.learn.training import Training
from conceptspace.learn.validation import Draft
from conceptspace.space.limits import LEAST_ROWS

#: The most masses in a model, however many rows it learnt from.
MAX_MASSES = 8_192
#: The most masses times their salient axes, which is what scoring a row costs.
_MASS_CELLS = 100_000
#: Interactions learn from every row. The smooth regions gain little from more than so many.
SAMPLE_ROWS, _DISCRIMINANT_ROWS = 20_000, 3_000
#: Fewer examples cannot show an interaction. With more than the second, the interactions do a profile's job.
_LEAST_TO_INTERACT, _MOST_FOR_PROFILE = 30, 2_500


@dataclass(frozen=True)
class Recipe:
    """It is settled on the whole table, so that every fold has the same layers."""

    max_regions: int | None
    #: Whether there are too many columns for the ellipsoids to span.
    wide: bool
    interacting: bool
    profiled: bool

    @classmethod
    def of(cls, training: Training, max_regions: int | None) -> "Recipe":
        wide = len(training.space) > most_linked_axes(training.n_concepts)
        enough = training.n_concepts > 1 and len(training) >= _LEAST_TO_INTERACT
        interacting = enough and max_regions is None
        return cls(max_regions, wide, interacting, not interacting or len(training) <= _MOST_FOR_PROFILE)

    def learn(self, training: Training, rng: np.random.Generator) -> Draft:
        sample = training.sample(max(SAMPLE_ROWS, 20 * training.n_concepts), rng)
        examples = Examples.of(sample)
        layers = self.smooth_layers(sample, examples, rng)
        if self.interacting:
            binning = Binning.of(sample.points, len(training), examples.axes, examples.credence)
            bins, labels = binning(training.points), training.labels
            layers.append(fit_interactions(binning, bins, labels, training.weights, training.n_concepts, rng))
        if self.max_regions is None:
            layers.append(many_prototypes(examples))
        return self.draft(layers + self.few_prototypes(examples, rng))

    def draft(self, layers: list[Layer], **more: Any) -> Draft:
        return Draft(layers=layers, anchored=self.max_regions is None, anonymous=True, **more)

    def smooth_layers(self, sample: Training, examples: Examples, rng: np.random.Generator) -> list[Layer]:
        """An ellipsoid, and a profile if there is room and use for one."""
        layers = [fit_ellipsoids(examples)]
        if self.max_regions != 1 and self.wide:
            layers.append(fit_discriminant(sample.sample(_DISCRIMINANT_ROWS, rng)))
        elif self.max_regions != 1 and self.profiled:
            layers.append(fit_profiles(examples))
        return layers

    def few_prototypes(self, examples: Examples, rng: np.random.Generator) -> list[Layer]:
        """Under a cap on the regions, as many as there is room for."""
        if (self.max_regions or 0) <= 2:
            return []
        per_concept = min((self.max_regions or 0) - 2, MAX_MASSES // examples.n_concepts)
        means = means_of(examples, few_clusters(examples, per_concept, rng))
        return [masses_of(examples, means, sparse_metric(examples, rng, means))]


def many_prototypes(
    examples: Examples,
    clustered: Examples | None = None,
    moving: Bools | None = None,
) -> Layer:
    """The metric is learnt from ``examples``. An update has others ``clustered``, and some not ``moving``."""
    # The prototypes set each concept's reach, which must not move with the seed.
    metric, clustered = sparse_metric(examples, np.random.default_rng(0)), clustered or examples
    stretch = np.exp(metric[:-1])
    most = min(MAX_MASSES, _MASS_CELLS // int(np.count_nonzero(stretch)))
    clusters = small_clusters(clustered, stretch, max(LEAST_ROWS, -(-len(clustered) // most)))
    means = means_of(clustered, clusters)
    movers = clustered if moving is None else replace(clustered, weights=clustered.weights * moving)
    return masses_of(examples, moved(movers, clusters, means, stretch), metric)
