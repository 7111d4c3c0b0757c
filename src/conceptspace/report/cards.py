"""A card for each concept."""

from typing import NamedTuple

from conceptspace.model import ConceptModel
from conceptspace.report.ranges import Bar, Ranges


class Card(NamedTuple):
    name: str
    n_examples: int
    #: The sentences of its field-guide entry.
    lines: list[str]
    bars: list[Bar]


def cards(model: ConceptModel, most: int) -> list[Card]:
    """Those of the first concepts."""
    ranges, made = Ranges(model.phrases), []
    for k, concept in enumerate(model.concepts[:most]):
        name = model.phrases.concept(k)
        lines = model.guide.entry(k).removeprefix(name).split("\n  ")[1:]
        made.append(Card(name, concept.n_examples, lines, ranges.of_concept(k, 5)))
    return made
