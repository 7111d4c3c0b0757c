"""Learning from the files of a table: one pass to settle the columns, and one to summarise the rows."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from conceptspace.distributed.files import Notes, numbered, watched
from conceptspace.distributed.fitting import fit_classifier, fit_clusterer
from conceptspace.distributed.summary import Batch, Source, Summary, summarise
from conceptspace.distributed.workers import Workers
from conceptspace.errors import InputError
from conceptspace.model import ConceptModel
from conceptspace.tables import Examples, ReadOptions, read_examples
from conceptspace.tables.examples import with_categories
from conceptspace.tables.labels import tidy_labels
from conceptspace.tables.parts import Part, PartReader, glimpse, joined
from conceptspace.tables.words import merge_spellings

_GLIMPSED_ROWS, _GLIMPSED_CELLS = 50_000, 5_000_000
#: These count or number the rows of the glimpses. The second pass says the same of the parts themselves.
_NOTES_ON_ROWS = ("taken as not measured", " no label", "Labels that differ")


@dataclass(frozen=True)
class PartedTable:
    """A table's files, with what a glimpse of each has settled about the columns."""

    workers: Workers
    parts: Sequence[Part]
    reader: PartReader
    #: The glimpses, read as one table.
    examples: Examples

    @classmethod
    def read(
        cls,
        workers: Workers,
        parts: Sequence[Part],
        *,
        label: str | None,
        id_column: str | None,
        options: ReadOptions,
        group: str | None = None,
        weight: str | None = None,
        **choices: Any,
    ) -> "PartedTable":
        """The keywords are those of ``read_examples``."""
        named = [name for name in (label, id_column, group, weight) if name is not None]
        shares = _GLIMPSED_ROWS // len(parts), _GLIMPSED_CELLS // len(parts)
        grids = watched(workers.map(glimpse, parts, options, named, *shares), len(parts), "Looking at")
        whole = joined([(part, grid) for part, grid in zip(parts, grids, strict=True) if grid])
        settings: dict[str, Any] = {
            "label": label,
            "id_column": id_column,
            "group": group,
            "weight": weight,
            **choices,
        }
        examples = read_examples(whole, options=options, **settings)
        notes = [line for line in examples.notes if not any(words in line for words in _NOTES_ON_ROWS)]
        notes.insert(0, f"The columns were judged on {len(examples.ids):,} rows, from every part.")
        label = None if examples.labels is None else examples.labels.name
        id_column = id_column and examples.ids.name
        group = None if examples.groups is None else examples.groups.name
        reader = PartReader(examples.kinds, examples.conventions, options, label, id_column, group, weight)
        return cls(workers, parts, reader, replace(examples, notes=tuple(notes)))

    def learn(self, estimator: Any, tell: Callable[[str], None]) -> None:
        """Fit a classifier."""
        summary, features = self._summary(estimator, tell)
        merged: list[str] = []
        labels = tidy_labels(pl.Series(summary.labels.tolist(), dtype=pl.String), merged)
        if not labels.count():
            raise InputError("No row has a label.")
        groups = None
        if self.reader.group is not None:
            groups = merge_spellings(pl.Series(summary.groups.tolist(), dtype=pl.String))[0]
        fit_classifier(estimator, summary, features, labels, groups, self._source)
        estimator.notes_ += merged

    def cluster(self, estimator: Any, tell: Callable[[str], None]) -> None:
        """Fit a clusterer."""
        fit_clusterer(estimator, *self._summary(estimator, tell), self._source)

    def tables(
        self, answer: Callable[..., Iterable[pl.DataFrame]], model: ConceptModel
    ) -> Iterator[pl.DataFrame]:
        """What ``answer(model, ids, features, n_jobs)`` yields for each part, with the ids first."""
        shared = self.reader, answer, self.workers.share(model), self.workers.n_jobs
        return numbered(self.workers.stream(_answer, self.parts, *shared), self.reader.id_column)

    @property
    def _source(self) -> Source:
        return Source(self.workers, lambda: self.parts, functools.partial(_batch, self.reader))

    def _summary(self, estimator: Any, tell: Callable[[str], None]) -> tuple[Summary, pl.DataFrame]:
        notes = Notes(tell)

        def watch(summaries: Iterator[Summary | None]) -> Iterator[Summary | None]:
            for part, summary in zip(
                self.parts, watched(summaries, len(self.parts), "Summarising"), strict=True
            ):
                notes.add(part, () if summary is None else summary.notes)
                yield summary

        summary = summarise(self._source, estimator.random_state, watch)
        return summary, with_categories(summary.table, self.reader.kinds)


def _batch(reader: PartReader, part: Part) -> Batch | None:
    if (rows := reader.read(part)) is None:
        return None
    return Batch(part.number, rows.features, rows.labels, rows.weights, rows.groups, tuple(rows.notes))


def _answer(
    part: Part, reader: PartReader, answer: Callable[..., Any], model: ConceptModel, n_jobs: int | None
) -> Iterable[pl.DataFrame]:
    return () if (rows := reader.read(part)) is None else answer(model, rows.ids, rows.features, n_jobs)
