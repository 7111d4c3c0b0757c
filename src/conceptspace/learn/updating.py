"""Adding examples to a model whose own examples are gone, by recalling them from its regions."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.errors import InputError
from conceptspace.learn.training import checked_weights, encode_labels, example_counts, repeats_of
from conceptspace.model import ConceptModel
from conceptspace.space import Category, Circular, Fuzzy, Linear, Points
from conceptspace.space.dimensions import UNSEEN

#: How many examples are drawn for a concept that stores averages and no rows.
_MOST_DRAWN = 2_000


class Joined(NamedTuple):
    """The recalled examples followed by the new ones."""

    table: pl.DataFrame
    labels: list[Any]
    weights: Floats
    #: By concept, how many real examples those rows stand for.
    counts: dict[Any, int]
    #: How many of the new rows were left out, because the model holds them already.
    n_repeats: int


def join_examples(
    model: ConceptModel, X: Table, y: Any, sample_weight: Any, rng: np.random.Generator
) -> Joined:
    """Everything to learn from. A label joins the concept whose name it has, case and spaces aside."""
    if model.provenance.method != "concepts" or model.inputs.keys() - {"table"}:
        raise InputError(
            "Only a model that the default method learnt from a table can be updated. "
            "Learn this one again, from the earlier examples and the new ones together."
        )
    if any(isinstance(dimension, Fuzzy) for dimension in model.space.dimensions):
        raise InputError("A model with a fuzzy-valued column cannot be updated. Learn it again instead.")
    new = model.space.encode(X)
    codes, classes = encode_labels(y)
    if len(codes) != len(new):
        raise InputError(f"There are {len(new):,} rows but {len(codes):,} labels.")
    names = [*(_as_known(label, model) for label in classes.tolist()), None]
    given = checked_weights(sample_weight, len(new))
    fresh = ~_repeats(model, new, model.positions(names)[codes])
    new, codes, given = new[fresh], codes[fresh], given[fresh]
    recalled = [_recall(concept, rng) for concept in model]
    values = np.vstack([*(rows for rows, _ in recalled), new.values])
    labels = [concept.name for concept, (rows, _) in zip(model, recalled, strict=True) for _ in rows]
    weights = np.concatenate([*(weight for _, weight in recalled), given])
    counts: dict[Any, int] = {concept.name: concept.n_examples for concept in model}
    labelled = (codes >= 0) & (given > 0)
    for name, count in zip(
        names,
        example_counts(codes[labelled], repeats_of(given[labelled]), len(classes)).tolist(),
        strict=False,
    ):
        counts[name] = counts.get(name, 0) + count
    earlier = Points(model.space, values[: len(values) - len(new)])
    both = Points.joined([replace(earlier, censored=_at_limits(earlier)), new])
    table = _as_table(replace(both, unseen=new.unseen))
    return Joined(table, labels + [names[code] for code in codes], weights, counts, int((~fresh).sum()))


def _at_limits(points: Points) -> dict[int, Ints]:
    """Recalled values that lie at a limit of detection stand for those beyond it."""
    spans, values = points.space.spans, points.values
    return {
        at: (values[:, at] >= spans[1, at]).astype(np.int8) - (values[:, at] <= spans[0, at])
        for at, d in enumerate(points.space.dimensions)
        if spans is not None and isinstance(d, Linear) and (d.floor, d.ceiling) != (None, None)
    }


def _repeats(model: ConceptModel, points: Points, concepts: Ints) -> Bools:
    """The rows that their concept already stores. Where examples often coincide, a match proves nothing."""
    repeats = np.zeros(len(points), bool)
    for k, concept in enumerate(model):
        masses, rows = concept.masses, np.flatnonzero(concepts == k)
        if masses is not None and model.provenance.stored_rows and masses.n_parts >= 0.9 * concept.n_examples:
            stored = {position.tobytes() for position in masses.positions}
            repeats[rows] = [place.tobytes() in stored for place in points[rows].filled[:, masses.axes]]
    return repeats


def _as_known(label: Any, model: ConceptModel) -> Any:
    try:
        return model[label].name
    except InputError:
        return str(label) if isinstance(model.concepts[0].name, str) else label


def _recall(concept: Concept, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Values (rows, dimensions) that stand for the concept's examples, and their weights."""
    space, masses, extent = concept.space, concept.masses, concept.extent
    if extent is None or concept.usual is None or concept.n_examples < 1:
        raise InputError(f"The concept {concept.name!r} was not learnt from examples.")
    exact = extent.from_masses and masses is not None
    if masses is not None and exact:
        weights = masses.masses * float(concept.n_examples)
        # Equal rows were merged into one mass. In a sampled model, a heavy mass stands for unequal rows.
        merged = np.allclose(weights, weights.round(), rtol=1e-3) and concept.n_examples <= 50_000
        chosen = np.repeat(np.arange(len(weights)), weights.round().astype(int) if merged else 1)
        weights = np.ones(len(chosen)) if merged else weights
    else:
        count = min(concept.n_examples, _MOST_DRAWN)
        weights = np.full(count, concept.n_examples / count)
    coordinates = extent.centre + extent.spread * rng.standard_normal((len(weights), space.n_axes))
    if masses is not None and exact:
        coordinates[:, masses.axes] = masses.positions[chosen]
    else:
        coordinates[:, extent.axes] = _drawn(concept, len(weights), rng)
    values = space.decode(coordinates)
    stored = np.isin(np.arange(space.n_axes), extent.axes) & exact
    for at, dimension in enumerate(space.dimensions):
        own = slice(space.starts[at], space.starts[at + 1])
        if isinstance(dimension, Category):
            _settle_categories(
                values[:, at], coordinates[:, own], bool(stored[own].all()), dimension, concept, at, rng
            )
        elif isinstance(dimension, Linear):
            _settle_numbers(values[:, at], dimension, bool(stored[own].all()))
    for axis, at in enumerate(space.marked, int(space.starts[-1])):
        values[coordinates[:, axis] > 0.5, at] = np.nan
    values[:, concept.usual.measured == 0] = np.nan
    return values, weights


