"""One dimension's part in a verdict, in the user's own values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from conceptspace._typing import Floats
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.language.phrases import Phrases
from conceptspace.language.reasons import Picks
from conceptspace.space import Circular, Points, Space
from conceptspace.space.dimensions import cell_at


class Evidence(msgspec.Struct, frozen=True):
    """One dimension's part in a verdict."""

    #: The column's name.
    dimension: str
    #: The case's cell, in the user's units. None if it is blank, and text such as "<0.02" for a bound.
    value: Any
    #: For a reason, its part of the margin between two scores. For an oddity, above 1 is clearly outside.
    strength: float
    #: The nearest concept's usual range, or its commonest category twice. None where it is not known.
    low: Any
    high: Any


@dataclass(frozen=True)
class Reader:
    """Turns a block's picks back into cells. It keeps neither the block's values nor the model's regions."""

    space: Space
    ranges: Floats
    unseen: Mapping[int, tuple[str, ...]]
    fuzzy: Mapping[int, FuzzyNumber]

    @classmethod
    def of(cls, phrases: Phrases, points: Points) -> "Reader":
        return cls(points.space, phrases.ranges, points.unseen, points.fuzzy)

    def evidence(self, picks: Picks, row: int, k: int) -> tuple[Evidence, ...]:
        """The picks of a row, each beside the usual range of concept ``k``."""
        pieces = []
        places = (part[row].tolist() for part in (picks.at, picks.value, picks.side, picks.strength))
        for at, value, side, strength in zip(*places, strict=True):
            if at >= 0:
                values = np.broadcast_to(value, (row + 1, at + 1))
                censored = {at: np.broadcast_to(side, row + 1)}
                cell = Points(self.space, values, self.unseen, self.fuzzy, censored).cell(row, at)
                low, high = (self._end(at, end) for end in self.ranges[k, :, at].tolist())
                pieces.append(Evidence(self.space.names[at], cell, strength, low, high))
        return tuple(pieces)

    def _end(self, at: int, end: float) -> Any:
        dimension = self.space.dimensions[at]
        if not math.isfinite(end):
            return None
        return (
            round(end, 9) % dimension.period if isinstance(dimension, Circular) else cell_at(dimension, end)
        )
