"""Putting a formula to a model: about rows, or about the concepts themselves."""

import functools
from dataclasses import dataclass, replace
from typing import Any

from conceptspace.concepts import Concept
from conceptspace.concepts.concept import N_CUBOIDS
from conceptspace.concepts.conversion import Conversion
from conceptspace.errors import InputError
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.logic import Formula, Scope, as_formula
from conceptspace.logic.formula import And, Bound, Comparison, Implies, Is, Name, Or
from conceptspace.model.model import ConceptModel
from conceptspace.space.text import fold

_PLAIN_TERMS = ("low", "medium", "high")


def resolve(model: ConceptModel, formula: Any) -> Formula:
    """Bind a formula, or its text, to the model's concepts and columns. Terms are those of its sentences."""
    formula = _with_columns(as_formula(formula), model)
    columns = {model.space.index(atom.column) for atom in formula.atoms if isinstance(atom, Is)}
    variables = []
    for at in columns:
        if (own := model.phrases.variable(at)) is not None:
            # "High" must work for a length too, which sentences call long.
            plain = dict(zip(_PLAIN_TERMS, own.sets, strict=True)) if len(own.sets) == 3 else {}
            terms = dict(zip(own.words, own.sets, strict=True))
            variables.append(LinguisticVariable(model.space.names[at], plain | terms))
    return Scope(model.space, model.concepts, variables).resolve(formula)


def _with_columns(formula: Formula, model: ConceptModel) -> Formula:
    """The formula with the columns' own names in place of those that sentences use."""
    if not isinstance(formula, Is | Comparison):
        return formula.with_parts(*(_with_columns(part, model) for part in formula.parts))
    names = model.space.names
    columns = {fold(model.words.name(name)): name for name in names} | {fold(name): name for name in names}
    exact = formula.column in names
    return formula if exact else replace(formula, column=columns.get(fold(formula.column), formula.column))


@dataclass(frozen=True)
class Answer:
    """What the algebra says about a formula, without any rows."""

    formula: Formula
    #: For an implication, the share of the premise that lies in the conclusion. Else the greatest membership.
    degree: float
    #: The concept that the formula describes. An implication describes none.
    concept: Concept | None
    conversions: tuple[Conversion, ...]


def reason(model: ConceptModel, formula: Any, n_cuboids: int = N_CUBOIDS) -> Answer:
    """Read "and" as intersection, "or" as union, and one outermost "implies" as subsethood."""
    formula = resolve(model, formula)
    sides = formula.parts if isinstance(formula, Implies) else (formula,)
    for part in (part for side in sides for part in side.walk()):
        if not (isinstance(part, And | Or) or (isinstance(part, Bound) and isinstance(part.atom, Name))):
            raise InputError(
                f"'{part}' needs a table of cases. Without one, a formula can join concepts by "
                "'and' and 'or', on either side of one 'implies'."
            )
    conversions = {
        atom: model[_name(atom)].to_cuboids(None, n_cuboids, among=model) for atom in formula.atoms
    }

    def built(part: Formula) -> Concept:
        if not part.parts:
            return conversions[part].concept
        join = Concept.intersect if isinstance(part, And) else Concept.unify
        return functools.reduce(join, map(built, part.parts))

    concept, *conclusion = map(built, sides)
    if conclusion:
        return Answer(formula, concept.subsethood(conclusion[0]), None, tuple(conversions.values()))
    return Answer(formula, concept.cuboids.mu0, concept, tuple(conversions.values()))


def _name(atom: Formula) -> str:
    assert isinstance(atom, Bound) and isinstance(atom.atom, Name)
    return atom.atom.name
