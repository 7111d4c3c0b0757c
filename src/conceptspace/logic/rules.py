"""Rules: formulas with weights, from lists or from files."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conceptspace._checks import require
from conceptspace.errors import InputError
from conceptspace.logic.formula import Formula, as_formula
from conceptspace.logic.parsing import parse_statement

MAX_RULES = 10_000
MAX_FILE_BYTES = 2**21


@dataclass(frozen=True)
class Rule:
    """A formula and how much it counts. As text: ``a implies b with 0.5``."""

    formula: Formula
    weight: float = 1.0

    def __post_init__(self) -> None:
        require(isinstance(self.formula, Formula), "A Rule holds a formula. Rule.of reads text.")
        require(0 <= self.weight < math.inf, f"A rule's weight must be 0 or more, not {self.weight}.")

    @classmethod
    def of(cls, rule: Any) -> "Rule":
        """A rule from a rule, a formula or text."""
        if not isinstance(rule, str):
            return rule if isinstance(rule, Rule) else cls(as_formula(rule))
        formula, weight = parse_statement(rule)
        return cls(formula, 1.0 if weight is None else float(weight.split()[1]))

    def __str__(self) -> str:
        return str(self.formula) + (f" with {float(self.weight)!r}" if self.weight != 1 else "")


def read_rules(rules: Any) -> tuple[Rule, ...]:
    """Rules from a list, from text with one on each line, or from the ``Path`` of such a UTF-8 file.

    Empty lines, and lines that start with ``#``, are skipped.
    """
    place = "Rule"
    if isinstance(rules, os.PathLike):
        place, rules = f"{os.fspath(rules)}, line", _read_text(Path(rules))
    if isinstance(rules, str):
        rules = rules.split("\n")
    elif not isinstance(rules, Iterable):
        rules = [] if rules is None else [rules]
    found = []
    for number, rule in enumerate(rules, start=1):
        if isinstance(rule, str) and rule.strip()[:1] in ("", "#"):
            continue
        try:
            found.append(Rule.of(rule))
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
        require(len(found) <= MAX_RULES, f"There can be at most {MAX_RULES:,} rules.")
    return tuple(found)


def _read_text(path: Path) -> str:
    try:
        require(path.stat().st_size <= MAX_FILE_BYTES, f"{path} is too large for a file of rules (2 MB).")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the rules in {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the rules as UTF-8.") from None
