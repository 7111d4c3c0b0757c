"""Fuzzy sets of several named variables: cylindrical extension and projection."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from conceptspace._checks import choose, common_shape, finite, floats
from conceptspace._record import assign
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy._curves import between, climb
from conceptspace.fuzzy._operators import Operators
from conceptspace.fuzzy.discrete import DiscreteSet
from conceptspace.fuzzy.hedges import Modifier
from conceptspace.fuzzy.norms import Norm
from conceptspace.fuzzy.sets import FuzzySet

Values: TypeAlias = Mapping[str, np.ndarray]
Membership: TypeAlias = Callable[[Values], Floats]
#: A discrete variable's elements, or a continuous one's landmarks.
Universe: TypeAlias = tuple[Any, ...] | Floats

_BLOCK = 2**18


@dataclass(frozen=True, init=False, repr=False, eq=False)
class FuzzyRelation(Operators["FuzzyRelation"]):
    """A fuzzy set of several variables, from a vectorised ``function`` that takes them by name.

    ``ranges`` gives each continuous variable's ``(low, high)``, outside which the degree is 0, and
    ``elements`` each discrete variable's universe.
    """

    _membership: Membership
    _universes: dict[str, Universe]

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        elements: Mapping[str, Iterable[Any]] | None = None,
    ) -> None:
        limits = {name: finite(ends, f"The range of {name}") for name, ends in (ranges or {}).items()}
        if any(ends.shape != (2,) or ends[0] >= ends[1] for ends in limits.values()):
            raise InputError("Each range must be (low, high) with low < high.")
        universes: dict[str, Universe] = {
            name: np.linspace(low, high, 65) for name, (low, high) in limits.items()
        }
        universes |= {name: tuple(listed) for name, listed in (elements or {}).items()}
        if not universes or len(universes) < len(limits) + len(elements or {}):
            raise InputError("Name each variable once, in ranges or in elements.")

        def membership(values: Values) -> Floats:
            inside = {name: np.clip(values[name], *ends) for name, ends in limits.items()}
            degrees = floats(
                function(**{name: inside.get(name, values[name]) for name in universes}), "Degrees"
            )
            if ((degrees < 0) | (degrees > 1)).any():
                raise InputError("The relation's function must give degrees between 0 and 1.")
            for name, (low, high) in limits.items():
                degrees = np.where((values[name] < low) | (values[name] > high), 0.0, degrees)
            return degrees

        assign(self, _membership=membership, _universes=universes)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._universes)

    def __call__(self, /, **values: Any) -> Floats:
        """Degrees at the broadcast ``values``. The set is a cylinder along any variable that it lacks."""
        if missing := [name for name in self.variables if name not in values]:
            raise InputError(f"Give a value for {', '.join(missing)}.")
        arrays = {
            name: floats(value, name)
            if isinstance(self._universes.get(name), np.ndarray)
            else np.asarray(value, dtype=object)
            for name, value in values.items()
        }
        shape = common_shape(*(array.shape for array in arrays.values()))
        return np.broadcast_to(self._membership(arrays), shape).copy()[()]

    def _combine(self, other: Any, norm: Norm) -> "FuzzyRelation":
        if not isinstance(other, FuzzyRelation):
            raise InputError(
                "A relation combines with relations. Use extend(set, name) to make one of a set."
            )
        universes = self._universes | other._universes
        for name in self._universes.keys() & other._universes.keys():
            mine, theirs = self._universes[name], other._universes[name]
            if type(mine) is not type(theirs):
                raise InputError(f"{name} is discrete in one relation and continuous in the other.")
            discrete = isinstance(mine, tuple)
            universes[name] = tuple(dict.fromkeys([*mine, *theirs])) if discrete else np.union1d(mine, theirs)
        return _relation(lambda values: norm(self._membership(values), other._membership(values)), universes)

    def _modify(self, modifier: Modifier) -> "FuzzyRelation":
        return _relation(lambda values: modifier(self._membership(values)), self._universes)

    def project(self, *names: str) -> "FuzzySet | DiscreteSet | FuzzyRelation":
        """Keep ``names``, taking the highest degree over the other variables. One name gives a set."""
        kept = {name: choose(self._universes, name, "variable") for name in names}
        if not kept:
            raise InputError("Name the variables to keep.")
        membership = self._membership
        for name, universe in self._universes.items():
            if name not in kept:
                membership = _highest_over(membership, name, universe)
        relation = _relation(membership, kept)
        if len(kept) > 1:
            return relation
        universe = kept[names[0]]
        if isinstance(universe, tuple):
            degrees = relation(**{names[0]: np.fromiter(universe, object)})
            return DiscreteSet(dict(zip(universe, degrees, strict=True)))
        return _Projection(relation)

    def __repr__(self) -> str:
        return f"<FuzzyRelation of {', '.join(self.variables)}>"


def _relation(membership: Membership, universes: dict[str, Universe]) -> FuzzyRelation:
    relation = object.__new__(FuzzyRelation)
    assign(relation, _membership=membership, _universes=universes)
    return relation


def extend(fuzzy_set: FuzzySet | DiscreteSet, name: str) -> FuzzyRelation:
    """The cylindrical extension of a set of the variable ``name``: μ(x, y, ...) = μ(x)."""
    if not isinstance(fuzzy_set, FuzzySet | DiscreteSet):
        raise InputError(f"Only a fuzzy set can be extended, not {type(fuzzy_set).__name__}.")
    universe = fuzzy_set.elements if isinstance(fuzzy_set, DiscreteSet) else fuzzy_set._landmarks()
    return _relation(lambda values: fuzzy_set(values[name]), {name: universe})


def _highest_over(membership: Membership, name: str, universe: Universe) -> Membership:
    candidates: np.ndarray
    if isinstance(universe, tuple):
        candidates = np.fromiter(universe, object)
    else:
        inner = between(universe[:-1], universe[1:], np.linspace(0, 1, 5)[1:-1]).ravel()
        # The outermost two stand for the limits of an open set.
        candidates = np.unique(np.concatenate([universe, inner, [-1e150, 1e150]]))

    def of_block(columns: Values, n_rows: int) -> Floats:
        def curve(samples: np.ndarray) -> Floats:
            return np.broadcast_to(membership({**columns, name: samples}), samples.shape)

        samples = np.broadcast_to(candidates, (n_rows, len(candidates)))
        return (
            curve(samples).max(axis=1, initial=0.0)
            if isinstance(universe, tuple)
            else climb(curve, samples)[1]
        )

    def highest(values: Values) -> Floats:
        arrays = np.broadcast_arrays(*values.values())
        columns = {key: array.reshape(-1, 1) for key, array in zip(values, arrays, strict=True)}
        degrees, step = np.empty(arrays[0].size), _BLOCK // (len(candidates) + 1) + 1
        for start in range(0, len(degrees), step):
            rows = slice(start, start + step)
            degrees[rows] = of_block(
                {key: column[rows] for key, column in columns.items()}, len(degrees[rows])
            )
        return degrees.reshape(arrays[0].shape)

    return highest


@dataclass(frozen=True)
class _Projection(FuzzySet):
    """A relation of one continuous variable, as a set."""

    relation: FuzzyRelation

    def _degrees(self, x: Floats) -> Floats:
        return self.relation(**{self.relation.variables[0]: x})

    def _landmarks(self) -> Floats:
        return np.asarray(self.relation._universes[self.relation.variables[0]])
