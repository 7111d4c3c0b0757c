"""Formulas as immutable trees. ``str`` gives text that parses back to an equal tree."""

import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from conceptspace._checks import choose, require
from conceptspace._record import assign
from conceptspace._typing import Floats, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import HEDGES
from conceptspace.logic.semantics import Logic
from conceptspace.logic.spelling import quote

MAX_DEPTH = 50
MAX_PARTS = 2_000

COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "=": np.equal,
    "!=": np.not_equal,
}


class Connectives:
    """Gives ``&``, ``|``, ``~`` and ``>>`` (implies) to anything with ``membership(X)``."""

    __slots__ = ()

    def __and__(self, other: Any) -> "Formula":
        return And((as_formula(self), as_formula(other)))

    def __or__(self, other: Any) -> "Formula":
        return Or((as_formula(self), as_formula(other)))

    def __rshift__(self, other: Any) -> "Formula":
        return Implies(as_formula(self), as_formula(other))

    def __invert__(self) -> "Formula":
        return Not(as_formula(self))

    def hedge(self, name: str) -> "Formula":
        """The same under a hedge such as ``"very"``."""
        return Hedged(name, as_formula(self))


class Formula(Connectives):
    """A statement that holds of each row to a degree, or of a whole table if it is quantified."""

    #: How tightly it binds in print.
    rank: ClassVar[int] = 4

    def __post_init__(self) -> None:
        require(self.depth <= MAX_DEPTH, f"A formula can be nested at most {MAX_DEPTH} deep.")
        require(self.size <= MAX_PARTS, f"A formula can have at most {MAX_PARTS:,} parts.")

    def __repr__(self) -> str:
        return f"<Formula {self}>"

    def __bool__(self) -> bool:
        raise InputError("A formula is not simply true or false. Use &, | and ~ for and, or and not.")

    @property
    def parts(self) -> tuple["Formula", ...]:
        return ()

    def with_parts(self, *parts: "Formula") -> "Formula":
        """The same connective on other parts."""
        return self

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @property
    def is_closed(self) -> bool:
        """Whether it speaks of the whole table, so that every row has the same degree."""
        return isinstance(self, Quantified) or (bool(self.parts) and all(p.is_closed for p in self.parts))

    def walk(self) -> Iterator["Formula"]:
        """Itself and everything in it, from left to right."""
        yield self
        for part in self.parts:
            yield from part.walk()

    @cached_property
    def atoms(self) -> tuple["Formula", ...]:
        """The distinct names and conditions in it."""
        return tuple(dict.fromkeys(part for part in self.walk() if not part.parts))

    def membership(self, X: Table, logic: Logic | None = None) -> Floats:
        """The degree of each row: (rows,). It is NaN where it hangs on a blank cell."""
        from conceptspace.logic.evaluation import atom_degrees, evaluate

        degrees = atom_degrees(self, X)
        value, _ = evaluate(self, degrees, logic or Logic())
        return np.broadcast_to(value, degrees[self.atoms[0]].shape).copy()

    def truth(self, X: Table, logic: Logic | None = None) -> float:
        """The degree over the whole table. "For all" is understood where no quantifier is written."""
        from conceptspace.logic.evaluation import atom_degrees, evaluate

        return float(evaluate(self, atom_degrees(self, X), logic or Logic(), close=True)[0])

    def _within(self, rank: int) -> str:
        return str(self) if self.rank >= rank else f"({self})"


@dataclass(frozen=True, repr=False)
class Name(Formula):
    """A concept, or a column of yes and no."""

    name: str

    def __str__(self) -> str:
        return quote(self.name)


@dataclass(frozen=True, repr=False)
class Is(Formula):
    """``column is term``: a category, or a word of a linguistic variable."""

    column: str
    term: str

    def __str__(self) -> str:
        return f"{quote(self.column)} is {quote(self.term)}"


@dataclass(frozen=True, repr=False)
class Comparison(Formula):
    """A crisp test of a column. The column's kind decides how ``value`` is read."""

    column: str
    operator: str
    value: str

    def __post_init__(self) -> None:
        choose(COMPARISONS, self.operator, "comparison")

    def __str__(self) -> str:
        return f"{quote(self.column)} {self.operator} {quote(self.value)}"


