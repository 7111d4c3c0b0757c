"""Formulas worked out one row at a time, from the textbook's definitions."""

import functools
import math
import statistics

from conceptspace.logic.formula import And, Hedged, Implies, Name, Not, Or, Quantified

AND = {"minimum": min, "product": lambda a, b: a * b, "bounded": lambda a, b: max(0, a + b - 1)}
HEDGE = {
    "very": lambda a: a * a,
    "extremely": lambda a: a**3,
    "somewhat": math.sqrt,
    "more or less": math.sqrt,
    "indeed": lambda a: 2 * a * a if a <= 0.5 else 1 - 2 * (1 - a) ** 2,
}
AGGREGATE = {
    "minimum": min,
    "maximum": max,
    "mean": statistics.fmean,
    "product": math.prod,
    "geometric": lambda a: math.prod(a) ** (1 / len(a)),
    "harmonic": statistics.harmonic_mean,
    "quadratic": lambda a: math.hypot(*a) / math.sqrt(len(a)),
    "quadratic_error": lambda a: 1 - math.dist(a, [1] * len(a)) / math.sqrt(len(a)),
}


def degree(formula, rows, row, logic):
    """``rows`` is a list of dictionaries from names to degrees."""
    both = AND[logic.norm]

    def either(a, b):
        return max(a, b) if both is min else 1 - both(1 - a, 1 - b)

    if isinstance(formula, Name):
        return row[formula.name]
    if isinstance(formula, Quantified):
        name = logic.for_all if formula.quantifier == "for all" else logic.exists
        if formula.body.is_closed:
            return degree(formula.body, rows, row, logic)
        return AGGREGATE[name]([degree(formula.body, rows, other, logic) for other in rows])
    parts = [degree(part, rows, row, logic) for part in formula.parts]
    if isinstance(formula, Not):
        return 1 - parts[0]
    if isinstance(formula, Hedged):
        return HEDGE[formula.word](max(parts[0], 0))
    if isinstance(formula, And | Or):
        return functools.reduce(both if isinstance(formula, And) else either, parts)
    a, b = parts
    if logic.implication == "material":
        return either(1 - a, b)
    return 1.0 if a <= b else {"minimum": b, "product": b / a, "bounded": 1 - a + b}[logic.norm]


def random_formula(rng, atoms, depth=4):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(atoms)
    a, b, c = (random_formula(rng, atoms, depth - 1) for _ in range(3))
    quantified = Quantified(rng.choice(["for all", "exists"]), a)
    hedged = Hedged(rng.choice(list(HEDGE)), a)
    return rng.choice([Not(a), hedged, And((a, b)), And((a, b, c)), Or((a, b)), Implies(a, b), quantified])
