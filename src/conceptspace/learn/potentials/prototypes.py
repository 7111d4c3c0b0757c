"""Prototypes that are given as sets, laid out as labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy import FuzzyNumber, Pairs, Type2Set
from conceptspace.space.dimensions import MAX_FUZZY_LEVELS


@dataclass(frozen=True)
class Prototypes:
    """The points of every base, with the label and mass of each."""

    pairs: Pairs
    labels: list[Any]
    masses: Floats
    #: By label, the size of a point's cell on each axis.
    cells: dict[Any, Floats]
    #: Whether all were plain positions.
    crisp: bool

    @classmethod
    def of(cls, given: Mapping[Any, Any]) -> "Prototypes":
        if not isinstance(given, Mapping) or not given:
            raise InputError("Prototypes come as a dictionary from each concept's name to its Type2Set.")
        sets = {name: _as_set(name, prototype) for name, prototype in given.items()}
        if len({prototype.positions.shape[1] for prototype in sets.values()}) > 1:
            raise InputError("The prototypes' positions must all have the same number of axes.")
        levels = np.unique(np.concatenate([prototype.values.levels for prototype in sets.values()]))
        if len(levels) > MAX_FUZZY_LEVELS:
            levels = np.linspace(0, 1, MAX_FUZZY_LEVELS)
        labels, parts = [], []
        for name, prototype in sets.items():
            if not (rows := prototype.values.support()[1] > 0).any():
                raise InputError(f"The prototype {name!r} is empty: all its degrees are 0.")
            labels += [name] * int(rows.sum())
            parts.append(
                (prototype.positions[rows], prototype.masses[rows], *prototype.values[rows].cut(levels))
            )
        positions, masses, lower, upper = map(np.concatenate, zip(*parts, strict=True))
        return cls(
            Pairs(positions, FuzzyNumber(lower, upper, levels)),
            labels,
            masses,
            {name: prototype.cell for name, prototype in sets.items()},
            not any(isinstance(prototype, Type2Set) for prototype in given.values()),
        )


def _as_set(name: Any, prototype: Any) -> Type2Set:
    if isinstance(prototype, Type2Set):
        return prototype
    try:
        return Type2Set(prototype, np.ones(len(prototype)))
    except (InputError, TypeError) as error:
        raise InputError(
            f"The prototype {name!r} must be a Type2Set or a list of positions. {error}"
        ) from None
