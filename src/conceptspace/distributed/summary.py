"""A bounded, weighted sample that stands for any number of rows.

Each row draws a random key, and those with the lowest keys stay: in the whole table, in each concept, and in
each group. So the summary of two summaries is that of all their rows, wherever the parts were read.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np

from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.distributed.workers import Workers
from conceptspace.errors import InputError
from conceptspace.learn.training import checked_weights, encode_cells, rank_within
from conceptspace.space.columns import as_frame
from conceptspace.space.limits import MAX_CONCEPTS

#: The rows that are drawn evenly; fewer of a wide table. Rare concepts and groups each add up to a quarter.
MAX_ROWS, _LEAST_ROWS, _MOST_CELLS = 50_000, 5_000, 10_000_000
_LEAST_PER_CONCEPT = 20


class Batch(NamedTuple):
    """The rows of one part."""

    number: int
    table: Table
    labels: Any = None
    weights: Any = None
    groups: Any = None
    notes: tuple[str, ...] = ()

    def checked_weights(self) -> Floats:
        """Unlike a whole table, a part may have no weight at all."""
        if self.weights is not None and not np.asarray(self.weights).any():
            return np.zeros(len(self.table))
        return checked_weights(self.weights, len(self.table))


class Source(NamedTuple):
    """A table in parts. ``load(item)`` runs on a worker, and gives None for a part without rows."""

    workers: Workers
    items: Callable[[], Iterable[Any]]
    load: Callable[[Any], Batch | None]


@dataclass
class Cutoffs:
    """By label, a key above which no row can be drawn any more. They save sending rows, and no more."""

    keys: dict[Any, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Summary:
    """Some of the rows, in the table's order. Labels and groups are objects, and None where blank."""

    table: Table
    labels: np.ndarray
    groups: np.ndarray
    own_weights: Floats
    keys: Floats
    #: By label, the number and the weight of all the rows.
    counts: Counter[Any]
    totals: Counter[Any]
    #: The rows with nothing measured, which count nowhere else.
    n_empty: int
    notes: tuple[str, ...]

    @classmethod
    def of(cls, batch: Batch, seed: int, cutoffs: Cutoffs) -> "Summary":
        weights, empty = batch.checked_weights(), _empty_rows(batch.table)
        rows = np.flatnonzero((weights > 0) & ~empty)
        (codes, names), (members, groups) = (
            _coded(cells, len(weights)) for cells in (batch.labels, batch.groups)
        )
        counts, totals = (
            Counter(dict(zip(names, np.bincount(codes[rows], amounts, len(names)).tolist(), strict=True)))
            for amounts in (None, weights[rows])
        )
        keys = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[batch.number])).random(
            len(weights)
        )
        _, drawn, first = _staying(keys[rows], codes[rows], members[rows], _most(batch.table))
        highest = np.array([cutoffs.keys.get(name, 1.0) for name in names])[codes[rows]]
        rows = rows[first | (drawn & (keys[rows] <= highest))]
        kept = _take(batch.table, rows), names[codes[rows]], groups[members[rows]], weights[rows], keys[rows]
        return cls(*kept, +counts, +totals, int(empty.sum()), batch.notes)

    def __add__(self, later: "Summary") -> "Summary":
        both = Summary(
            _stack(self.table, later.table),
            **{name: np.r_[getattr(self, name), getattr(later, name)] for name in _BY_ROW},
            counts=self.counts + later.counts,
            totals=self.totals + later.totals,
            n_empty=self.n_empty + later.n_empty,
            notes=self.notes + later.notes,
        )
        rows = np.flatnonzero(np.logical_or(*both._reasons[1:]))
        return replace(
            both, table=_take(both.table, rows), **{name: getattr(both, name)[rows] for name in _BY_ROW}
        )

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def is_whole(self) -> bool:
        return len(self) == self.counts.total()

    @property
    def even(self) -> Bools:
        """The rows that are a plain random sample, with no favour for what is rare."""
        return self._reasons[0]

    @property
    def weights(self) -> Floats:
        """Each concept's add up to its weight in the table. A row kept for its group stands for itself."""
        if self.is_whole:
            return self.own_weights
        (codes, names), drawn = _coded(self.labels, len(self)), self._reasons[1]
        shared, alone = (np.bincount(codes, self.own_weights * rows, len(names)) for rows in (drawn, ~drawn))
        rest = np.array([self.totals[name] for name in names]) - alone
        return self.own_weights * np.where(drawn, rest[codes] / shared[codes], 1)

    def cutoffs(self) -> Cutoffs:
        """Those of the labels that have already lost rows."""
        (codes, names), (even, drawn, _) = _coded(self.labels, len(self)), self._reasons
        highest = np.zeros(len(names))
        np.maximum.at(highest, codes[drawn], self.keys[drawn])
        highest[1:] = np.maximum(highest[1:], self.keys[even & (codes > 0)].max(initial=0))
        kept = np.bincount(codes[drawn], minlength=len(names))
        return Cutoffs({name: highest[k] for k, name in enumerate(names) if kept[k] < self.counts[name]})

    @functools.cached_property
    def _reasons(self) -> tuple[Bools, Bools, Bools]:
        codes, members = (_coded(cells, len(self))[0] for cells in (self.labels, self.groups))
        return _staying(self.keys, codes, members, _most(self.table))


