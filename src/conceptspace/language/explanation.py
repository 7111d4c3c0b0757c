"""Plain data about one case, and the sequence that holds it for many."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, repeat
from typing import Any, overload

import msgspec
import numpy as np

from conceptspace.concepts import Label
from conceptspace.language.evidence import Evidence, Reader
from conceptspace.language.grammar import counted
from conceptspace.language.phrases import Phrases
from conceptspace.language.reasons import Contest, oddities
from conceptspace.language.sentences import write_sentences
from conceptspace.language.verdicts import STATUSES, UNKNOWN, Verdicts
from conceptspace.space import Points
from conceptspace.space.text import find_name

__all__ = ["Evidence", "Explanation", "Explanations", "Findings"]

VERDICT_FIELDS = (
    "label",
    "status",
    "nearest",
    "membership",
    "probability",
    "novelty",
    "runner_up",
    "sentence",
    "p_value",
)


class Explanation(msgspec.Struct, frozen=True, eq=False):
    """A verdict with its reasons, strongest first. ``str()`` gives the sentence."""

    #: None when the status is ``unknown``.
    label: Label | None
    status: str
    nearest: Label
    membership: float
    probability: float
    novelty: float
    runner_up: Label | None
    sentence: str
    #: The share of the nearest concept's new cases that would lie farther out.
    p_value: float
    # Most callers never look at the evidence, so it stays in its block's arrays until they do.
    _findings: "Findings"
    _row: int

    @property
    def because(self) -> tuple[Evidence, ...]:
        """What favours the nearest concept over the runner-up."""
        return self._findings.evidence(0, self._row)

    @property
    def but(self) -> tuple[Evidence, ...]:
        """What stands out from the nearest concept's usual values, whatever the status."""
        return self._findings.evidence(1, self._row)

    @property
    def against(self) -> tuple[Evidence, ...]:
        """What favours the runner-up."""
        return self._findings.evidence(2, self._row)

    def as_dict(self) -> dict[str, Any]:
        """Every field, with each piece of evidence as a dict."""
        return {field: getattr(self, field) for field in VERDICT_FIELDS} | {
            field: [msgspec.structs.asdict(piece) for piece in getattr(self, field)]
            for field in ("because", "but", "against")
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(self.sentence)

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Explanation, {self.status}: {self.sentence}>"

    def _repr_html_(self) -> str:
        from conceptspace.report.notebook import explanation_html

        return explanation_html(self)


class Findings:
    """The verdicts, reasons and sentences of one block of points."""

    def __init__(
        self, phrases: Phrases, points: Points, verdicts: Verdicts, openings: Mapping[int, str]
    ) -> None:
        contest = Contest(phrases, points, verdicts.nearest, verdicts.runner_up)
        self._picks = contest.reasons(), oddities(points, verdicts, phrases), contest.reasons(-1)
        self._reader, self._nearest = Reader.of(phrases, points), verdicts.nearest
        names = np.array([*(concept.name for concept in phrases.concepts), None], object)
        sentences = write_sentences(phrases, points, verdicts, self._picks, contest, openings)
        self.columns: dict[str, np.ndarray] = {
            "label": names[np.where(verdicts.status == UNKNOWN, -1, verdicts.nearest)],
            "status": np.array(STATUSES, object)[verdicts.status],
            "nearest": names[verdicts.nearest],
            "membership": verdicts.membership,
            "probability": verdicts.probability,
            "novelty": verdicts.novelty,
            "runner_up": names[verdicts.runner_up],
            "sentence": np.array(sentences, object),
            "p_value": verdicts.p_value,
        }

    def __len__(self) -> int:
        return len(self._nearest)

    def __iter__(self) -> Iterator[Explanation]:
        columns = (self.columns[field].tolist() for field in VERDICT_FIELDS)
        return map(Explanation, *columns, repeat(self), range(len(self)))

    def __getitem__(self, row: int) -> Explanation:
        cells: list[Any] = [*(self.columns[field].item(row) for field in VERDICT_FIELDS), self, row]
        return Explanation(*cells)

    def evidence(self, role: int, row: int) -> tuple[Evidence, ...]:
        return self._reader.evidence(self._picks[role], row, self._nearest[row])


class Explanations(Sequence[Explanation]):
    """One :class:`Explanation` per row, each made when it is asked for."""

    def __init__(self, blocks: Sequence[Findings]) -> None:
        self._blocks = blocks
        self._starts = [0, *accumulate(map(len, blocks))]

    def column(self, field: str) -> list[Any]:
        """One field of every row, such as ``"status"``, without making the rows."""
        field = find_name(field, VERDICT_FIELDS, "field")
        return list(chain.from_iterable(block.columns[field].tolist() for block in self._blocks))

    @property
    def sentences(self) -> list[str]:
        return self.column("sentence")

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Explanation]:
        return chain.from_iterable(self._blocks)

    @overload
    def __getitem__(self, rows: int) -> Explanation: ...
    @overload
    def __getitem__(self, rows: slice) -> list[Explanation]: ...
    def __getitem__(self, rows: int | slice) -> Explanation | list[Explanation]:
        if isinstance(rows, slice):
            return [self[row] for row in range(len(self))[rows]]
        row = range(len(self))[rows]
        block = bisect_right(self._starts, row) - 1
        return self._blocks[block][row - self._starts[block]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        shown = "".join(f"\n  {explanation}" for explanation in self[:5])
        return f"<Explanations of {counted(len(self), 'row')}{shown}{' …' * (len(self) > 5)}>"

    def _repr_html_(self) -> str:
        from conceptspace.report.notebook import explanations_html

        return explanations_html(self)
