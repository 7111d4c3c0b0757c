"""Reading a model of potentials: their fuzzy values, the Voronoi cells, and the partition into fields."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import require, require_choice
from conceptspace._compute import map_blocks
from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.concepts import Concept, Label
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.model import ConceptModel
from conceptspace.model.decisions.ranked import TIE, fuzzy_masses
from conceptspace.regions.fuzzy_masses import Field, FuzzyMasses, position_dimensions
from conceptspace.regions.gauge import Gauge
from conceptspace.regions.masses import Masses
from conceptspace.space import Points

UNCLASSIFIED = -1
MAX_CELLS = 10**7


@dataclass(frozen=True, eq=False)
class Partition:
    """The concept at each point of a grid."""

    names: tuple[Label, ...]
    #: The values along each position dimension.
    grid: tuple[np.ndarray, ...]
    #: The crisp values that stood for the fuzzy dimension, or None if the space has none.
    levels: Floats | None
    #: Positions in ``names``, or ``UNCLASSIFIED``: an axis for each of ``grid``, then one for any ``levels``.
    fields: Ints

    def __getitem__(self, name: Label) -> Bools:
        """Which points belong to a concept."""
        require(name in self.names, f"There is no concept called {name!r}.")
        return self.fields == self.names.index(name)

    @property
    def boundary(self) -> Bools:
        """Which points are left unclassified."""
        return self.fields == UNCLASSIFIED


def potentials(model: ConceptModel, X: Table, n_jobs: int | None = None) -> FuzzyNumber:
    """Each concept's potential at each row: fuzzy numbers (rows, concepts)."""
    field, biases = _field(model), np.array([concept.bias for concept in model])
    levels = field.first.levels if field.first.dense else None

    def ends(distances: Floats) -> Floats:
        numbers, log_units = field.potentials(distances)
        with np.errstate(over="ignore", invalid="ignore"):
            units = np.exp(log_units + biases)
            if not field.first.softening:
                units[distances.min(axis=1) == 0] = np.inf
            return np.stack([numbers.lower, numbers.upper], axis=2) * units[..., None, None]

    cuts = np.concatenate(model.by_block(lambda points: field.map(ends, points), X, n_jobs))
    if not (finite := np.isfinite(cuts).all(axis=(1, 2, 3))).all():
        raise InputError(
            f"Row {finite.argmin() + 1} lies on a prototype's point, where the potential is infinite. "
            "A softening above 0 keeps it finite."
        )
    return FuzzyNumber(cuts[:, :, 0], cuts[:, :, 1], levels)


def voronoi(model: ConceptModel, X: Table, n_jobs: int | None = None) -> np.ndarray:
    """The concept of the stored point that is nearest to each row, under the potential's metric."""
    field = _field(model)
    blocks = model.by_block(lambda points: _least_distances(field, points).argmin(axis=1), X, n_jobs)
    return model.classes_[np.concatenate(blocks)]


def partition(
    model: ConceptModel,
    grid: Sequence[ArrayLike],
    levels: ArrayLike | None = None,
    rule: Literal["potential", "voronoi"] = "potential",
    n_jobs: int | None = None,
) -> Partition:
    """Classify every combination of the values in ``grid``, one list for each position dimension.

    A fuzzy dimension takes each of ``levels`` as a crisp number: by default 0, 0.25, 0.5, 0.75 and 1.
    """
    require_choice(rule, ("potential", "voronoi"), "rule")
    space, field = model.space, _field(model)
    placed, lists = position_dimensions(space), tuple(np.array(values) for values in grid)
    require(
        len(lists) == len(placed), f"The grid needs {len(placed)} lists of values, one for each position."
    )
    require(len(placed) < len(space) or levels is None, "There are no levels without a fuzzy dimension.")
    crisp = None if len(placed) == len(space) else np.array(np.arange(5) / 4 if levels is None else levels)
    axes = lists if crisp is None else (*lists, crisp)
    require(
        all(axis.ndim == 1 and len(axis) for axis in axes), "The grid and levels must be lists of values."
    )
    shape = tuple(map(len, axes))
    require(math.prod(shape) <= MAX_CELLS, f"The grid has {math.prod(shape):,} points, over {MAX_CELLS:,}.")
    sources = [placed.index(at) if at in placed else -1 for at in range(len(space))]
    kind: Any = float if all(axis.dtype.kind in "fiu" for axis in axes) else object

    def decide(rows: slice) -> Ints:
        indices = np.unravel_index(np.arange(rows.start, rows.stop), shape)
        points = space.encode(np.column_stack([axes[at][indices[at]].astype(kind) for at in sources]))
        if rule == "voronoi":
            least = _least_distances(field, points)
            tied = (least * (1 - TIE) <= least.min(axis=1, keepdims=True)).sum(axis=1) > 1
            return np.where(tied, UNCLASSIFIED, least.argmin(axis=1))
        scores = model.scores(points)
        tied = model.decision.contest(points, scores)[1] if len(model) > 1 else False
        return np.where(tied, UNCLASSIFIED, scores.argmax(axis=1))

    fields = np.concatenate(map_blocks(decide, math.prod(shape), n_jobs)).reshape(shape)
    return Partition(tuple(concept.name for concept in model), lists, crisp, fields)


def _least_distances(field: Field, points: Points) -> Floats:
    return field.map(lambda distances: np.minimum.reduceat(distances, field.bounds[:-1], axis=1), points)


def _field(model: ConceptModel) -> Field:
    return Field(fuzzy_masses([_with_fuzzy_masses(concept) for concept in model]))


def _with_fuzzy_masses(concept: Concept) -> Concept:
    """Plain masses are the case of a weighted city-block metric, a softening of 1 and crisp densities."""
    if len(concept.regions) > 1 or not isinstance(plain := concept.regions[0], Masses):
        return concept
    gauge, ones = Gauge(plain.axes, plain.weights.astype(float), position=1.0), np.ones((plain.n_parts, 2))
    positions, masses = plain.positions * gauge.stretch, plain.masses.astype(float)
    region = FuzzyMasses(gauge, positions, ones, ones, np.arange(2.0), masses, plain.exponent, 1.0, False)
    return Concept(concept.name, (region,))
