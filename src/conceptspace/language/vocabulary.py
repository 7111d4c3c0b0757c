"""The words in which a model speaks."""

import datetime as dt
import math
import os
import tomllib
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from conceptspace._checks import require
from conceptspace._record import Record
from conceptspace.errors import InputError
from conceptspace.language.amounts import DIGITS, number, with_unit
from conceptspace.language.headers import read_header
from conceptspace.space import Category, Space
from conceptspace.space.columns import cell_text
from conceptspace.space.text import find_name, fold

MAX_FILE_BYTES = 10_000_000
_BY_DIMENSION = ("names", "units", "terms", "cuts", "comparatives", "values", "factors")


class Vocabulary(Record, frozen=True):
    """Words for a model's dimensions, by column name. Whatever is left out is taken from the headers.

    The fields are also the keys of a words file. They change how a model speaks.
    """

    #: What a case is: "A typical oak leaf".
    noun: str = "case"
    names: dict[str, str] = {}  # noqa: RUF012
    units: dict[str, str] = {}  # noqa: RUF012
    #: Adjectives for the case, from the lowest values to the highest: round, oval, elongated.
    terms: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    #: The values at which one term gives way to the next. Without them the terms share the examples equally.
    cuts: dict[str, tuple[float, ...]] = {}  # noqa: RUF012
    #: The words for less and for more: slower, faster.
    comparatives: dict[str, tuple[str, str]] = {}  # noqa: RUF012
    #: A phrase for each category or code of a column: {"sex": {"1": "male"}}.
    values: dict[str, dict[str, str]] = {}  # noqa: RUF012
    #: Named groups of dimensions. They take precedence over those that were learnt.
    domains: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    #: What to call a concept in sentences, by its label.
    concepts: dict[str, str] = {}  # noqa: RUF012
    #: What a column's values are multiplied by to be in its unit.
    factors: dict[str, float] = {}  # noqa: RUF012
    #: Groups of dimensions whose values mean nothing alone, and are spoken of as one: {"place": ["x", "y"]}.
    wholes: dict[str, tuple[str, ...]] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        for name, terms in self.terms.items():
            require(len(set(terms)) == len(terms) >= 2, f"{name!r} needs two or more different terms.")
        for name, cuts in self.cuts.items():
            count = len(self.terms.get(name, range(3)))
            require(len(cuts) == count - 1, f"{name!r} has {count} terms, so it needs {count - 1} cuts.")
            rising = all(low < high for low, high in pairwise((-math.inf, *cuts, math.inf)))
            require(rising, f"The cuts of {name!r} must be finite and rise.")
        grouped = Counter(name for names in self.domains.values() for name in names)
        for name, count in grouped.items():
            require(count == 1, f"{name!r} is in the domains more than once.")
        require(all(0 < factor < 1e100 for factor in self.factors.values()), "A factor must be positive.")
        phrases = [self.noun, *self.wholes, *self.names.values(), *self.concepts.values()]
        phrases += [word for words in (*self.terms.values(), *self.comparatives.values()) for word in words]
        phrases += [word for words in self.values.values() for word in words.values()]
        require(all(phrase.strip() for phrase in phrases), "A word is empty. Only a unit may be.")

    @classmethod
    def read(cls, words: Any) -> "Vocabulary":
        """The vocabulary that None, the path of a TOML file, a dict or a Vocabulary stands for."""
        if words is None or isinstance(words, cls):
            return words or cls()
        if not isinstance(words, str | os.PathLike | Mapping):
            raise InputError(f"words is a TOML file's path, a dict or a Vocabulary, not {words!r}.")
        try:
            content = (
                msgspec.to_builtins(words, str_keys=True) if isinstance(words, Mapping) else _toml(words)
            )
            for key in content:
                find_name(key, cls.__struct_fields__, "section")
            return msgspec.convert({fold(key): part for key, part in content.items()}, cls)
        except (OSError, TypeError, ValueError, RecursionError, msgspec.ValidationError) as error:
            source = "the words" if isinstance(words, Mapping) else f"the words in {words}"
            raise InputError(f"Cannot use {source}: {getattr(error, 'strerror', None) or error}") from None

    @classmethod
    def of(cls, words: Any, space: Space) -> "Vocabulary":
        """``read(words)``, checked against a space and spelling each column as the space does."""
        given = cls.read(words)

        def column(name: str) -> str:
            try:
                return find_name(name, space.names, "dimension")
            except InputError as error:
                raise InputError(f"The words do not fit the model. {error}") from None

        fields: dict[str, Any] = {
            field: {column(name): entry for name, entry in getattr(given, field).items()}
            for field in _BY_DIMENSION
        }
        for field in ("domains", "wholes"):
            fields[field] = {
                title: tuple(map(column, names)) for title, names in getattr(given, field).items()
            }
        vocabulary = given.replace(**fields)
        for dimension in space.dimensions:
            graded = any(dimension.name in fields[field] for field in ("terms", "cuts", "comparatives"))
            require(
                not (graded and isinstance(dimension, Category)),
                f"{dimension.name!r} holds categories, which have no order. Give its words under [values].",
            )
        # Headers that read alike, such as length_mm and length_cm, must still be told apart.
        uses = Counter(map(vocabulary.name, space.names))
        alike = {name: name for name in space.names if uses[vocabulary.name(name)] > 1}
        return vocabulary.replace(names=alike | vocabulary.names)

    def name(self, dimension: str) -> str:
        return self.names.get(dimension) or read_header(dimension)[0]

    def unit(self, dimension: str) -> str:
        """Empty if it has none."""
        return self.units[dimension] if dimension in self.units else read_header(dimension)[1]

    def phrase(self, dimension: str, value: Any) -> str | None:
        """What ``values`` gives for a category, a truth value or a code."""
        if dimension not in self.values:
            return None
        keys = {fold(cell_text(value)), fold(str(value))}
        return next((words for key, words in self.values[dimension].items() if fold(key) in keys), None)

    def amount(self, dimension: str, value: Any, digits: int = DIGITS) -> str:
        """A cell in words: a rounded number with its unit, a date, a category, or "not measured"."""
        if value is None:
            return "not measured"
        if phrase := self.phrase(dimension, value):
            return phrase
        if isinstance(value, str | bool):
            return cell_text(value)
        if isinstance(value, dt.date):
            return str(value)
        if hasattr(value, "centroid"):
            return f"about {self.amount(dimension, float(value.centroid()), digits)}"
        return with_unit(number(value * self.factors.get(dimension, 1), digits), self.unit(dimension))

    def domains_in(self, space: Space) -> dict[str, tuple[str, ...]]:
        """The declared domains, then what remains of the space's own."""
        declared = {name for names in self.domains.values() for name in names}
        rest = {
            domain: tuple(name for name in names if name not in declared)
            for domain, names in space.domains.items()
            if domain not in self.domains
        }
        return {domain: names for domain, names in (self.domains | rest).items() if names}


def _toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    with Path(path).open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    require(len(content) <= MAX_FILE_BYTES, f"A words file holds at most {MAX_FILE_BYTES:,} bytes.")
    try:
        return tomllib.loads(text := content.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        curly = ' Write straight quotes ("), and not curly ones.' * bool(set(text) & set("“”„"))
        raise InputError(f"{error}.{curly}") from None
