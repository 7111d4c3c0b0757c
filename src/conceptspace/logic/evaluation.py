"""The degree of a formula from those of its atoms, and its gradient by them."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import Hedge
from conceptspace.logic.formula import And, Bound, Formula, Hedged, Implies, Junction, Not, Quantified
from conceptspace.logic.semantics import TINY, Logic, join

#: Turns the derivative by a formula's value into the derivative by each atom's degrees.
Gradient: TypeAlias = Callable[[Any], dict[Formula, Floats]]
_Backward: TypeAlias = Callable[[Any, dict[Formula, Floats]], None]


def atom_degrees(formula: Formula, X: Table) -> dict[Formula, Floats]:
    """The degrees (rows,) of each atom. All must be bound."""
    degrees: dict[Formula, Floats] = {}
    for atom in formula.atoms:
        if not isinstance(atom, Bound):
            raise InputError(f"It is not known what {atom} refers to. Resolve the formula in a Scope first.")
        degrees[atom] = np.asarray(atom.degrees(X), dtype=float)
        require(degrees[atom].ndim == 1, f"{atom} must give one degree for each row.")
    return degrees


def evaluate(
    formula: Formula, degrees: Mapping[Formula, Floats], logic: Logic, close: bool = False
) -> tuple[Floats, Gradient]:
    """The value, (rows,) or a scalar for a closed formula, and the way back to its atoms.

    ``close`` puts "for all" around a formula that is not closed.
    """
    value, backward = _forward(formula, degrees, logic)
    if close and not formula.is_closed:
        value, backward = _quantify("for all", value, backward, logic)

    def gradient(upstream: Any) -> dict[Formula, Floats]:
        totals: dict[Formula, Floats] = {atom: np.zeros(len(degrees[atom])) for atom in formula.atoms}
        backward(upstream, totals)
        return totals

    return value, gradient


def _forward(formula: Formula, degrees: Mapping[Formula, Floats], logic: Logic) -> tuple[Any, _Backward]:
    if not formula.parts:

        def collect(upstream: Any, totals: dict[Formula, Floats]) -> None:
            totals[formula] += upstream

        return degrees[formula], collect
    values, backwards = zip(*(_forward(part, degrees, logic) for part in formula.parts), strict=True)
    if isinstance(formula, Quantified):
        return _quantify(formula.quantifier, values[0], backwards[0], logic)
    value, partials = _connect(formula, values, logic)

    def backward(upstream: Any, totals: dict[Formula, Floats]) -> None:
        for operand, slope, onward in zip(values, partials(), backwards, strict=True):
            share = np.where(np.isnan(slope), 0.0, slope) * upstream
            onward(share if np.ndim(operand) else np.sum(share), totals)

    return value, backward


def _quantify(quantifier: str, degrees: Any, onward: _Backward, logic: Logic) -> tuple[Any, _Backward]:
    if not np.ndim(degrees):
        return degrees, onward
    value, slopes = logic.quantify(quantifier, degrees)
    return np.float64(value), lambda upstream, totals: onward(upstream * slopes, totals)


def _connect(formula: Formula, values: tuple[Any, ...], logic: Logic) -> tuple[Any, Callable[[], Any]]:
    """A connective's value, and a function that gives its derivative by each operand."""
    if isinstance(formula, Not):
        return 1 - values[0], lambda: [-1.0]
    if isinstance(formula, Hedged):
        hedge = Hedge(formula.word)
        return hedge(values[0]), lambda: [hedge.derivative(np.maximum(values[0], TINY))]
    if isinstance(formula, Implies):
        return logic.imply(*values), lambda: logic.imply_partials(*values)
    assert isinstance(formula, Junction)
    norm = logic.conjunction if isinstance(formula, And) else logic.disjunction
    running = list(accumulate(values, lambda a, b: join(norm, a, b)))

    def partials() -> list[Any]:
        slopes: list[Any] = []
        carried: Any = 1.0
        for before, operand in zip(running[-2::-1], values[:0:-1], strict=True):
            by_before, by_operand = norm.partials(before, operand)
            slopes.append(carried * by_operand)
            carried = carried * by_before
        return [carried, *slopes[::-1]]

    return running[-1], partials