@dataclass(frozen=True, repr=False)
class Bound(Formula):
    """An atom together with the function that gives its degrees (rows,) for a table."""

    atom: Formula
    degrees: Callable[[Table], Floats]

    def __str__(self) -> str:
        return str(self.atom)


@dataclass(frozen=True, repr=False)
class Hedged(Formula):
    word: str
    operand: Formula

    def __post_init__(self) -> None:
        choose(HEDGES, self.word, "hedge")
        super().__post_init__()

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.operand,)

    def with_parts(self, *parts: Formula) -> Formula:
        return Hedged(self.word, *parts)

    def __str__(self) -> str:
        return _modified_text(self)


@dataclass(frozen=True, repr=False)
class Not(Formula):
    word: ClassVar[str] = "not"
    operand: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.operand,)

    def with_parts(self, *parts: Formula) -> Formula:
        return Not(*parts)

    def __str__(self) -> str:
        return _modified_text(self)


@dataclass(frozen=True, repr=False)
class Junction(Formula):
    """Two or more operands. Norms are associative, so a chain is kept flat and counts as one level."""

    word: ClassVar[str]
    operands: tuple[Formula, ...]

    def __post_init__(self) -> None:
        chains = (part.parts if type(part) is type(self) else (part,) for part in self.operands)
        assign(self, operands=tuple(part for chain in chains for part in chain))
        require(len(self.operands) >= 2, f'"{self.word}" needs two operands or more.')
        super().__post_init__()

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.operands

    def with_parts(self, *parts: Formula) -> Formula:
        return type(self)(parts)

    def __str__(self) -> str:
        return f" {self.word} ".join(part._within(self.rank + 1) for part in self.operands)


class And(Junction):
    word, rank = "and", 3


class Or(Junction):
    word, rank = "or", 2


@dataclass(frozen=True, repr=False)
class Implies(Formula):
    rank = 1
    premise: Formula
    conclusion: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.premise, self.conclusion

    def with_parts(self, *parts: Formula) -> Formula:
        return Implies(*parts)

    def __str__(self) -> str:
        return f"{self.premise._within(2)} implies {self.conclusion._within(1)}"


@dataclass(frozen=True, repr=False)
class Quantified(Formula):
    """A statement about all the rows of a table, or about some row."""

    rank = 0
    quantifier: Literal["for all", "exists"]
    body: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.body,)

    def with_parts(self, *parts: Formula) -> Formula:
        return Quantified(self.quantifier, *parts)

    def __str__(self) -> str:
        return f"{self.quantifier}: {self.body}"


def for_all(body: Any) -> Formula:
    return Quantified("for all", as_formula(body))


def exists(body: Any) -> Formula:
    return Quantified("exists", as_formula(body))


def as_formula(thing: Any) -> Formula:
    """A formula from a formula, from text, or from anything with ``membership(X)``."""
    if isinstance(thing, Formula):
        return thing
    if isinstance(thing, str):
        from conceptspace.logic.parsing import parse

        return parse(thing)
    if not callable(getattr(thing, "membership", None)):
        raise InputError(f"A formula, its text or a concept is needed here, not {reprlib.repr(thing)}.")
    return Bound(Name(str(getattr(thing, "name", type(thing).__name__))), thing.membership)


def modifiers_of(formula: Formula) -> tuple[list[str], Formula]:
    """The hedges and nots in front of a formula, outermost first, and what they apply to."""
    words = []
    while isinstance(formula, Not | Hedged):
        words.append(formula.word)
        formula = formula.operand
    return words, formula


def _modified_text(formula: Formula) -> str:
    words, core = modifiers_of(formula)
    atom = core.atom if isinstance(core, Bound) else core
    if isinstance(atom, Is):
        return " ".join([quote(atom.column), "is", *words, quote(atom.term)])
    return " ".join([*words, f"({atom})" if isinstance(atom, Comparison) else atom._within(4)])
