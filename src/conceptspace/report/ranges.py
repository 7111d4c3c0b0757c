"""Usual ranges, and a case's values, laid out along bars."""

from typing import NamedTuple

import numpy as np

from conceptspace.language.explanation import Explanation
from conceptspace.language.grammar import percent
from conceptspace.language.phrases import Phrases
from conceptspace.space import Category, Circular, Points

MOST_BARS = 6
_MARGIN = 0.03


class Bar(NamedTuple):
    """One dimension. Places run from 0 to 1 over all the concepts' ranges, and are None if not known.

    For a category, the range is the share of the concept's examples that have it.
    """

    name: str
    #: The concept's usual values, in words.
    usual: str
    low: float | None = None
    high: float | None = None
    middle: float | None = None
    is_share: bool = False
    #: The case's cell in words, and its place.
    cell: str = ""
    place: float | None = None
    #: "stands out", "for", "against" or nothing.
    role: str = ""


class Ranges:
    """Bars for the concepts of one model."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._least = np.fmin.reduce(phrases.ranges[:, 0]).tolist()
        self._most = np.fmax.reduce(phrases.ranges[:, 1]).tolist()
        self._ranked = np.argsort(-phrases.saliences, axis=1, kind="stable")
        self._positions = {name: at for at, name in enumerate(phrases.space.names)}

    def of_concept(self, k: int, most: int = MOST_BARS) -> list[Bar]:
        """The concept's most salient dimensions."""
        bars = (self._bar(k, at, np.nan) for at in self._ranked[k, :most].tolist())
        return [bar for bar in bars if bar.low is not None]

    def of_case(
        self, k: int, points: Points, row: int, explanation: Explanation | None, most: int = MOST_BARS
    ) -> list[Bar]:
        """The dimensions that the explanation names, then the concept's most salient."""
        roles: dict[int, str] = {}
        if explanation is not None:
            evidence = {"stands out": explanation.but, "for": explanation.because}
            for role, pieces in (evidence | {"against": explanation.against}).items():
                for piece in pieces:
                    roles.setdefault(self._positions[piece.dimension], role)
        for at in self._ranked[k, :most].tolist():
            roles.setdefault(at, "")
        return [
            self._bar(k, at, points.values.item(row, at), self._phrases.cell(points, row, at), role)
            for at, role in list(roles.items())[:most]
        ]

    def _bar(self, k: int, at: int, value: float, cell: str = "", role: str = "") -> Bar:
        phrases, usual = self._phrases, self._phrases.concepts[k].usual
        scale, (low, high) = phrases.scale(at), phrases.ranges[k, :, at].tolist()
        if low != low or high != high:
            return Bar(scale.name, "", cell=cell, role=role)
        dimension, words = scale.dimension, phrases.usual(k, at)
        if isinstance(dimension, Category):
            code = low if value != value else value
            share = float(code == low if usual is None or code < 0 else usual.frequencies[at][int(code)])
            if often := phrases.frequency(k, at, code):
                words = often if value == value else f"{scale.amount(code)} ({percent(share)})"
            return Bar(scale.name, words, 0.0, share, None, True, cell, None, role)
        middle = (low + high) / 2 if usual is None else usual.middle.item(at)
        start, stop = self._least[at], self._most[at]
        if isinstance(dimension, Circular):
            start, stop = middle - dimension.period / 2, middle + dimension.period / 2
            value = middle + float(dimension.offset(np.asarray(value), middle))
        elif value == value:
            start, stop = min(start, value), max(stop, value)

        def place(x: float) -> float | None:
            share = (x - start) / (stop - start) if stop > start else 0.5
            return None if x != x else _MARGIN + (1 - 2 * _MARGIN) * min(max(share, 0), 1)

        return Bar(scale.name, words, place(low), place(high), place(middle), False, cell, place(value), role)
