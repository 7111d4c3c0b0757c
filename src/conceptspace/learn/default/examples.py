"""The examples as the three learners of regions see them."""

from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.learn.extents import most_linked_axes
from conceptspace.learn.relevance import evidence
from conceptspace.learn.scatter import is_two_valued
from conceptspace.learn.training import Training


@dataclass(frozen=True)
class Examples:
    """Rows on the most telling axes of the space."""

    axes: Ints
    #: (rows, axes), with blanks filled.
    coordinates: Floats
    labels: Ints
    weights: Floats
    n_concepts: int
    #: Per axis: whether it takes only two values.
    flat: Bools
    #: Per axis: its information about the labels, where the average axis has 1.
    relevance: Floats
    #: Per axis: the chance that it says anything about the labels at all.
    credence: Floats

    @classmethod
    def of(cls, training: Training, axes: Ints | None = None) -> "Examples":
        filled, n_concepts = training.points.filled, training.n_concepts
        information, error = evidence(filled, training.labels, training.weights, n_concepts)
        axes = _most_telling(information, training) if axes is None else axes
        # Few examples cannot tell the axes apart, so they are then taken to matter alike.
        relevance = information[axes] + error[axes].mean()
        relevance /= relevance.mean()
        flat = is_two_valued(training.points.coordinates[:, axes])
        credence = _credence(information / error)[axes] ** (len(filled) / (len(filled) + 60))
        coordinates = np.ascontiguousarray(filled[:, axes])
        return cls(
            axes, coordinates, training.labels, training.weights, n_concepts, flat, relevance, credence
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def totals(self) -> Floats:
        return np.bincount(self.labels, self.weights, self.n_concepts).astype(float)


def _most_telling(information: Floats, training: Training) -> Ints:
    merits, starts = information.copy(), training.space.starts
    # Neighbouring channels say the same, so each band's best comes before any band's second.
    for first, last in training.space.bands:
        band = merits[starts[first] : starts[last + 1]]
        band[np.arange(len(band)) != band.argmax()] -= information.max()
    return np.sort(np.argsort(-merits, kind="stable")[: most_linked_axes(training.n_concepts)])


def _credence(scores: Floats) -> Floats:
    """Take the axes for a mixture of noise, whose scores are near 0, and signal, whose scores are spread."""
    odds = np.exp(np.minimum(1.2 * scores, 30)) * 0.3
    share = 0.5
    for _ in range(20):
        credence = share * odds / (share * odds + 1 - share)
        share = (credence.sum() + 2) / (len(scores) + 2.5)
    return credence
