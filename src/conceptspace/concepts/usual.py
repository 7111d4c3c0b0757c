"""A concept's usual values on each dimension, and how far outside them a case lies."""

from functools import cached_property

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._record import Record
from conceptspace._typing import Floats
from conceptspace.space import Category, Circular, Linear, Points, Space

#: The oddity of a category that learning never saw. It is above any limit.
NEVER_SEEN = 1e3
#: The central 90% of fewer examples than this is all of them.
FEW_EXAMPLES = 20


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
    #: By dimension with two ``levels``, the share of the examples that have the higher.
    upper_shares: dict[int, float] = {}  # noqa: RUF012
    #: By dimension, the sides on which ``low``, ``middle`` and ``high`` are only bounds, with 0 for exact.
    censored: dict[int, tuple[int, int, int]] = {}  # noqa: RUF012
    #: How many examples there were, if so few that each range spans them all.
    n_spanned: int = 0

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
        two_valued = {at for at, d in enumerate(space.dimensions) if isinstance(d, Linear) and d.levels}
        shares_fit = all(at in two_valued and 0 <= share <= 1 for at, share in self.upper_shares.items())
        require(
            shares_fit and all(0 <= at < len(space) for at in self.censored), "A dimension does not exist."
        )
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
        values, space = np.array(points.values, dtype=float), points.space
        if space.latest is not None:
            values[values > space.latest] = np.nan
        for at, dimension in enumerate(space.dimensions):
            if isinstance(dimension, Circular):
                values[:, at] = self.middle[at] + dimension.offset(values[:, at], self.middle[at])
            elif isinstance(dimension, Linear) and dimension.earliest is not None:
                # Only a date before all the collecting began is odd, since it may be a slip.
                values[values[:, at] >= dimension.earliest, at] = np.nan
        with np.errstate(over="ignore"):
            below, above = (self.low - values) / self.spread[0], (values - self.high) / self.spread[1]
        # Where a value or a range is open on one side, nothing is known to be odd there.
        for at, sides in points.censored.items():
            below[sides > 0, at] = above[sides < 0, at] = 0
        for at, (low, _, high) in self.censored.items():
            if low < 0:
                below[:, at] = 0
            if high > 0:
                above[:, at] = 0
        oddities = np.fmax(np.maximum(below, above), 0.0)
        for at, table in self._category_oddities.items():
            codes = np.where(np.isnan(values[:, at]), -2, np.maximum(values[:, at], -1))
            oddities[:, at] = table[codes.astype(int)]
        return oddities
