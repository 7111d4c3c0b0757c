"""How the values of one dimension are put into words."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from conceptspace.concepts import Concept
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.language.amounts import DIGITS, NEAR, digits_apart, number, span, with_unit
from conceptspace.language.grades import crossings, partition, usual_sample
from conceptspace.language.headers import adjectives, comparative
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.space import Category, Circular, Fuzzy, Linear, Space
from conceptspace.space.bands import channel_of
from conceptspace.space.censoring import ABOVE, BELOW, side_of
from conceptspace.space.dimensions import cell_at

#: Whole numbers that span no more than this are scores, codes or small counts, and need no adjective.
_FEW_LEVELS = 8
_BOUNDS = {BELOW: "below ", ABOVE: "above "}


class Scale:
    """The name, unit, digits and adjectives of the dimension at position ``at``."""

    def __init__(self, concepts: Sequence[Concept], words: Vocabulary, at: int) -> None:
        self.dimension = dimension = concepts[0].space.dimensions[at]
        self._words, column = words, dimension.name
        self.name, self.unit = words.name(column), words.unit(column)
        if column not in words.names:
            self.name, self.unit = _as_channel(concepts[0].space, at) or (self.name, self.unit)
        self._factor = words.factors.get(column, 1.0)
        #: What it is a part of, if its values mean nothing alone.
        self.whole = next((whole for whole, names in words.wholes.items() if column in names), None)
        #: Its two values, if it is a column such as one of 0 and 1.
        self.levels = dimension.levels if isinstance(dimension, Linear) else None
        form = dimension.form if isinstance(dimension, Linear) else None
        self.is_date, self.is_whole = form == "date", form == "whole"
        self.is_category, self.is_circular = isinstance(dimension, Category), isinstance(dimension, Circular)
        #: Whether rounding would change what a value means.
        self.is_exact = self.is_date or self.is_category or self.is_circular or column in words.values
        self._sample = np.zeros(0) if self.is_category else usual_sample(concepts, at)
        if isinstance(dimension, Circular):
            self._sample %= dimension.period
        width = float(np.ptp(self._sample)) if len(self._sample) else 0.0
        #: Enough to tell about a hundred steps across the examples: 1.5176 needs more than 45.2 does.
        self.digits = DIGITS
        if width:
            self.digits = int(np.clip(np.ceil(np.log10(np.abs(self._sample).max() / width) + 2), DIGITS, 12))
        #: The user's terms describe the case ("oval"); ours describe the quantity ("high solidity").
        self.has_own_terms = column in words.terms
        self.own_comparatives = words.comparatives.get(column)
        little, much = adjectives(self.name)
        self.terms = words.terms.get(column, (little, "medium", much))
        counts = self.is_whole and not self.unit and re.search("[^siu]s$", self.name) and little == "low"
        self.comparatives = ("fewer", "more") if counts else (comparative(little), comparative(much))
        #: Whether a value speaks for itself, so that it gets no term unless the user gave some.
        self.is_plain = self.is_exact or (self.is_whole and width <= _FEW_LEVELS and not self.unit)

    @cached_property
    def variable(self) -> LinguisticVariable | None:
        """The fuzzy set of each term, in the user's units. None for values that have no grades."""
        cuts = self._words.cuts.get(self.dimension.name)
        if self.is_category or ((self.is_date or self.is_circular) and not (self.has_own_terms or cuts)):
            return None
        return partition(self.name, self.terms, cuts, self._sample)

    @cached_property
    def cuts(self) -> tuple[float, ...]:
        """Where the term that sentences use changes. Empty if they use none."""
        if given := self._words.cuts.get(self.dimension.name):
            return given
        silent = self.is_plain and not self.has_own_terms
        return () if silent or self.variable is None else crossings(self.variable)

    def term(self, value: float) -> str:
        """The term that fits best, or nothing."""
        return self.terms[bisect_right(self.cuts, value)] if self.cuts else ""

    def phrase(self, value: float) -> str | None:
        """The user's own words for a category or a code."""
        if self.dimension.name not in self._words.values:
            return None
        return self._words.phrase(self.dimension.name, cell_at(self.dimension, value))

    def amount(self, value: float, digits: int | None = None) -> str:
        """A known value with its unit."""
        if self.is_category or self.is_date:
            if phrase := self.phrase(value):
                return phrase
            cell = cell_at(self.dimension, value)
            text = self._words.amount(self.dimension.name, cell)
            return f"“{text}”" if isinstance(cell, str) and text.lower() not in ("yes", "no") else text
        text = with_unit(self._number(value, digits), self.unit)
        return f"about {text}" if isinstance(self.dimension, Fuzzy) else text

    def labelled(self, amount: str) -> str:
        """The name, then the amount: ``length 45 mm``, ``legs = 4``."""
        bare = self.is_plain and not (self.unit or self.is_date or self.is_circular or amount[0] == "“")
        needs_sign = (bare or self.name[-1].isdigit()) and not amount.startswith(tuple(_BOUNDS.values()))
        return f"{self.name}{' = ' if needs_sign else ' '}{amount}"

    def span(self, low: float, high: float, digits: int | None = None, unit: bool = True) -> str:
        """A range. On a circular dimension it may pass through zero, as 350–10 does."""
        if self.is_date:
            return span(self.amount(low), self.amount(high))
        first, last = (self._number(self.wrapped(end), digits) for end in (low, high))
        if side_of(high) == BELOW or side_of(low) == ABOVE:
            text = last if side_of(high) == BELOW else first
        else:
            text = f"{first} to {last}" if side_of(low) or side_of(high) else span(first, last)
        return with_unit(text, self.unit if unit else "")

    def _number(self, value: float, digits: int | None) -> str:
        return _BOUNDS.get(side_of(value), "") + number(value * self._factor, digits or self.digits)

    def digits_between(self, value: float, *ends: float) -> int:
        """Digits at which ``value`` stays on its own side of each end."""
        if isinstance(self.dimension, Circular):
            ends = (*map(self.wrapped, ends), self.dimension.period)
        digits = self.digits
        for end in ends:
            if abs(end - value) <= NEAR * abs(value):
                digits = digits_apart(value, end, least=digits)
        return digits

    def side(self, value: float, low: float, high: float) -> int:
        """-1 below a range, 1 above it, and 0 within it or if it is not known."""
        if isinstance(self.dimension, Circular):
            middle = (low + high) / 2
            value = middle + float(self.dimension.offset(np.asarray(value), middle))
        return (value > high) - (value < low)

    def wrapped(self, value: float) -> float:
        if isinstance(self.dimension, Circular):
            return round(value, 9) % self.dimension.period
        return value


def _as_channel(space: Space, at: int) -> tuple[str, str] | None:
    """The name and unit of a column whose own name would read as a value: "band 1280–1290" and "at 1284"."""
    first, last = next((band for band in space.bands if band[0] <= at <= band[1]), (at, at))
    channels = [channel_of(space.names[end]) for end in (first, at, last)]
    if channels[1] is None or (first == last and any(channels[1][::2])):
        return None
    low, own, high = (f"{channel[1]:g}" for channel in channels if channel)
    unit = channels[1][2].strip("_ ()")
    if first == last:
        return f"channel {own}", ""
    return with_unit(f"band {low}–{high}", unit), with_unit(f"at {own}", unit)
