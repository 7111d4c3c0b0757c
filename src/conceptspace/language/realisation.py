"""From where a case lies in each domain to its symbols and a sentence."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Label
from conceptspace.language.grammar import listed
from conceptspace.language.phrases import Phrases
from conceptspace.language.reasons import MOST_REASONS
from conceptspace.language.verdicts import AMBIGUOUS, TYPICAL, UNKNOWN, UNUSUAL
from conceptspace.space import Points

#: A case is near a hull in which it has at least this degree.
NEAR = 0.5
NO_CONCEPT, NOT_MEASURED = -1, -2
_MOST_DOMAINS = 2

Outcome: TypeAlias = Literal["one concept", "several concepts", "concepts and qualities", "qualities"]


class Inclusion(NamedTuple):
    """Where a block of cases lies."""

    nearest: Ints
    #: (rows, domains): the concept that includes the case, or ``NO_CONCEPT`` or ``NOT_MEASURED``.
    holders: Ints
    degrees: Floats


class Symbol(NamedTuple):
    """A concept's name or a quality's term, and how well it fits. An unused slot has degree 0."""

    label: Any
    degree: float


class Realisation(msgspec.Struct, frozen=True):
    """A case described domain by domain. ``str()`` gives the sentence."""

    outcome: Outcome
    #: By domain, the concept whose hull the case is inside (degree 1) or near.
    concepts: dict[str, Symbol]
    #: By dimension, its term, for the domains in which no concept includes the case.
    qualities: dict[str, Symbol]
    sentence: str

    def __str__(self) -> str:
        return self.sentence

    def symbols(self, concepts: Sequence[Label], dimensions: Sequence[str]) -> list[Symbol]:
        """The concept layer, with each concept at its best degree, and then the quality layer."""
        best = dict(sorted(self.concepts.values(), key=lambda symbol: symbol.degree))
        layer = [Symbol(name, best.get(name, 0.0)) for name in concepts]
        return layer + [self.qualities.get(name, Symbol(None, 0.0)) for name in dimensions]


def mixed_openings(phrases: Phrases, inclusion: Inclusion, status: Ints) -> dict[int, str]:
    """By row, how an explanation begins if different concepts include the case in different domains."""
    holders, openings = inclusion.holders, {}
    mixed = ((holders >= 0) & (holders != holders.max(axis=1, keepdims=True))).any(axis=1)
    for row in np.flatnonzero(mixed).tolist():
        nearest, claims = int(inclusion.nearest[row]), _claims(inclusion, row)
        if status[row] == UNUSUAL and nearest in claims:
            # The usual ranges that follow are the nearest concept's, so it comes last.
            claims[nearest] = claims.pop(nearest)
        likeness = _likeness(phrases, claims)
        if status[row] == UNKNOWN:
            openings[row] = f"Like nothing known as a whole, though {likeness}"
        elif status[row] == AMBIGUOUS:
            openings[row] = f"Hard to place, being {likeness}"
        elif nearest not in claims:
            openings[row] = f"L{likeness[1:]}, yet on the whole like {phrases.concept(nearest)}"
        else:
            openings[row] = f"L{likeness[1:]}"
    return openings


def realise_block(phrases: Phrases, points: Points, inclusion: Inclusion, status: Ints) -> list[Realisation]:
    """A realisation for each point."""
    space, concepts, noun = points.space, phrases.concepts, phrases.words.noun
    domains = {domain: list(map(space.names.index, names)) for domain, names in space.domains.items()}
    claims = [_claims(inclusion, row) for row in range(len(points))]
    # Qualities set a case against the concept with the first claim, which is named just before them.
    foils = np.array([next(iter(own), k) for own, k in zip(claims, inclusion.nearest, strict=True)], int)
    oddities = np.zeros(points.values.shape)
    for k in np.unique(foils):
        oddities[foils == k] = concepts[k].oddities(points[foils == k])
    realisations = []
    for row, own in enumerate(claims):
        places = list(zip(domains, inclusion.holders[row], inclusion.degrees[row].tolist(), strict=True))
        outside, values = [domain for domain, k, _ in places if k == NO_CONCEPT], points.values[row]
        loose = [at for domain in outside for at in domains[domain] if not np.isnan(values[at])]
        qualities = {space.names[at]: _term(phrases, points, row, at) for at in loose}
        loose.sort(key=lambda at: -oddities[row, at])
        subject = f"This {'unknown ' * bool(status[row] == UNKNOWN)}{noun}"
        outcome: Outcome
        if not own:
            outcome = "qualities"
            traits = _traits([_quality(phrases, points, row, at) for at in loose[:MOST_REASONS]])
            text = f"{subject} {traits}" if traits else "Nothing was measured in any domain"
        elif outside:
            outcome = "concepts and qualities"
            odd = [at for at in loose[:MOST_REASONS] if oddities[row, at] > 0]
            traits = _traits([_contrast(phrases, points, row, at, foils[row]) for at in odd])
            own[foils[row]] = own.pop(foils[row])
            text = f"{subject} is {_likeness(phrases, own)}, but it {traits or f'is unusual in {outside[0]}'}"
        elif len(own) > 1:
            outcome, text = "several concepts", f"{subject} is {_likeness(phrases, own)}"
        else:
            sure = status[row] == TYPICAL and foils[row] == inclusion.nearest[row]
            hedge = "" if sure and (inclusion.degrees[row] == 1).all() else "like "
            outcome, text = "one concept", f"{subject} is {hedge}{phrases.concept(foils[row])}"
        held = {domain: Symbol(concepts[k].name, degree) for domain, k, degree in places if k >= 0}
        realisations.append(Realisation(outcome, held, qualities, text.removesuffix(".") + "."))
    return realisations


def _claims(inclusion: Inclusion, row: int) -> dict[int, list[int]]:
    """The domains of the few concepts to name: the nearest first, and the others by their best degree."""
    holders, degrees = inclusion.holders[row].tolist(), inclusion.degrees[row].tolist()
    nearest = int(inclusion.nearest[row])
    claims: dict[int, list[int]] = {}
    for d in sorted(range(len(holders)), key=lambda d: (holders[d] != nearest, -degrees[d])):
        if holders[d] >= 0:
            claims.setdefault(holders[d], []).append(d)
    return dict(list(claims.items())[:MOST_REASONS])


def _likeness(phrases: Phrases, claims: dict[int, list[int]]) -> str:
    """``like A in shape and like B in texture``"""
    names, parts, plain = list(phrases.space.domains), [], True
    for k, held in claims.items():
        if len(held) > max(_MOST_DOMAINS, len(names) / 2):
            where = "most respects"
        else:
            shown = [names[d] for d in sorted(held[:_MOST_DOMAINS])]
            # A domain that is named by a list of dimensions is long enough alone.
            where = shown[0] if any(" and " in name for name in shown) else listed(shown)
        parts.append(f"like {phrases.concept(k)} in {where}")
        plain &= " and " not in where
    if plain or len(parts) == 1:
        return listed(parts)
    return f"{', '.join(parts[:-1])}, and {parts[-1]}"


def _term(phrases: Phrases, points: Points, row: int, at: int) -> Symbol:
    """A value that has no graded term, such as a category, stands for itself."""
    return Symbol(*phrases.grade(at, float(points.values[row, at])) or (points.cell(row, at), 1.0))


def _quality(phrases: Phrases, points: Points, row: int, at: int) -> tuple[str, bool]:
    """A value in words, and whether they describe the case (oval) or something it has (high solidity)."""
    scale, value = phrases.scale(at), points.value(row, at)
    if scale.is_category and value < 0:
        return f"{scale.name} {phrases.cell(points, row, at)}", False
    return phrases.quality(at, value), scale.has_own_terms or bool(scale.phrase(value))


def _contrast(phrases: Phrases, points: Points, row: int, at: int, k: int) -> tuple[str, bool]:
    """The same for a value beyond a concept's usual range. A term that the concept shares is no contrast."""
    scale, value = phrases.scale(at), float(points.values[row, at])
    low, high = phrases.ranges[k, :, at].tolist()
    side = 0 if scale.is_exact else scale.side(value, low, high)
    term = scale.term(value)
    if not side or term not in ("", "medium", scale.term(high if side > 0 else low)):
        return _quality(phrases, points, row, at)
    if scale.own_comparatives:
        return scale.own_comparatives[side > 0], True
    return f"{scale.comparatives[side > 0]} {scale.name}", False


def _traits(qualities: Sequence[tuple[str, bool]]) -> str:
    """``is oval with high solidity``, ``has high solidity``, or nothing."""
    adjectives = listed(dict.fromkeys(words for words, describes in qualities if describes))
    things = listed(words for words, describes in qualities if not describes)
    if adjectives:
        return f"is {adjectives} with {things}" if things else f"is {adjectives}"
    return f"has {things}" if things else ""
