"""The algebra in the user's terms: named concepts, dimensions and units."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from conceptspace._checks import require
from conceptspace._typing import Floats, Table
from conceptspace.concepts import algebra
from conceptspace.concepts.concept import Concept
from conceptspace.concepts.outline import outlined
from conceptspace.concepts.written import place_sides
from conceptspace.regions.cuboids import Cuboids, exact_coordinates
from conceptspace.space import Linear, Space
from conceptspace.space.text import find_name


def cuboids_of(*concepts: Concept) -> list[Cuboids]:
    """The cuboids of concepts that lie in the same space."""
    require(
        all(isinstance(c, Concept) for c in concepts), "The algebra takes concepts, such as model['oak']."
    )
    first = concepts[0]
    for other in concepts[1:]:
        require(
            other.space is first.space or _geometry(other.space) == _geometry(first.space),
            f"{first.name!r} and {other.name!r} lie in different spaces.",
        )
    return [concept.cuboids for concept in concepts]


def _geometry(space: Space) -> Any:
    return msgspec.to_builtins((space.dimensions, space.marked), enc_hook=lambda array: array.tolist())


def coordinates_of(concept: Concept, *tables: Table) -> list[Floats]:
    """Each table's rows on the concept's axes. A single row stands for every row."""
    rows = [exact_coordinates(concept.space.encode(table))[:, concept.cuboids.axes] for table in tables]
    require(
        len({len(own) for own in rows} - {1}) <= 1, "The tables must have the same number of rows, or one."
    )
    return list(np.broadcast_arrays(*rows))


def intersect(a: Concept, b: Concept) -> Concept:
    region = algebra.intersect(*cuboids_of(a, b))
    return outlined(f"{a.name} and {b.name}", a.space, region)


def unify(a: Concept, b: Concept) -> Concept:
    region = algebra.unify(*cuboids_of(a, b))
    return outlined(f"{a.name} or {b.name}", a.space, region)


def project(concept: Concept, names: Sequence[str]) -> Concept:
    """A domain wins over a dimension of the same name."""
    space, choices = concept.space, {name: (name,) for name in concept.space.names} | concept.space.domains
    found = [find_name(str(name), choices, "domain or dimension") for name in names]
    dimensions = [space.index(dimension) for name in found for dimension in choices[name]]
    region = algebra.project(concept.cuboids, np.flatnonzero(np.isin(space.owners, dimensions)))
    return outlined(f"{concept.name} in {', '.join(found)}", space, region)


def cut(concept: Concept, dimension: str, value: float) -> tuple[Concept | None, Concept | None]:
    space, at = concept.space, concept.space.index(dimension)
    name, axis = space.names[at], int(space.starts[at])
    require(isinstance(space.dimensions[at], Linear), f"{name!r} has no below and above to cut it into.")
    require(axis in concept.cuboids.axes, f"{concept.name!r} has no bounds on {name!r}.")
    parts = algebra.cut(concept.cuboids, axis, place_sides(space, {at: [value]})[0, axis])
    below, above = (
        None if part is None else outlined(f"{concept.name} with {name} {side} {value}", space, part)
        for part, side in zip(parts, ("below", "above"), strict=True)
    )
    return below, above
