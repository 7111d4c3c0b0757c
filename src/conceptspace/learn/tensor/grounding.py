"""Tying the names in rules to the concepts that are being learnt, and to the columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.errors import InputError
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.language.phrases import Phrases
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.tensor.satisfiability import RuleClauses
from conceptspace.learn.tensor.shape import Shape
from conceptspace.learn.training import Training
from conceptspace.learn.usual import learn_usual
from conceptspace.logic import Formula, Logic, Rule, Scope
from conceptspace.logic.formula import Bound, Is, Name
from conceptspace.space import Points
from conceptspace.space.text import fold


def ground(
    rules: Sequence[Rule],
    scope: Scope,
    logic: Logic,
    training: Training,
    X: Table,
    points: Points,
    rows: Ints,
) -> RuleClauses:
    """The rules as clauses over some ``rows`` of ``X``, whose ``points`` are in the training space."""
    resolved, fixed = [], dict[Formula, Floats]()
    for rule in rules:
        try:
            resolved.append(replace(rule, formula=scope.resolve(rule.formula)))
        except InputError as error:
            raise InputError(f"In the rule '{rule}': {error}") from None
        for atom in resolved[-1].formula.atoms:
            if isinstance(atom, Bound) and atom not in fixed:
                # A concept that came bound has a space of its own, so it reads the table itself.
                fixed[atom] = atom.degrees(X if atom in rule.formula.atoms else points)[rows]
    named = {atom for rule in resolved for atom in rule.formula.atoms}
    concepts: dict[Formula, int] = {
        atom: k for k, name in enumerate(training.names) if (atom := Name(str(name))) in named
    }
    return RuleClauses(resolved, logic, fixed, concepts)


def variables_for(
    rules: Sequence[Rule], training: Training, shape: Shape, words: Any
) -> list[LinguisticVariable]:
    """The words of the columns that rules grade. They are those that the model's sentences will use."""
    graded = {fold(atom.column) for rule in rules for atom in rule.formula.atoms if isinstance(atom, Is)}
    if not graded:
        return []
    regions = shape.regions({name: start for name, (start, _) in shape.parameters.items()})
    parts = zip(training.names, regions, learn_usual(training), np.bincount(training.labels), strict=True)
    untrained = [
        Concept(name, own, usual=usual, n_examples=int(count), space=training.space)
        for name, own, usual, count in parts
    ]
    phrases = Phrases(untrained, Vocabulary.of(words, training.space))
    return [
        LinguisticVariable(column, variable.terms)
        for at, column in enumerate(training.space.names)
        if fold(column) in graded and (variable := phrases.variable(at)) is not None
    ]
