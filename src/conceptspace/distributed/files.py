"""Working through the files of a table, with the rows and notes in the order of the whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import polars as pl

from conceptspace._progress import report
from conceptspace.distributed.workers import Workers
from conceptspace.errors import InputError
from conceptspace.model import ConceptModel
from conceptspace.model.reading import cases_for
from conceptspace.model.results import classified
from conceptspace.tables import ReadOptions
from conceptspace.tables.parts import Part, reading
from conceptspace.tables.rows import NO_ROWS

Item = TypeVar("Item")

_MOST_NOTES = 20


@dataclass
class Notes:
    """Passes each remark on once, with the first part that it was made about."""

    tell: Callable[[str], None]
    said: set[str] = field(default_factory=set)

    def add(self, part: Part, lines: Iterable[str]) -> None:
        for line in lines:
            if line not in self.said and len(self.said) <= _MOST_NOTES:
                self.said.add(line)
                enough = len(self.said) > _MOST_NOTES
                self.tell("Further notes on the parts are not shown." if enough else f"{part.name}: {line}")


def watched(results: Iterable[Item], count: int, stage: str) -> Iterator[Item]:
    """Report each part as it is done."""
    for at, result in enumerate(results, 1):
        report(f"{stage} part {at:,} of {count:,}")
        yield result


def numbered(tables: Iterable[pl.DataFrame], id_column: str | None) -> Iterator[pl.DataFrame]:
    """Without an id column, let the first column count the rows on through all the parts."""
    done = 0
    for table in tables:
        if id_column is None:
            rows = pl.int_range(done + 1, done + table.height + 1, eager=True)
            table = table.with_columns(rows.alias(table.columns[0]))
        done += table.height
        report(f"Classified {done:,} rows")
        yield table
    if not done:
        raise InputError(NO_ROWS)


def classified_parts(
    workers: Workers,
    model: ConceptModel,
    parts: Sequence[Part],
    id_column: str | None,
    options: ReadOptions,
    tell: Callable[[str], None],
    copy: Sequence[str] = (),
    every_concept: bool = False,
) -> Iterator[pl.DataFrame]:
    """The rows that ``classify`` writes, in batches."""
    notes, shared = Notes(tell), workers.share(model)

    def tables() -> Iterator[pl.DataFrame]:
        for part, table, lines in workers.stream(
            _classify, parts, shared, id_column, options, copy, every_concept, workers.n_jobs
        ):
            notes.add(part, lines)
            yield table

    return numbered(tables(), id_column)


def _classify(
    part: Part,
    model: ConceptModel,
    id_column: str | None,
    options: ReadOptions,
    copy: Sequence[str],
    every_concept: bool,
    n_jobs: int | None,
) -> Iterator[tuple[Part, pl.DataFrame, Any]]:
    with reading(part):
        for cases in cases_for(model, part.path, id_column, options=options, copy=copy):
            yield part, classified(model, cases, every_concept, n_jobs), cases.notes
