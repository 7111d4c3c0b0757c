"""What the names in a formula refer to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.logic.formula import (
    COMPARISONS,
    Bound,
    Comparison,
    Formula,
    Is,
    Name,
    as_formula,
    modifiers_of,
)
from conceptspace.space import Category, Linear, Points, Space
from conceptspace.space.columns import Column, Columns
from conceptspace.space.text import find_name, fold


@dataclass(frozen=True)
class _OfColumn:
    """Degrees that depend on one dimension's value. A blank gives NaN."""

    space: Space
    at: int
    test: Callable[..., Any]
    arguments: tuple[float, ...] = ()

    def __call__(self, X: Table) -> Floats:
        values = self.space.encode(X).values[:, self.at]
        return np.where(np.isnan(values), np.nan, self.test(values, *self.arguments))


class Scope:
    """The concepts, columns and words that formulas can name. Case and spacing need not match.

    A concept is anything with ``name`` and ``membership(X)``. A bare label stands for a concept that is
    still to be learnt, and stays a ``Name``. ``variables`` give words to the columns that they are named
    after. Other numeric columns are low, medium or high by the thirds of ``sample``.
    """

    def __init__(
        self,
        space: Space,
        concepts: Iterable[Any] = (),
        variables: Iterable[LinguisticVariable] = (),
        sample: Table | None = None,
    ) -> None:
        self._space, self._sample = space, sample
        self._concepts = {str(c.name if hasattr(c, "membership") else c): c for c in concepts}
        self._variables = {space.index(variable.name): variable for variable in variables}

    def resolve(self, formula: Any) -> Formula:
        """The formula, or its text, with each name spelt as it is known and bound to its degrees."""
        formula = as_formula(formula)
        if isinstance(formula, Name):
            return self._name(formula.name)
        if isinstance(formula, Is):
            return self._is(self._space.index(formula.column), formula.term)
        if isinstance(formula, Comparison):
            return self._comparison(self._space.index(formula.column), formula.operator, formula.value)
        if (literal := self._literal(formula)) is not None:
            return self.resolve(literal)
        return formula.with_parts(*map(self.resolve, formula.parts))

    def _literal(self, formula: Formula) -> Formula | None:
        """A name such as "very good" wins over the hedge that it starts with."""
        words, atom = modifiers_of(formula)
        if words and isinstance(atom, Name):
            phrase = " ".join([*words, atom.name])
            return Name(phrase) if _among(phrase, self._concepts) else None
        if words and isinstance(atom, Is):
            phrase, at = " ".join([*words, atom.term]), self._space.index(atom.column)
            dimension = self._space.dimensions[at]
            terms = dimension.categories if isinstance(dimension, Category) else self._variable(at).words
            return replace(atom, term=phrase) if _among(phrase, terms) else None
        return None

    def _name(self, name: str) -> Formula:
        if not _among(name, self._concepts) and _among(name, self._space.names):
            at = self._space.index(name)
            dimension = self._space.dimensions[at]
            if not (isinstance(dimension, Category) and dimension.boolean):
                column = Name(dimension.name)
                raise InputError(f"{column} is a column. Write '{column} is …', or compare it with a value.")
            return self._is(at, "yes")
        known = find_name(name, self._concepts, "concept")
        concept = self._concepts[known]
        return Bound(Name(known), concept.membership) if hasattr(concept, "membership") else Name(known)

    def _is(self, at: int, term: str) -> Formula:
        dimension = self._space.dimensions[at]
        if isinstance(dimension, Category):
            code = _code(dimension, term)
            atom = Is(dimension.name, dimension.categories[code])
            return Bound(atom, _OfColumn(self._space, at, np.equal, (code,)))
        variable = self._variable(at)
        word = find_name(term, variable.words, f"word for {dimension.name!r} called")
        return Bound(Is(dimension.name, word), _OfColumn(self._space, at, variable[word]))

    def _comparison(self, at: int, operator: str, text: str) -> Formula:
        dimension = self._space.dimensions[at]
        if isinstance(dimension, Category):
            require(operator in ("=", "!="), f"{dimension.name!r} holds categories, which have no order.")
            value: float = _code(dimension, text)
        else:
            kind = "date" if isinstance(dimension, Linear) and dimension.form == "date" else "number"
            cell = Columns([[text]])[0]
            value = cell.as_numbers(dates=kind == "date")[0] if cell.kind == kind else np.nan
            require(np.isfinite(value), f"{dimension.name!r} must be compared with a {kind}, not {text!r}.")
        test = _OfColumn(self._space, at, COMPARISONS[operator], (value,))
        return Bound(Comparison(dimension.name, operator, text), test)

    def _variable(self, at: int) -> LinguisticVariable:
        name = self._space.names[at]
        if at in self._variables:
            return self._variables[at]
        require(
            self._sample is not None,
            f"{name!r} has no words. Compare it with a number, or give it terms of your own.",
        )
        return LinguisticVariable.from_quantiles(name, self._points.values[:, at])

    @cached_property
    def _points(self) -> Points:
        return self._space.encode(self._sample)


def _among(name: str, names: Iterable[str]) -> bool:
    return fold(name) in map(fold, names)


def _code(dimension: Category, text: str) -> int:
    """Read as a cell of the column is, so that "true" means "yes"."""
    (code,), _ = dimension.read(Column(dimension.name, "category", codes=np.zeros(1, int), distinct=[text]))
    if code >= 0:
        return int(code)
    known = dimension.categories
    return known.index(find_name(text, known, f"category of {dimension.name!r} called"))
