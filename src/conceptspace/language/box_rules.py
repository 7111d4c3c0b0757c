"""Hyperboxes as rules, in the user's units and words."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from conceptspace._checks import require_whole
from conceptspace._typing import Floats
from conceptspace.concepts import Concept, Label
from conceptspace.errors import InputError
from conceptspace.language.amounts import digits_apart, number, span, with_unit
from conceptspace.language.grammar import counted, listed
from conceptspace.language.phrases import Phrases
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_exclusion import exclusion_boxes
from conceptspace.regions.hyperbox_geometry import LAST_BIT, Boxes, layout, pick
from conceptspace.space import Category, Circular, Space
from conceptspace.space.dimensions import cell_at

_DIGITS = 4
#: Scaling and unscaling leave noise beyond this many digits.
_CLEAN = ".13g"


class Rule(msgspec.Struct, frozen=True):
    """One box. A dimension on which it sets no limit is left out."""

    #: The box's concept, or the two that contest an exclusion box.
    concepts: tuple[Label, ...]
    #: By dimension, the least and greatest number or date.
    ranges: dict[str, tuple[Any, Any]]
    #: By dimension, the categories that it admits.
    categories: dict[str, tuple[Any, ...]]
    #: By circular dimension, its arcs as (from, to). One with from > to passes through 0.
    arcs: dict[str, tuple[tuple[float, float], ...]]
    #: How many examples it took in. None for an exclusion box.
    n_examples: int | None = None


def inclusion_rules(concepts: Sequence[Concept]) -> list[Rule]:
    """Every box, by concept and then from the oldest."""
    return [rule for concept in concepts for rule in _own_rules(concept, slice(None))]


def exclusion_rules(concepts: Sequence[Concept]) -> list[Rule]:
    """Where the boxes of two concepts intersect."""
    return _shared_rules(concepts, [_region(concept).boxes for concept in concepts])


def box_rules(phrases: Phrases, most: int | None = 10) -> str:
    """Each concept's ``most`` fullest boxes as rules, and then where those boxes overlap."""
    if most is not None:
        require_whole(most, "most")
    concepts, words, paragraphs, shown = phrases.concepts, phrases.words, [], []
    called = {concept.name: phrases.concept(k) for k, concept in enumerate(concepts)}
    for concept in concepts:
        region = _region(concept)
        order = np.argsort(-region.counts, kind="stable")
        fullest, rest = order[:most], order[len(order[:most]) :]
        shown.append(pick(region.boxes, fullest))
        lines = [
            f"  {'or ' * (at > 0)}if {_conditions(rule, words)} ({counted(rule.n_examples or 0, 'example')})"
            for at, rule in enumerate(_own_rules(concept, fullest))
        ]
        if len(rest):
            held = counted(int(region.counts[rest].sum()), "example")
            lines.append(f"  or by {counted(len(rest), 'further rule')} ({held})")
        paragraphs.append("\n".join([called[concept.name], *lines]))
    shared = _shared_rules(concepts, shown)
    lines = [
        f"  between {listed(called[name] for name in rule.concepts)} if {_conditions(rule, words)}"
        for rule in shared[:most]
    ]
    if len(lines) < len(shared):
        lines.append(f"  and in {counted(len(shared) - len(lines), 'further overlap')} of the rules above")
    return "\n\n".join(paragraphs + ["\n".join(["Ambiguous", *lines])] * bool(lines))


def _region(concept: Concept) -> Hyperboxes:
    region = concept.regions[0]
    if not isinstance(region, Hyperboxes):
        raise InputError(f"{concept.name!r} is not made of hyperboxes.")
    return region


def _own_rules(concept: Concept, which: Any) -> list[Rule]:
    region = _region(concept)
    limits = _limits(pick(region.boxes, which), concept.space)
    counts = region.counts[which].tolist()
    return [Rule((concept.name,), *each, count) for each, count in zip(limits, counts, strict=True)]


