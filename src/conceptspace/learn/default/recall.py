"""Stand-ins for a concept's examples, drawn from what its model stores."""

import numpy as np

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.model import ConceptModel
from conceptspace.space import Category, Linear, Points

#: The most stand-ins for a model. Beyond that each weighs more.
_MOST_DRAWN = 20_000
#: However well the prototypes account for a concept's spread, this share of it is left around them.
_LEAST_RESIDUAL = 0.02


def recall(model: ConceptModel, k: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Values (rows, dimensions) that stand for a concept's examples; their prototypes; and their weights."""
    concept, total = model.concepts[k], sum(other.n_examples for other in model)
    count = min(concept.n_examples, max(_MOST_DRAWN * concept.n_examples // total, 100))
    prototypes = _prototypes(concept, count)
    # In format 1 the masses were the rows themselves.
    linked = (
        prototypes
        if model.provenance.stored_rows
        else _matched(concept, _scattered(concept, prototypes, rng))
    )
    values = _values_at(concept, _widened(concept, linked, rng), prototypes, rng)
    return values, prototypes, np.full(count, concept.n_examples / count)


def usual_stand_ins(concept: Concept, points: Points) -> Points:
    """Stand-ins whose values are spread as the concept's usual values say, each column by itself."""
    usual, values, censored = concept.usual, points.values.copy(), dict[int, Ints]()
    assert usual is not None
    for at, dimension in enumerate(points.space.dimensions):
        known, ends = ~np.isnan(values[:, at]), [usual.low[at], usual.middle[at], usual.high[at]]
        shares = (np.arange(known.sum()) + 0.5) / max(known.sum(), 1)
        if at in usual.frequencies:
            values[known, at] = np.searchsorted(np.cumsum(usual.frequencies[at])[:-1], shares)
            continue
        if isinstance(dimension, Linear) and dimension.levels and at in usual.upper_shares:
            values[known, at] = np.where(shares < usual.upper_shares[at], *dimension.levels[::-1])
            continue
        # The ends hold a little over their 5%, so that they come out as the ends again.
        spread = np.interp(shares, [0.051, 0.5, 0.949], ends)
        values[known, at] = spread.round() if getattr(dimension, "form", "") == "whole" else spread
        for end, side in zip(ends, usual.censored.get(at, ()), strict=False):
            sides = censored.setdefault(at, np.zeros(len(values), np.int8))
            sides[side * (values[:, at] - end) >= 0] |= side
    return Points(points.space, values, censored=censored)


def _prototypes(concept: Concept, count: int) -> Floats:
    """A prototype for each stand-in, on the extent's axes, each as often as its mass warrants."""
    extent, masses = concept.extent, concept.masses
    assert extent is not None
    if masses is None or not np.array_equal(masses.axes, extent.axes):
        return np.tile(extent.centre[extent.axes], (count, 1))
    below = np.cumsum(masses.masses, dtype=float)
    return masses.positions[np.searchsorted(below[:-1] / below[-1], (np.arange(count) + 0.5) / count)].astype(
        float
    )


def _covariance(concept: Concept) -> Floats:
    assert concept.extent is not None
    if concept.extent.covariance is not None:
        return concept.extent.covariance.astype(float)
    root = np.linalg.inv(concept.extent.whitening)
    return root @ root.T


def _power(matrix: Floats, exponent: float) -> Floats:
    levels, directions = np.linalg.eigh(matrix)
    return directions * np.maximum(levels, 1e-9) ** exponent @ directions.T


def _scattered(concept: Concept, prototypes: Floats, rng: np.random.Generator) -> Floats:
    """Coordinates around the prototypes, with what the concept's covariance has beyond theirs."""
    covariance, offsets = _covariance(concept), prototypes - prototypes.mean(axis=0)
    whitened = offsets @ _power(covariance, -0.5)
    between, directions = np.linalg.eigh(whitened.T @ whitened / len(whitened))
    mixing = (
        np.sqrt(np.clip(1 - between, _LEAST_RESIDUAL, 1))[:, None] * directions.T @ _power(covariance, 0.5)
    )
    noise = rng.standard_normal(prototypes.shape)
    # The stand-ins of one prototype keep it as their mean.
    owners = np.cumsum(np.r_[False, np.diff(prototypes, axis=0).any(axis=1)])
    sizes = np.bincount(owners)[:, None]
    noise -= (np.add.reduceat(noise, np.cumsum(sizes) - sizes[:, 0]) / sizes)[owners]
    noise *= np.sqrt(sizes / np.maximum(sizes - 1, 1))[owners]
    return prototypes + noise @ mixing


def _widened(concept: Concept, linked: Floats, rng: np.random.Generator) -> Floats:
    """Coordinates on every axis, from those on the extent's."""
    extent = concept.extent
    assert extent is not None
    noise = rng.standard_normal((len(linked), len(extent.centre)))
    coordinates = extent.centre + extent.spread * (noise - noise.mean(axis=0))
    coordinates[:, extent.axes] = linked
    return coordinates


def _matched(concept: Concept, linked: Floats) -> Floats:
    """The coordinates, moved as little as gives them the concept's very mean and covariance."""
    extent = concept.extent
    assert extent is not None
    offsets = linked - linked.mean(axis=0)
    if extent.covariance is not None:
        root, inverse_root = (_power(_covariance(concept), exponent) for exponent in (0.5, -0.5))
        whitened = offsets @ inverse_root
        levels, directions = np.linalg.eigh(whitened.T @ whitened / len(whitened))
        offsets = whitened @ (directions / np.sqrt(np.maximum(levels, 0.05)) @ directions.T) @ root
    return extent.centre[extent.axes] + offsets


def _values_at(concept: Concept, coordinates: Floats, prototypes: Floats, rng: np.random.Generator) -> Floats:
    """Numbers come from the coordinates. Categories and blanks come as often as the prototypes have them."""
    space, extent, usual = concept.space, concept.extent, concept.usual
    assert extent is not None and usual is not None
    values, means = space.decode(coordinates), np.tile(extent.centre, (len(coordinates), 1))
    means[:, extent.axes] = prototypes
    for at, dimension in enumerate(space.dimensions):
        own = means[:, space.starts[at] : space.starts[at + 1]]
        if isinstance(dimension, Category):
            values[:, at] = _categories(own / dimension.height, usual.frequencies[at], rng)
        elif isinstance(dimension, Linear) and dimension.levels is not None:
            low, high = dimension.levels
            values[:, at] = np.where(
                low + (high - low) * _even_lots(len(own), rng) < dimension.value_at(own), high, low
            )
        elif isinstance(dimension, Linear) and dimension.earliest is not None:
            values[:, at] = values[:, at].clip(dimension.earliest, dimension.latest)
    for axis, at in enumerate(space.marked, int(space.starts[-1])):
        values[_even_lots(len(values), rng) < means[:, axis], at] = np.nan
    values[:, usual.measured == 0] = np.nan
    return values


def _even_lots(count: int, rng: np.random.Generator) -> Floats:
    """Evenly spaced draws in a random order. Independent ones would let the shares drift."""
    return (rng.permutation(count) + rng.random()) / count


def _categories(shares: Floats, frequencies: Floats, rng: np.random.Generator) -> Ints:
    """``shares`` (rows, axes) are of the categories with an axis. ``frequencies`` share out the rest."""
    n_axes = shares.shape[1]
    shares = np.clip(shares, 0, 1) * (frequencies[:n_axes] > 0)
    rest = np.maximum(1 - shares.sum(axis=1), 0) * frequencies[n_axes:].any()
    below = np.cumsum(np.column_stack([shares, rest]), axis=1)
    codes = (below[:, :-1] <= _even_lots(len(below), rng)[:, None] * below[:, -1:]).sum(axis=1)
    open_rows: Bools = (codes == n_axes) | (below[:, -1] == 0)
    chances = (
        frequencies * (np.arange(len(frequencies)) >= n_axes) if frequencies[n_axes:].any() else frequencies
    )
    if chances.any():
        codes[open_rows] = rng.choice(len(chances), open_rows.sum(), p=chances / chances.sum())
    return codes.clip(max=len(frequencies) - 1)
