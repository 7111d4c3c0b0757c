"""Spaces and concepts that are written by hand, in the user's own units."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conceptspace._checks import require, require_positive
from conceptspace._typing import Floats, Ints
from conceptspace.concepts.concept import Concept, Label
from conceptspace.concepts.outline import outlined
from conceptspace.regions.cuboids import Cuboids
from conceptspace.space import Category, Circular, Dimension, Linear, Space
from conceptspace.space.columns import Columns, cell_text
from conceptspace.space.text import find_name


def write_space(
    domains: Mapping[str, Sequence[str]],
    *,
    circular: Mapping[str, float] | None = None,
    categories: Mapping[str, Sequence[str]] | None = None,
) -> Space:
    """An unscaled space, from each domain's dimensions: ``{"colour": ["hue"], "size": ["length", "width"]}``.

    ``circular`` gives periods. Short distances round the circle are in the dimension's own units.
    ``categories`` lists the words of a dimension that has no order.
    """
    require(isinstance(domains, Mapping) and domains, "Give the domains as {'colour': ['hue'], ...}.")
    groups = {domain: tuple(_listed(names)) for domain, names in domains.items()}
    for domain, names in groups.items():
        named = all(isinstance(name, str) for name in (domain, *names))
        require(names and named, f"The domain {domain!r} needs a name and dimensions, all given as text.")
    every = [name for names in groups.values() for name in names]
    special: dict[str, Dimension] = {}
    for name, period in (circular or {}).items():
        name, period = find_name(name, every, "dimension"), _positive(period, f"period of {name!r}")
        special[name] = Circular(name, period, period / (2 * np.pi))
    for name, listed in (categories or {}).items():
        name, words = find_name(name, every, "dimension"), tuple(map(cell_text, _listed(listed)))
        require(name not in special, f"{name!r} cannot be circular and hold categories.")
        require(0 < len(set(words)) == len(words), f"List each category of {name!r} once.")
        special[name] = Category(name, words, len(words), boolean=set(words) == {"yes", "no"})
    return Space(tuple(special[name] if name in special else Linear.plain(name) for name in every), groups)


def write_concept(
    name: Label,
    space: Space,
    *cuboids: Mapping[str, Any],
    c: float,
    mu0: float = 1.0,
    domain_weights: Mapping[str, float] | None = None,
    dimension_weights: Mapping[str, float] | None = None,
) -> Concept:
    """A concept from cuboids that share a point, each like ``{"hue": (0.5, 0.7), "margin": "lobed"}``.

    A dimension takes a range, one value, or categories. A circular range runs upwards from its first end.
    Dimensions that are left out do not matter to the concept. Weights default to 1, and are normalised.
    """
    require(isinstance(name, Label), f"A concept's name is text or a number, not {name!r}.")
    require(
        cuboids and all(isinstance(cuboid, Mapping) and cuboid for cuboid in cuboids),
        f"{name!r} needs one or more cuboids, each like {{'hue': (0.5, 0.7)}}.",
    )
    sides = [{space.index(str(key)): side for key, side in cuboid.items()} for cuboid in cuboids]
    require(
        all(own.keys() == sides[0].keys() for own in sides),
        f"Every cuboid of {name!r} must give the same dimensions.",
    )
    axes = np.flatnonzero(np.isin(space.owners[: space.starts[-1]], list(sides[0])))
    placed = [place_sides(space, own)[:, axes] for own in sides]
    owners = space.owners[axes]
    domains = domain_numbers(space)[owners]
    region = Cuboids.of(
        axes,
        [points.min(axis=0) for points in placed],
        [points.max(axis=0) for points in placed],
        _positive(c, "sensitivity c"),
        _positive(mu0, "height mu0"),
        domains=domains,
        domain_weights=_weights(domain_weights, list(space.domains), "domain")[domains],
        weights=_weights(dimension_weights, space.names, "dimension")[owners],
    )
    # Stored weights sum to 1 over axes, and written ones over dimensions. The rates must be as written.
    per_dimension = np.bincount(region.domains, region.weights / np.bincount(owners)[owners])
    outer = region.domain_weights / np.sqrt(per_dimension)
    region = region.replace(c=float(region.c * outer.mean()), domain_weights=outer / outer.mean())
    region.check(space)
    return outlined(name, space, region)


def domain_numbers(space: Space) -> Ints:
    """Each dimension's position among the space's domains. Those in no domain make one more."""
    numbers = {name: number for number, names in enumerate(space.domains.values()) for name in names}
    return np.array([numbers.get(name, len(space.domains)) for name in space.names])


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple | set | np.ndarray) else [given]


def _positive(number: Any, what: str) -> float:
    require_positive(number, what)
    return float(number)


def _weights(given: Mapping[str, float] | None, names: Sequence[str], what: str) -> Floats:
    require(isinstance(given, Mapping | None), f"Give the {what} weights by name, as a dict.")
    weights = np.ones(len(names) + 1)
    for name, weight in (given or {}).items():
        weights[names.index(find_name(str(name), names, what))] = _positive(weight, f"weight of {name!r}")
    return weights


def place_sides(space: Space, sides: Mapping[int, Any]) -> Floats:
    """Coordinates of points whose bounding box is the cuboid."""
    spans = {at: _span(space.dimensions[at], _listed(side)) for at, side in sides.items()}
    values = np.full((max(map(len, spans.values())), len(space)), np.nan)
    for at, span in spans.items():
        values[:, at] = np.resize(span, len(values))
    return space.place(values, {})


def _span(dimension: Dimension, cells: list[Any]) -> Floats:
    name = dimension.name
    if isinstance(dimension, Category):
        require(cells, f"Give at least one category of {name!r}.")
        codes, unseen = dimension.read(Columns([[cell_text(cell)] for cell in cells])[0])
        for word in unseen:
            find_name(word, dimension.categories, f"category of {name!r} called")
        require((codes >= 0).all(), f"A category of {name!r} is blank.")
        return codes
    problem = f"{name!r} needs one finite value, or a range (low, high), not {cells!r}."
    require(len(cells) in (1, 2), problem)
    column = Columns([[cells[0]], [cells[-1]]])[0]
    dates = isinstance(dimension, Linear) and dimension.form == "date"
    require(column.kind == ("date" if dates else "number"), problem)
    low, high = column.as_numbers(dates)
    require(np.isfinite([low, high]).all() and (low <= high or isinstance(dimension, Circular)), problem)
    if not isinstance(dimension, Circular):
        return np.array([low, high])
    period = dimension.period
    arc = high - low if high >= low else (high - low) % period
    require(arc < period / 2, f"A range of {name!r} must cover less than half of its period, {period:g}.")
    quarters = np.arange(4) * period / 4
    return np.array([low, high, *quarters[(quarters - low) % period < arc]])
