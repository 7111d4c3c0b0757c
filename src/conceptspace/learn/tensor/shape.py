"""What the trainable shapes share. Rows run along the last axis of every array, so that loops vectorise."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.cluster import kmeans_plusplus

from conceptspace._typing import Floats, Ints
from conceptspace.learn.training import Training
from conceptspace.regions import Region
from conceptspace.space import Points

Values: TypeAlias = dict[str, Floats]
#: Turns the derivative by each log membership (concepts, rows) into that by each parameter.
Backward: TypeAlias = Callable[[Floats], Values]

#: One wild cell must not outweigh all the other rows.
_FARTHEST = 30


class Parameter(NamedTuple):
    """Straying from ``start`` costs Σ ((value - start) / spread)² / 2. A spread of 0 holds it fixed."""

    start: Floats
    spread: Any


class Shape(ABC):
    """The membership functions of all the concepts, with their parameters left open."""

    axes: Ints
    parameters: dict[str, Parameter]
    #: The factor on log memberships that makes them log odds between concepts, before any training.
    sharpness: float

    @abstractmethod
    def forward(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        """Log memberships (concepts, rows) of ``inputs`` (axes, rows), in their precision."""

    @abstractmethod
    def regions(self, values: Values) -> list[tuple[Region, ...]]:
        """Each concept's stored form."""

    def inputs(self, points: Points) -> Floats:
        """(axes, rows)"""
        return np.ascontiguousarray(self.coordinates(points).T)

    def coordinates(self, points: Points) -> Floats:
        """(rows, axes)"""
        return np.clip(points.filled[:, self.axes], -_FARTHEST, _FARTHEST)


def field_centres(rows: Floats, training: Training, n_fields: int, rng: np.random.Generator) -> Floats:
    """The means of ``n_fields`` clusters of each concept's rows: (concepts, fields, axes)."""
    centres = np.empty((training.n_concepts, n_fields, rows.shape[1]))
    for k in range(training.n_concepts):
        own, weights = rows[training.labels == k], training.weights[training.labels == k]
        centres[k] = np.average(own, axis=0, weights=weights)
        if (count := min(n_fields, len(own))) > 1:
            seeds, _ = kmeans_plusplus(own, count, random_state=rng.integers(2**31))
            nearest = ((seeds**2).sum(axis=1) - 2 * own @ seeds.T).argmin(axis=1)
            for field in np.unique(nearest):
                centres[k, field] = np.average(own[nearest == field], 0, weights[nearest == field])
    return centres


def nearest_field(squares: Floats) -> tuple[Floats, Any]:
    """The least of squares (concepts, fields, rows) over the fields, and each field's share in it."""
    if squares.shape[1] == 1:
        return squares[:, 0], 1
    least = squares.min(axis=1)
    ties = (squares == least[:, None]).astype(squares.dtype)
    return least, ties / ties.sum(axis=1, keepdims=True)