def _shared_rules(concepts: Sequence[Concept], boxes: Sequence[Boxes]) -> list[Rule]:
    return [
        Rule((concepts[one].name, concepts[other].name), *each)
        for (one, other), shared in exclusion_boxes(boxes).items()
        for each in _limits(shared, concepts[one].space)
        if all(each[2].values())  # Boxes can intersect inside a circle, where no case lies.
    ]


def _limits(boxes: Boxes, space: Space) -> list[tuple[dict, dict, dict]]:
    """Each box's ranges, categories and arcs."""
    owners, category_dimensions = layout(space)
    limits: list[tuple[dict, dict, dict]] = [({}, {}, {}) for _ in boxes.lower]
    for at, dimension in enumerate(space.dimensions):
        if isinstance(dimension, Category):
            cells = [cell_at(dimension, code) for code in range(len(dimension.categories))]
            sets = boxes.sets[:, np.searchsorted(category_dimensions, at)].tolist()
            for (_, categories, _), held in zip(limits, sets, strict=True):
                admitted = tuple(cell for code, cell in enumerate(cells) if held >> min(code, LAST_BIT) & 1)
                if 0 < len(admitted) < len(cells):
                    categories[dimension.name] = admitted
            continue
        lower, upper = boxes.lower[:, owners == at], boxes.upper[:, owners == at]
        measured = np.flatnonzero(~np.isnan(lower[:, 0]))
        if isinstance(dimension, Circular):
            for box in measured:
                if (arcs := _arcs(dimension, lower[box], upper[box])) is not None:
                    limits[box][2][dimension.name] = arcs
            continue
        ends = np.column_stack([dimension.value_at(corner[measured]) for corner in (lower, upper)])
        for box, pair in zip(measured, ends.tolist(), strict=True):
            limits[box][0][dimension.name] = tuple(cell_at(dimension, float(format(v, _CLEAN))) for v in pair)
    return limits


def _arcs(dimension: Circular, lower: Floats, upper: Floats) -> tuple[tuple[float, float], ...] | None:
    """The parts of the circle that lie within a rectangle, or None for all of it."""
    cosines, sines = np.clip(np.column_stack([lower, upper]) / dimension.radius, -1, 1)
    angles = np.r_[np.arccos(cosines), -np.arccos(cosines), np.arcsin(sines), np.pi - np.arcsin(sines)]
    cuts = np.unique(np.round(angles / (2 * np.pi) * dimension.period, 7) % dimension.period)
    # Each crossing of the rectangle's lines is followed by the middle of the stretch up to the next.
    stops = np.column_stack([cuts, (cuts + np.r_[cuts[1:], cuts[0] + dimension.period]) / 2]).ravel()
    places, slack = dimension.place(stops), 1e-6 * dimension.radius
    inside = ((lower - slack <= places) & (places <= upper + slack)).all(axis=1)
    if inside.all():
        return None
    first = int(inside.argmin())
    stops, inside = np.roll(stops, -first).round(6), np.roll(inside, -first)
    edges = np.flatnonzero(np.diff(np.r_[inside, False]))
    return tuple((float(stops[start + 1]), float(stops[end])) for start, end in edges.reshape(-1, 2))


def _conditions(rule: Rule, words: Vocabulary) -> str:
    stated = {name: _range(words, name, *ends) for name, ends in rule.ranges.items()}
    for name, arcs in rule.arcs.items():
        stated[name] = listed((_range(words, name, *arc) for arc in arcs), "or") or "no possible value"
    for name, cells in rule.categories.items():
        stated[name] = listed((words.amount(name, cell) for cell in cells), "or")
    return " and ".join(f"{words.name(name)} is {text}" for name, text in stated.items()) or "anything"


def _range(words: Vocabulary, name: str, low: Any, high: Any) -> str:
    if low == high:
        return words.amount(name, low, _DIGITS)
    if not isinstance(low, float):
        return f"{low} to {high}"
    digits = digits_apart(low, high, least=_DIGITS)
    return with_unit(span(number(low, digits), number(high, digits)), words.unit(name))
