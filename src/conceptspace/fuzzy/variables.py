"""Linguistic variables: quantities whose values are words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import choose, finite, floats, fraction
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._curves import Trace
from conceptspace.fuzzy.discrete import DiscreteSet
from conceptspace.fuzzy.hedges import HEDGES
from conceptspace.fuzzy.linear import Trapezoid
from conceptspace.fuzzy.sets import FuzzySet, Interval

_THREE_WORDS = ("low", "medium", "high")


@dataclass(frozen=True, init=False, repr=False)
class LinguisticVariable:
    """A name and a fuzzy set for each of its words. ``variable["not very low"]`` is a set."""

    name: str
    words: tuple[str, ...]
    sets: tuple[Any, ...]

    def __init__(self, name: str, terms: Mapping[str, FuzzySet] | Mapping[str, DiscreteSet]) -> None:
        if not isinstance(terms, Mapping) or not terms or not all(isinstance(word, str) for word in terms):
            raise InputError(f"{name} needs a dictionary of at least one word and its fuzzy set.")
        if not any(
            all(isinstance(term, kind) for term in terms.values()) for kind in (FuzzySet, DiscreteSet)
        ):
            raise InputError(f"The terms of {name} must be fuzzy sets, all continuous or all discrete.")
        assign(self, name=name, words=tuple(terms), sets=tuple(terms.values()))

    @classmethod
    def from_knots(
        cls, name: str, knots: ArrayLike, words: Sequence[str] = _THREE_WORDS
    ) -> "LinguisticVariable":
        """Trapezoids whose degrees sum to 1 everywhere; the outer two are shoulders.

        For k words, ``knots`` holds either the start and end of each of the k - 1 transitions, or k peaks.
        """
        _check_words(words)
        points, n_ends = finite(knots, "The knots"), 2 * len(words) - 2
        if points.shape == (len(words),):
            points = np.repeat(points, 2)[1:-1]
        if points.shape != (n_ends,):
            raise InputError(f"{len(words)} words need {len(words)} peaks or {n_ends} ends of transitions.")
        if (np.diff(points) < 0).any() or (points[::2] == points[1::2]).any():
            raise InputError(f"The knots must rise, with some width to each transition: {points.tolist()}.")
        corners = [-np.inf, -np.inf, *points.tolist(), np.inf, np.inf]
        return cls(name, {word: Trapezoid(*corners[2 * i : 2 * i + 4]) for i, word in enumerate(words)})

    @classmethod
    def from_quantiles(
        cls, name: str, values: ArrayLike, words: Sequence[str] = _THREE_WORDS, overlap: float = 0.5
    ) -> "LinguisticVariable":
        """A partition in which each word fits an equal share of the finite ``values`` best.

        Each transition spans ``overlap`` of one share: 1 leaves the inner words no plateau. Where ties would
        leave a transition no width, the shares are of the distinct values.
        """
        _check_words(words)
        if fraction(overlap, "The overlap") == 0:
            raise InputError("The overlap must be greater than 0.")
        sample = floats(values, f"The values of {name}")
        sample = sample[np.isfinite(sample)]
        if not len(sample) or sample.min() == sample.max():
            raise InputError(f"{name} needs at least two different values to be split into words.")
        shares = (np.arange(1, len(words))[:, None] + [-overlap / 2, overlap / 2]).ravel() / len(words)
        knots = np.quantile(sample, shares)
        if (knots[::2] == knots[1::2]).any():
            knots = np.quantile(np.unique(sample), shares)
        return cls.from_knots(name, knots, words)

    @property
    def terms(self) -> dict[str, Any]:
        """Each word's set."""
        return dict(zip(self.words, self.sets, strict=True))

    def __getitem__(self, phrase: str) -> Any:
        """The set for a word, after any hedges and ``not``. A word of the variable wins over a hedge."""
        if isinstance(phrase, str) and phrase not in self.words:
            for prefix in ("not", *HEDGES):
                if phrase.startswith(prefix + " "):
                    rest = self[phrase.removeprefix(prefix).lstrip()]
                    return ~rest if prefix == "not" else rest.hedge(prefix)
        return choose(self.terms, phrase, f"word for {self.name}")

    def __call__(self, x: Any) -> Floats:
        """The degree of each word: shape (..., words)."""
        return np.stack([term(x) for term in self.sets], axis=-1)

    def best(self, x: Any) -> Any:
        """The word that fits each value best (the first in a tie), or None if it is blank or none fits."""
        degrees = self(x)
        choice = np.where(degrees.max(axis=-1) > 0, degrees.argmax(axis=-1), -1)
        return np.array([*self.words, None], dtype=object)[choice]

    def is_partition(self, low: float = -np.inf, high: float = np.inf) -> bool:
        """Whether the degrees sum to 1 for every element, or at every value from ``low`` to ``high``."""
        if isinstance(self.sets[0], DiscreteSet):
            elements = np.fromiter((element for term in self.sets for element in term.elements), object)
            totals = self(elements).sum(axis=-1)
        else:
            universe = Interval(low, high)
            landmarks = np.concatenate([term._landmarks() for term in (*self.sets, universe)])
            totals = Trace.of(lambda x: self(np.clip(x, low, high)).sum(axis=-1), landmarks).y
        return np.allclose(totals, 1, rtol=0, atol=1e-9)

    def __repr__(self) -> str:
        return f"LinguisticVariable({self.name!r}, {self.terms!r})"


def _check_words(words: Sequence[str]) -> None:
    if isinstance(words, str) or len(words) < 2 or len(set(words)) < len(words):
        raise InputError(f"A partition needs a list of two or more different words, not {words!r}.")
