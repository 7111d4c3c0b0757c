"""A concept's usual values on each dimension, and how far outside them a case lies."""

from functools import cached_property

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.space import Category, Circular, Points, Space

#: The oddity of a category that learning never saw. It is above any limit.
NEVER_SEEN = 1e3


class Usual(Record, frozen=True):
    """Arrays over the dimensions, in the user's units, with NaN where no example was measured.

    On a circular dimension ``low`` and ``high`` lie either side of ``middle``, so they may leave the period.
    """

    #: The range that holds the central 90% of the examples.
    low: np.ndarray
    high: np.ndarray
    #: The median, or the commonest category.
    middle: np.ndarray
    #: The lengths in which oddity is counted below ``low`` and above ``high``: (2, dimensions).
    spread: np.ndarray
    #: How many examples were measured.
    measured: np.ndarray
    #: By category dimension, the share of the examples in each category.
    frequencies: dict[int, np.ndarray]

    def check(self, space: Space) -> None:
        require_array(self.measured, (len(space),), "counts of measured examples")
        for values in (self.low, self.middle, self.high):
            require_array(values, (len(space),), "usual values", finite=False)
        ordered = (
            (self.low > -1e200) & (self.low <= self.middle) & (self.middle <= self.high) & (self.high < 1e200)
        )
        unmeasured = np.isnan(self.low) & np.isnan(self.middle) & np.isnan(self.high)
        require(np.where(self.measured > 0, ordered, unmeasured).all(), "The usual ranges are not in order.")
        require_array(self.spread, (2, len(space)), "usual spreads")
        require((self.spread > 0).all() and (self.measured >= 0).all(), "The usual spreads must be positive.")
        categories = {at: d for at, d in enumerate(space.dimensions) if isinstance(d, Category)}
        require(
            categories.keys() == self.frequencies.keys(), "The category frequencies do not fit the space."
        )
        for at, dimension in categories.items():
            require_array(self.frequencies[at], (len(dimension.categories),), "category frequencies")
            require((self.frequencies[at] >= 0).all(), "A category's frequency is negative.")
            unknown = self.low[at] < 0 or self.high[at] >= len(dimension.categories)
            require(not unknown, "A usual category does not exist.")

    @cached_property
    def _category_oddities(self) -> dict[int, Floats]:
        """On the scale of a normal variable that lies as rarely beyond its 90% range."""
        oddities = {}
        for at, shares in self.frequencies.items():
            ordered = np.sort(shares)
            as_rare = np.cumsum(ordered)[np.searchsorted(ordered, shares, "right") - 1]
            chance = (as_rare * self.measured[at] + 0.5) / (self.measured[at] + 1)
            oddity = np.sqrt(np.log(np.minimum(chance, 0.1)) / np.log(0.1)) - 1
            oddities[at] = np.append(1.3 * oddity * (shares < 0.05), [0.0, NEVER_SEEN])
        return oddities

    def oddities(self, points: Points) -> Floats:
        """How many spreads each value lies outside the usual range: (rows, dimensions). A blank gives 0."""
        values = np.array(points.timeless().values, dtype=float)
        for at, dimension in enumerate(points.space.dimensions):
            if isinstance(dimension, Circular):
                values[:, at] = self.middle[at] + dimension.offset(values[:, at], self.middle[at])
        with np.errstate(over="ignore"):
            outside = np.maximum((self.low - values) / self.spread[0], (values - self.high) / self.spread[1])
        oddities = np.fmax(outside, 0.0)
        for at, table in self._category_oddities.items():
            codes = np.where(np.isnan(values[:, at]), -2, np.maximum(values[:, at], -1))
            oddities[:, at] = table[codes.astype(int)]
        return oddities
