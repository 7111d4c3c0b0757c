"""A words file to start from: what a model now says, with the rest as comments to fill in."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from conceptspace.language.amounts import number
from conceptspace.language.phrases import Phrases
from conceptspace.space import Category

_MOST_VALUES = 12


def starter_file(phrases: Phrases) -> str:
    """TOML that, as it stands, changes no sentence."""
    words = phrases.words
    scales = {name: phrases.scale(at) for at, name in enumerate(phrases.space.names)}
    ordered = {name: scale for name, scale in scales.items() if not scale.is_category}
    cuts = {
        name: [float(number(cut, scale.digits).replace(",", "")) for cut in scale.cuts]
        for name, scale in ordered.items()
        if scale.cuts
    }
    categories = {
        d.name: {category: f"{words.name(d.name)} {category}" for category in d.categories[:_MOST_VALUES]}
        for d in phrases.space.dimensions
        if isinstance(d, Category)
    }
    sections: list[tuple[str, str, Mapping[str, Any], Mapping[str, Any]]] = [
        ("names", "What to call each column.", {name: scale.name for name, scale in scales.items()}, {}),
        ("units", "Written after each number.", {name: scale.unit for name, scale in ordered.items()}, {}),
        (
            "terms",
            'Adjectives for the case, from the lowest values to the highest: ["round", "oval", "elongated"].',
            words.terms,
            {name: scale.terms for name, scale in ordered.items()},
        ),
        ("cuts", "Where each term gives way to the next. Optional.", words.cuts, cuts),
        (
            "comparatives",
            'The words for less and for more: ["slower", "faster"].',
            words.comparatives,
            {name: scale.comparatives for name, scale in ordered.items()},
        ),
        ("factors", "What a column's values are multiplied by to be in its unit.", words.factors, {}),
        ("wholes", "Columns that mean nothing alone, and are spoken of as one.", words.wholes, {}),
        ("values", 'A phrase for a category or a code: { 1 = "male" }.', words.values, categories),
        ("domains", "Columns that belong together.", words.domains, words.domains_in(phrases.space)),
        (
            "concepts",
            "What to call each label.",
            words.concepts,
            {str(concept.name): phrases.concept(k) for k, concept in enumerate(phrases.concepts)},
        ),
    ]
    lines = ["# Words change how the model speaks. Remove a # to use that line.", ""]
    lines += ['# What a case is, such as "leaf".', f"noun = {_value(words.noun)}"]
    for section, purpose, given, suggested in sections:
        lines += ["", f"[{section}]", f"# {purpose}", *_pairs(given.items())]
        lines += [f"# {pair}" for pair in _pairs(item for item in suggested.items() if item[0] not in given)]
    return "\n".join(lines) + "\n"


def _pairs(items: Iterable[tuple[str, Any]]) -> list[str]:
    return [
        f"{key if re.fullmatch('[A-Za-z0-9_-]+', key) else _value(key)} = {_value(v)}" for key, v in items
    ]


def _value(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too, except that TOML also escapes DEL."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value.items()))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
