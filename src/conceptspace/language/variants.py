"""Finding whether a concept's masses fall into two clear groups."""

import math
from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Bools, Floats
from conceptspace.concepts import Concept
from conceptspace.space import Linear

_LEAST_MASSES = 20
_LEAST_SHARE = 0.15
#: The share of the variance that a cut must explain. A bell gives 0.64, and an even spread 0.75.
_SEPARATION = 0.82
#: A dimension with fewer distinct values falls into groups for no better reason than its coarseness.
_LEAST_LEVELS = 10
_MOST_DIMENSIONS = 30


@dataclass(frozen=True)
class Variant:
    share: float
    #: By dimension, clearest first: the median of the variant's masses.
    middles: dict[int, float]


def variants_of(concept: Concept) -> list[Variant]:
    """Two variants, the commoner first, or none. Cuts are tried along each dimension and the main axis."""
    masses, space = concept.masses, concept.space
    if masses is None or masses.n_parts < _LEAST_MASSES:
        return []
    owners = space.owners[masses.axes]
    columns = [
        column
        for column, at in enumerate(owners)
        if isinstance(space.dimensions[at], Linear)
        and masses.axes[column] < space.starts[-1]
        and len(np.unique(masses.positions[:, column])) >= _LEAST_LEVELS
    ]
    columns = sorted(columns, key=lambda column: -masses.weights[column])[:_MOST_DIMENSIONS]
    if not columns:
        return []
    places, weights = masses.positions[:, columns].astype(float), masses.masses / masses.masses.sum()
    centred = places - weights @ places
    main = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    separation, upper = max((_best_cut(line, weights) for line in (main, *centred.T)), key=lambda cut: cut[0])
    if separation < _SEPARATION + 1 / len(weights):
        return []
    explained = np.array([_explained(line, weights, upper) for line in centred.T])
    clearest = [column for column in np.argsort(-explained, kind="stable")[:2] if explained[column] > 0.5]
    variants = []
    for side in (upper, ~upper):
        middles = {}
        for column in clearest:
            at = int(owners[columns[column]])
            middle = np.quantile(places[side, column], 0.5, weights=weights[side], method="inverted_cdf")
            spots = np.array([[middle], [places[:, column].min()], [places[:, column].max()]])
            value, least, most = space.dimensions[at].value_at(spots).tolist()
            # Masses are kept in single precision, which must not turn 0 into 2e-9.
            middles[at] = round(value, 4 - math.floor(math.log10(max(most - least, 1e-300))))
        variants.append(Variant(float(weights[side].sum()), middles))
    return sorted(variants, key=lambda variant: -variant.share) if clearest else []


def _best_cut(line: Floats, weights: Floats) -> tuple[float, Bools]:
    """The most variance of centred values that one cut explains, and which values lie above it."""
    order = np.argsort(line)
    below, moment = np.cumsum(weights[order])[:-1], np.cumsum((weights * line)[order])[:-1]
    allowed = (np.minimum(below, 1 - below) >= _LEAST_SHARE) & (np.diff(line[order]) > 0)
    if not allowed.any():
        return 0.0, line > 0
    best = np.flatnonzero(allowed)[(moment[allowed] ** 2 / (below * (1 - below))[allowed]).argmax()]
    upper = line > line[order[best]]
    return _explained(line, weights, upper), upper


def _explained(line: Floats, weights: Floats, upper: Bools) -> float:
    share = weights[upper].sum()
    return float((weights[upper] @ line[upper]) ** 2 / (share * (1 - share)) / (weights @ line**2))