_BY_ROW = ("labels", "groups", "own_weights", "keys")


def summarise(source: Source, seed: int, watch: Callable[[Iterator[Any]], Iterable[Any]] = iter) -> Summary:
    """Reduce each part on a worker, and merge the results as they pass through ``watch``."""
    summary, cutoffs = None, Cutoffs()
    for part in watch(source.workers.map(_summary_of, source.items(), source.load, seed, cutoffs)):
        if part is not None:
            summary = part if summary is None else summary + part
            cutoffs.keys = summary.cutoffs().keys  # Tasks that are yet to be sent will see these.
    if not summary:
        raise InputError("There are no rows to learn from.")
    return summary


def _summary_of(
    item: Any, load: Callable[[Any], Batch | None], seed: int, cutoffs: Cutoffs
) -> Summary | None:
    return None if (batch := load(item)) is None else Summary.of(batch, seed, cutoffs)


def _staying(keys: Floats, codes: Ints, members: Ints, most: int) -> tuple[Bools, Bools, Bools]:
    """The rows that are drawn evenly, those drawn evenly or for their concept, and those for their group."""
    n_concepts = int(np.count_nonzero(np.bincount(codes)[1:]))
    if n_concepts > MAX_CONCEPTS:
        raise InputError(f"There are over {MAX_CONCEPTS:,} different labels, which is the limit.")
    # Rows without a label are drawn apart, or they could crowd the others out.
    even = _lowest(keys, codes > 0, most) | _lowest(keys, codes == 0, most)
    drawn, first = even, np.zeros(len(keys), bool)
    if n_concepts and not even.all():
        drawn = even | (rank_within(codes, keys) < max(most // 4 // n_concepts, _LEAST_PER_CONCEPT))
    if members.any():
        pairs = np.unique(members * (codes.max() + 1) + codes, return_inverse=True)[1]
        first = _lowest(keys, (rank_within(pairs, keys) == 0) & (members > 0), most // 4)
    return even, drawn, first


def _lowest(keys: Floats, among: Bools, count: int) -> Bools:
    return among if among.sum() <= count else among & (keys < np.partition(keys[among], count)[count])


def _most(table: Table) -> int:
    return min(max(_MOST_CELLS // max(table.shape[1], 1), _LEAST_ROWS), MAX_ROWS)


def _coded(cells: Any, n_rows: int) -> tuple[Ints, np.ndarray]:
    """Codes into the distinct cells, the first of which is None."""
    if cells is None:
        return np.zeros(n_rows, np.intp), np.array([None])
    codes, distinct = encode_cells(cells)
    return codes + 1, np.array([None, *distinct.tolist()], object)


def _empty_rows(table: Table) -> Bools:
    if (frame := as_frame(table)) is not None:
        return frame.select(empty=nw.all_horizontal(nw.all().is_null(), ignore_nulls=True))[
            "empty"
        ].to_numpy()
    return np.asarray((table != table).all(axis=1))


def _take(table: Table, rows: Ints) -> Table:
    return table[rows] if (frame := as_frame(table)) is None else frame[rows].to_native()


def _stack(first: Table, second: Table) -> Table:
    if as_frame(first) is None:
        return np.concatenate([first, second])
    # A column of numbers is text in the parts where some are censored.
    frames = as_frame(first), as_frame(second)
    texts = [
        name
        for name, dtype in frames[0].schema.items()
        if (dtype == nw.String) != (frames[1].schema[name] == nw.String)
    ]
    return nw.concat(
        [f.with_columns(nw.col(texts).cast(nw.String)) if texts else f for f in frames]
    ).to_native()
