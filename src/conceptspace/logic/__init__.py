"""Formulas over anything that has a degree, and inference from rules."""

from conceptspace.logic.formula import Connectives, Formula, as_formula, exists, for_all
from conceptspace.logic.inference import Mamdani, Sugeno
from conceptspace.logic.parsing import FormulaError, parse
from conceptspace.logic.rules import Rule, read_rules
from conceptspace.logic.scope import Scope
from conceptspace.logic.semantics import AGGREGATORS, IMPLICATIONS, Logic

__all__ = [
    "AGGREGATORS",
    "IMPLICATIONS",
    "Connectives",
    "Formula",
    "FormulaError",
    "Logic",
    "Mamdani",
    "Rule",
    "Scope",
    "Sugeno",
    "as_formula",
    "exists",
    "for_all",
    "parse",
    "read_rules",
]
