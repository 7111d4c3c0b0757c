"""Reading formulas from text."""

import functools
from collections.abc import Callable
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from conceptspace._checks import require
from conceptspace.errors import InputError
from conceptspace.logic.formula import (
    And,
    Comparison,
    Formula,
    Hedged,
    Implies,
    Is,
    Name,
    Not,
    Or,
    exists,
    for_all,
)
from conceptspace.logic.spelling import KEYWORDS, QUOTED, WORD, unquote

MAX_LENGTH = 20_000

_GRAMMAR = r"""
statement: formula [WEIGHT]
?formula: implication
    | _FOR_ALL ":"? formula -> universal
    | _EXISTS ":"? formula -> existential
?implication: disjunction
    | disjunction _IMPLIES implication -> implies
    | _IF disjunction _THEN implication -> implies
?disjunction: conjunction (_OR conjunction)*
?conjunction: modified (_AND modified)*
?modified: modifier modified
    | name -> concept
    | name _IS term -> condition
    | name OPERATOR name -> comparison
    | "(" formula ")"
term: modifier* name
modifier: _NOT | HEDGE
name: QUOTED -> quoted
    | WORD+ unit? -> words
!unit: "(" WORD+ ")"
OPERATOR: /<=|>=|==|!=|[<>=≤≥≠]/
%ignore /\s+/
"""

_SAME_OPERATOR = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}

#: What to say is missing: the first entry whose token could come next.
_EXPECTED = {
    "_NOT": "a name",
    "QUOTED": "a value",
    "_THEN": '"then"',
    "RPAR": '")"',
    "_AND": '"and", "or", "implies" or the end',
    "WORD": "a word",
}


class FormulaError(InputError):
    """Text that is no formula. ``position`` is the offset of the character at fault."""

    position = 0

    @classmethod
    def at(cls, text: str, position: int, problem: str) -> "FormulaError":
        start = max(position - 40, 0)
        shown = "".join(c if c.isprintable() else " " for c in text[start : position + 30])
        error = cls(f"At character {position + 1}: {problem}\n  {shown}\n  {' ' * (position - start)}^")
        error.position = position
        return error


def parse(text: str) -> Formula:
    """The formula that ``text`` spells. Its names refer to nothing until a ``Scope`` resolves them."""
    formula, weight = parse_statement(text)
    if weight is not None:
        raise FormulaError.at(text, weight.start_pos, "only a rule can have a weight.")
    return formula


def parse_statement(text: str) -> tuple[Formula, Any]:
    """A formula, and the token ``with NUMBER`` if that follows it."""
    from lark import Token, UnexpectedCharacters, UnexpectedToken

    require(isinstance(text, str), f"A formula is text, not {type(text).__name__}.")
    require(len(text) <= MAX_LENGTH, f"A formula can be at most {MAX_LENGTH:,} characters long.")
    parser, position, tokens = _parser().parse_interactive(text), 0, []
    try:
        for token in parser.iter_parse():
            position = token.start_pos
            tokens.append(token)
        return parser.feed_token(Token("$END", ""))
    except UnexpectedCharacters as error:
        position, character = error.pos_in_stream or 0, error.char
        problem = f"{character!r} has no meaning here. Put a name that holds it in quotes."
        if character in "\"'`":
            problem = "this quote is never closed."
    except UnexpectedToken as error:
        token = error.token
        wanted = _wanted(tokens[:-1] if token else tokens)
        if token:
            problem = f"expected {wanted}, not {token[:30]!r}."
            if token.type in KEYWORDS and token[0].isalpha():
                problem += " If it is part of a name, put the name in quotes."
        else:
            position, problem = len(text.rstrip()), f"the formula ends where {wanted} should follow."
    except InputError as error:
        problem = str(error)
    raise FormulaError.at(text, position, problem)


def _wanted(tokens: list[Any]) -> str:
    """The parse table lists what could follow a rule anywhere, so each candidate is tried in place."""
    from lark import Token, UnexpectedToken

    parser = _parser(build=False).parse_interactive("")
    for token in tokens:
        parser.feed_token(token)
    for kind, description in _EXPECTED.items():
        try:
            parser.copy(deepcopy_values=False).feed_token(Token(kind, ""))
        except UnexpectedToken:
            continue
        return description
    return "the end"


def _modify(word: str, operand: Formula) -> Formula:
    return Not(operand) if word == "not" else Hedged(word, operand)


def _condition(column: str, term: list[str]) -> Formula:
    formula: Formula = Is(column, term[-1])
    for word in reversed(term[:-1]):
        formula = _modify(word, formula)
    return formula


def _words(*parts: Any) -> str:
    """Words as they were written, with one space wherever there was any."""
    tokens = [token for part in parts for token in (part if isinstance(part, tuple) else [part])]
    gaps = [False, *(a.end_pos < b.start_pos for a, b in pairwise(tokens))]
    return "".join(" " * gap + token for gap, token in zip(gaps, tokens, strict=True))


_BUILDERS: dict[str, Callable[..., Any]] = {
    "statement": lambda formula, weight: (formula, weight),
    "universal": for_all,
    "existential": exists,
    "implies": Implies,
    "disjunction": lambda *parts: Or(parts),
    "conjunction": lambda *parts: And(parts),
    "modified": _modify,
    "concept": Name,
    "condition": _condition,
    "comparison": lambda column, sign, value: Comparison(column, _SAME_OPERATOR.get(sign, str(sign)), value),
    "term": lambda *words: list(words),
    "modifier": lambda hedge="not": " ".join(hedge.lower().split()),
    "quoted": unquote,
    "words": _words,
    "unit": lambda *tokens: tokens,
}


@functools.cache
def _parser(build: bool = True) -> Any:
    """Trees are built as the table-driven parser goes, so no depth of brackets can exhaust the stack."""

    from lark import Lark

    def terminal(name: str, pattern: str) -> str:
        return f"{name}: /" + pattern.replace("/", r"\/") + "/\n"

    keywords = (terminal(f"{name}.2", pattern) for name, pattern in KEYWORDS.items())
    grammar = _GRAMMAR + terminal("WORD", WORD) + terminal("QUOTED", QUOTED) + "".join(keywords)
    builders = {rule: lambda children, make=make: make(*children) for rule, make in _BUILDERS.items()}
    transformer = SimpleNamespace(**builders) if build else None
    return Lark(grammar, start="statement", parser="lalr", lexer="basic", transformer=transformer)
