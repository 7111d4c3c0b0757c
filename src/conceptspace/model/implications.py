"""The implications between concepts and column terms that hold best over a table."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from conceptspace._typing import Floats, Table
from conceptspace.concepts import Label
from conceptspace.logic import Formula
from conceptspace.logic.formula import Implies, Is, Name
from conceptspace.model.asking import resolve
from conceptspace.model.model import ConceptModel
from conceptspace.space import Category, Points

#: A premise must be true of about this many rows.
_LEAST_SUPPORT = 3
#: The terms of this many dimensions are tried, and this many categories of each.
_MOST_DIMENSIONS, _MOST_CATEGORIES = 100, 10


class Implication(NamedTuple):
    formula: Formula
    #: Σ min(premise, conclusion) / Σ premise, over the rows where both are known.
    confidence: float
    #: The conclusion's mean degree over the same rows, whatever the premise.
    baseline: float
    #: Σ premise: about how many rows it speaks of.
    support: float


def best_implications(
    model: ConceptModel, X: Table, count: int = 10, names: Iterable[Label] | None = None
) -> list[Implication]:
    """Those with a concept on one side or both, by how far the confidence exceeds the baseline.

    The excess is taken as a share of what is possible, and shrunk where few rows bear it out.
    """
    concepts = model.concepts if names is None else dict.fromkeys(model[name] for name in names)
    atoms = [resolve(model, Name(str(concept.name))) for concept in concepts]
    n_concepts = len(atoms)
    atoms += [resolve(model, term) for term in _terms(model)]
    sums = sum(model.by_block(lambda points: _sums(atoms, n_concepts, points), X), np.zeros(()))
    both, own, other, rows = sums
    found = []
    for premises, conclusions, forwards in ((own, other, True), (other, own, False)):
        confidence, baseline = both / np.maximum(premises, 1e-300), conclusions / np.maximum(rows, 1)
        merit = (
            (confidence - baseline) / np.maximum(1 - baseline, 0.05) * premises / (premises + _LEAST_SUPPORT)
        )
        merit[(premises < _LEAST_SUPPORT) | np.eye(*merit.shape, dtype=np.bool_)] = 0
        if not forwards:
            merit[:, :n_concepts] = 0
        for k, j in zip(*np.unravel_index(np.argsort(-merit, axis=None)[:count], merit.shape), strict=True):
            if merit[k, j] > 1e-9:
                formula = Implies(atoms[k], atoms[j]) if forwards else Implies(atoms[j], atoms[k])
                figures = (float(table[k, j]) for table in (confidence, baseline, premises))
                found.append((merit[k, j], Implication(formula, *figures)))
    return [implication for _, implication in sorted(found, key=lambda pair: -pair[0])[:count]]


def _terms(model: ConceptModel) -> list[Is]:
    """The terms of the most salient dimensions."""
    salience = sum((c.salience for c in model if c.salience is not None), np.zeros(len(model.space)))
    terms = []
    for at in np.argsort(-salience, kind="stable")[:_MOST_DIMENSIONS].tolist():
        dimension, variable = model.space.dimensions[at], model.phrases.variable(at)
        if isinstance(dimension, Category):
            terms += [Is(dimension.name, word) for word in dimension.categories[:_MOST_CATEGORIES]]
        elif variable is not None:
            terms += [Is(dimension.name, word) for word in variable.words]
    return terms


def _sums(atoms: list[Formula], n_concepts: int, points: Points) -> Floats:
    """(4, concepts, atoms): where both are known, the sums of their minimum, of each, and of 1."""
    degrees = np.array([atom.membership(points) for atom in atoms])
    known, degrees = 1.0 * ~np.isnan(degrees), np.nan_to_num(degrees)
    both = [np.minimum(own, degrees).sum(axis=1) for own in degrees[:n_concepts]]
    own, measured = degrees[:n_concepts], known[:n_concepts]
    return np.array([both, own @ known.T, measured @ degrees.T, measured @ known.T])
