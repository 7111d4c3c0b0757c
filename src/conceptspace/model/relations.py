"""How a model's concepts stand to each other."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import map_threads
from conceptspace._progress import report
from conceptspace._typing import Floats, Table
from conceptspace.concepts import Label, algebra
from conceptspace.concepts.algebra.cores import same_domains
from conceptspace.concepts.concept import N_CUBOIDS
from conceptspace.concepts.conversion import Conversion
from conceptspace.errors import InputError
from conceptspace.model.model import ConceptModel
from conceptspace.regions.cuboids import Cuboids

MAX_RELATED = 100
_NEARLY_EQUAL = 0.05


class Between(NamedTuple):
    middle: Label
    first: Label
    second: Label
    degree: float


class Relations:
    """The algebra's measures for all pairs of some concepts, or of all. Each is worked out on first use.

    Concepts that are no cuboids are converted, with the help of the rows ``X``: see ``conversions``.
    Tables are (concepts, concepts) in the order of ``names``, with NaN for what the algebra refuses.
    """

    def __init__(
        self,
        model: ConceptModel,
        X: Table | None = None,
        names: Iterable[Label] | None = None,
        n_cuboids: int = N_CUBOIDS,
    ) -> None:
        chosen = model.concepts if names is None else list(dict.fromkeys(model[name] for name in names))
        require(
            len(chosen) <= MAX_RELATED,
            f"At most {MAX_RELATED} concepts can be related at once, not {len(chosen):,}. Name some of them.",
        )
        points = None if X is None else model.space.encode(X)
        self._originals, self._points = chosen, points
        self.names = tuple(concept.name for concept in chosen)
        report("Fitting cuboids to the concepts")
        conversions = map_threads(
            lambda concept: concept.to_cuboids(points, n_cuboids, among=model), chosen, None
        )
        self.conversions: tuple[Conversion, ...] = tuple(conversions)
        self._regions = [conversion.concept.cuboids for conversion in conversions]

    @cached_property
    def overlap(self) -> Floats:
        """The highest degree to which one point belongs to both."""
        return self._table(lambda a, b: algebra.intersect(a, b).mu0, symmetric=True)

    @cached_property
    def overlap_on_rows(self) -> Floats | None:
        """The highest degree to which one of the rows belongs to both concepts as they were learnt."""
        if self._points is None:
            return None
        degrees = np.array([concept.membership(self._points) for concept in self._originals])
        return np.array([np.minimum(own, degrees).max(axis=1, initial=0) for own in degrees])

    @cached_property
    def inclusion(self) -> Floats:
        """The share of the row's concept that lies in the column's: how far the one implies the other."""
        return self._table(algebra.subsethood, symmetric=False)

    @cached_property
    def similarity(self) -> Floats:
        """Jaccard's index."""
        return self._table(algebra.similarity, symmetric=True)

    @cached_property
    def between(self) -> tuple[Between, ...]:
        """For each concept, the two that flank it and how far it lies between them, best first.

        The flanks are those whose centres its own centre lies most between, and of near equals the closest.
        """
        trios = []
        for k, middle in enumerate(self._regions):
            others = [j for j, region in enumerate(self._regions) if j != k and same_domains(region, middle)]
            if len(others) < 2:
                continue
            centres = np.array([_centre(self._regions[j]) for j in others])
            firsts, seconds = np.triu_indices(len(others), 1)
            spans = np.array([algebra.distances(middle, centre, centres) for centre in centres])[
                firsts, seconds
            ]
            legs = algebra.distances(middle, _centre(middle), centres)
            detours = legs[firsts] + legs[seconds]
            waste = (detours - spans) / np.maximum(detours, 1e-300)
            best = np.where(waste <= waste.min() + _NEARLY_EQUAL, detours, np.inf).argmin()
            trios.append((others[firsts[best]], k, others[seconds[best]]))
        report("Placing each concept between its neighbours")
        degrees = map_threads(
            lambda trio: _measured(algebra.betweenness, *(self._regions[k] for k in trio)), trios, None
        )
        names = self.names
        found = [
            Between(names[k], names[a], names[b], degree)
            for (a, k, b), degree in zip(trios, degrees, strict=True)
        ]
        return tuple(sorted(found, key=lambda triple: -np.nan_to_num(triple.degree)))

    def _table(self, measure: Callable[[Cuboids, Cuboids], float], symmetric: bool) -> Floats:
        table = np.full((len(self.names),) * 2, np.nan)
        for a, b in np.ndindex(table.shape):
            mirrored = symmetric and b < a
            table[a, b] = table[b, a] if mirrored else _measured(measure, self._regions[a], self._regions[b])
        return table


def _measured(measure: Callable[..., float], *regions: Cuboids) -> float:
    """One pair with clashing domains, or past a limit, must not hide the others."""
    try:
        return measure(*regions)
    except InputError:
        return np.nan


def _centre(region: Cuboids) -> Floats:
    return (region.lows.min(axis=0) + region.highs.max(axis=0)) / 2