def _drawn(concept: Concept, count: int, rng: np.random.Generator) -> Floats:
    """Coordinates around the concept's prototypes, with the concept's covariance in all."""
    extent, masses = concept.extent, concept.masses
    assert extent is not None
    centre, noise = extent.centre[extent.axes], rng.standard_normal((count, len(extent.axes)))
    if masses is not None and np.array_equal(masses.axes, extent.axes):
        shares = masses.masses / masses.masses.sum(dtype=float)
        prototypes = (masses.positions - centre) @ extent.whitening.T
        between, directions = np.linalg.eigh(prototypes.T * shares @ prototypes)
        picks = np.searchsorted(np.cumsum(shares)[:-1], (np.arange(count) + 0.5) / count)
        noise = prototypes[picks] + noise * np.sqrt(np.clip(1 - between, 0.05, 1)) @ directions.T
    return centre + np.linalg.lstsq(extent.whitening, noise.T)[0].T


def _settle_numbers(values: Floats, dimension: Linear, stored: bool) -> None:
    """Undo the rounding of single precision, and keep to the range that was seen."""
    low, high = dimension.knots[0], dimension.knots[-1]
    np.clip(values, low, high, out=values)
    if dimension.form == "whole":
        np.round(values, out=values)
    elif stored and high > low:
        np.round(values, int(5 + np.log10(dimension.slope)), out=values)


def _settle_categories(
    values: Floats,
    coordinates: Floats,
    stored: bool,
    dimension: Category,
    concept: Concept,
    at: int,
    rng: np.random.Generator,
) -> None:
    """Blank the cells that had been filled in, and share out the categories that the axes do not tell."""
    assert concept.usual is not None
    shares = concept.usual.frequencies[at].copy()
    open_rows = np.arange(len(values))
    if stored:
        crisp = np.isclose(coordinates, 0, atol=1e-6) | np.isclose(coordinates, dimension.height)
        values[~crisp.all(axis=1)] = np.nan
        shares[: dimension.n_axes] = 0
        open_rows = np.flatnonzero(values == dimension.n_axes)
    elif dimension.n_axes >= len(shares) - 1:
        open_rows = np.flatnonzero(shares[values.astype(int)] == 0)
    if shares.any():
        spots = rng.permutation(np.arange(len(open_rows)) + 0.5) / max(len(open_rows), 1)
        values[open_rows] = np.searchsorted(np.cumsum(shares)[:-1] / shares.sum(), spots)


def _as_table(points: Points) -> pl.DataFrame:
    """The points as a user would have written them."""
    columns = []
    for at, dimension in enumerate(points.space.dimensions):
        column = pl.Series(dimension.name, points.values[:, at], nan_to_null=True)
        if isinstance(dimension, Category):
            words = dict(enumerate(dimension.categories))
            words |= {UNSEEN - nth: word for nth, word in enumerate(points.unseen.get(at, ()))}
            column = column.cast(pl.Int64).replace_strict(words, default=None, return_dtype=pl.String)
            only_truths = dimension.boolean and not points.unseen.get(at)
            column = column == "yes" if only_truths else column.cast(pl.Categorical)
        elif isinstance(dimension, Linear) and dimension.form == "date":
            column = (column * 86_400_000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
        elif at in points.censored:
            signs = pl.Series(np.array(["", ">", "<"])[points.censored[at]])
            column = (signs + column.cast(pl.String)).rename(dimension.name)
        columns.append(column)
    return pl.DataFrame(columns)


def periods_of(model: ConceptModel) -> dict[str | int, float]:
    return {d.name: d.period for d in model.space.dimensions if isinstance(d, Circular)}
