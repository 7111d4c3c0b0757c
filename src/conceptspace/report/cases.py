"""Choosing which cases a report lists and draws, in memory that does not grow with the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from conceptspace._checks import require
from conceptspace._typing import Bools, Floats, Ints, Table
from conceptspace.language.verdicts import AMBIGUOUS, STATUSES, UNKNOWN, UNUSUAL
from conceptspace.model import ConceptModel
from conceptspace.model.checksum import Checksum
from conceptspace.report.plot.marks import MOST_EXAMPLES
from conceptspace.report.ranges import Bar, Ranges
from conceptspace.space import Points

MAX_CASES = 1_000


class Listed(NamedTuple):
    """A row of the report's table."""

    id: Any
    #: The label that came with the row, if any did.
    given: Any
    #: The nearest concept's position.
    concept: int
    status: str
    membership: float
    probability: float
    sentence: str
    runner_up: Any
    bars: list[Bar]


@dataclass(frozen=True, eq=False)
class _Part:
    """What is left of one batch."""

    points: Points
    #: (rows, 3): the id, the given label, and any verdict that was given.
    cells: np.ndarray
    status: Ints
    doubt: Floats
    #: The rows with the lowest lots are drawn on the map.
    lots: Floats

    def __getitem__(self, rows: Bools) -> "_Part":
        return _Part(
            self.points[rows], self.cells[rows], self.status[rows], self.doubt[rows], self.lots[rows]
        )


class Caseload:
    """Counts every row that it is given, and keeps the most doubtful of each status and a random sample."""

    def __init__(self, model: ConceptModel, max_cases: int | None = None, n_jobs: int | None = None) -> None:
        max_cases = MAX_CASES if max_cases is None else max_cases
        require(max_cases >= 0, f"max_cases cannot be negative, as {max_cases} is.")
        self.model, self._most, self._n_jobs = model, max_cases, n_jobs
        self.counts = np.zeros(len(STATUSES), int)
        self.is_labelled = False
        self._checksum = Checksum()
        self._parts: list[_Part] = []
        self._rng = np.random.default_rng(0)

    def add(
        self,
        X: Table,
        ids: Any = None,
        labels: Any = None,
        verdicts: pl.DataFrame | None = None,
        files: Sequence[Path] = (),
    ) -> None:
        """Take a batch. ``verdicts`` replace the model's own: those of an audit, or of recordings' votes.

        ``files`` are those that the rows were measured from, if each has one.
        """
        points, before = self.model.space.encode(X), self.counts.sum()
        cells = np.empty((len(points), 3), object)
        ids = np.arange(before + 1, before + 1 + len(points)) if ids is None else ids
        given = {"id": ids, "label": labels, "verdict": None if verdicts is None else verdicts.to_dicts()}
        for at, (name, column) in enumerate(given.items()):
            if column is not None:
                column = np.asarray(column, object)
                require(
                    column.shape == (len(points),), f"Give one {name} for each of the {len(points):,} rows."
                )
                cells[:, at] = column
        if not len(points):
            return
        self.is_labelled |= labels is not None
        blocks = self.model.by_block(self._doubts, points, self._n_jobs)
        status, doubt = map(np.concatenate, zip(*blocks, strict=True))
        if verdicts is not None:
            status = np.array(list(map(STATUSES.index, verdicts["status"])))
            doubt = (
                verdicts["suspicion"].fill_null(0).to_numpy() if "suspicion" in verdicts.columns else doubt
            )
        self._checksum = self._checksum.plus(Checksum.of_files(files) if files else Checksum.of(points))
        self.counts += np.bincount(status, minlength=len(STATUSES))
        self._parts.append(_Part(points, cells, status, doubt, self._rng.random(len(points))))
        kept = zip(self._most_doubtful(np.full(len(STATUSES), self._most)), self._sampled(), strict=True)
        parts = (part[doubtful | drawn] for part, (doubtful, drawn) in zip(self._parts, kept, strict=True))
        self._parts = [part for part in parts if len(part.points)]

    def _doubts(self, points: Points) -> tuple[Ints, Floats]:
        verdicts = self.model.verdicts(points)
        doubt = np.select(
            [verdicts.status == UNKNOWN, verdicts.status == AMBIGUOUS, verdicts.status == UNUSUAL],
            [verdicts.novelty, -verdicts.probability, verdicts.oddities.max(axis=1)],
            -verdicts.probability * verdicts.membership,
        )
        return verdicts.status, doubt

    @property
    def is_training_set(self) -> bool:
        """Whether the rows so far are those that the model learnt from."""
        return self.model.provenance.checksum.matches(self._checksum)

    @property
    def quotas(self) -> Ints:
        """How many of each status are listed: equal shares, with what one cannot use going to the others."""
        quotas, left = np.zeros(len(STATUSES), int), self._most
        for rank, status in enumerate(np.argsort(self.counts, kind="stable")):
            quotas[status] = min(self.counts[status], left // (len(STATUSES) - rank))
            left -= quotas[status]
        return quotas

    def listed(self) -> list[Listed]:
        """Unknown, ambiguous, unusual and typical cases, each with the most doubtful first."""
        if not self._parts:
            return []
        parts = [p[rows] for p, rows in zip(self._parts, self._most_doubtful(self.quotas), strict=True)]
        ranges = Ranges(self.model.phrases)
        rows = [row for part in parts if len(part.points) for row in self._rows(part, ranges)]
        status, doubt = np.hstack([(part.status, part.doubt) for part in parts])
        return [rows[at] for at in np.lexsort((-doubt, -status))]

    def _rows(self, part: _Part, ranges: Ranges) -> Iterator[Listed]:
        for row, e in enumerate(self.model.explain(part.points, self._n_jobs)):
            name, given, vote = part.cells[row]
            k = self.model.index(e.nearest if vote is None else vote["nearest"])
            bars = ranges.of_case(
                k, part.points, row, e if self.model.concepts[k].name == e.nearest else None
            )
            case = Listed(
                name, given, k, e.status, e.membership, e.probability, e.sentence, e.runner_up, bars
            )
            if vote is not None:
                voted = {field: vote[field] for field in ("status", "membership", "probability", "runner_up")}
                case = case._replace(sentence=vote["reason"], **voted)
            yield case

    def sample(self) -> tuple[Points | None, np.ndarray | None]:
        """Random rows for the map, and their labels if they have any."""
        if not self._parts:
            return None, None
        parts = [part[rows] for part, rows in zip(self._parts, self._sampled(), strict=True)]
        labels = np.concatenate([part.cells[:, 1] for part in parts]) if self.is_labelled else None
        return Points.joined([part.points for part in parts]), labels

    def _most_doubtful(self, quotas: Ints) -> list[Bools]:
        status, doubt = np.hstack([(part.status, part.doubt) for part in self._parts])
        chosen = np.zeros(len(status), bool)
        for kind, quota in enumerate(quotas):
            rows = np.flatnonzero(status == kind)
            chosen[rows[np.argsort(-doubt[rows], kind="stable")[:quota]]] = True
        return self._by_part(chosen)

    def _sampled(self) -> list[Bools]:
        lots = np.concatenate([part.lots for part in self._parts])
        last = min(MOST_EXAMPLES, len(lots)) - 1
        return self._by_part(lots <= np.partition(lots, last)[last])

    def _by_part(self, chosen: Bools) -> list[Bools]:
        return np.split(chosen, np.cumsum([len(part.points) for part in self._parts])[:-1])
