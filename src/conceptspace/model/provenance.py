"""How a model came about."""

from typing import Any

import numpy as np

from conceptspace._record import Record
from conceptspace._typing import Floats, Ints


class Confusion(Record, frozen=True):
    """Counts (true concept, answer) for rows that the answering model had not learnt from."""

    counts: np.ndarray

    @classmethod
    def of(cls, truth: Ints, answers: Ints, n_concepts: int) -> "Confusion":
        pairs = np.bincount(truth * n_concepts + answers, minlength=n_concepts**2)
        return cls(pairs.reshape(n_concepts, n_concepts))

    @property
    def sizes(self) -> Ints:
        """Rows per true concept."""
        return self.counts.sum(axis=1)

    @property
    def mistakes(self) -> Ints:
        """The counts without the right answers."""
        return self.counts - np.diag(self.counts.diagonal())

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / max(self.counts.sum(), 1))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        right, total, z = self.counts.trace(), max(self.counts.sum(), 1), 1.96
        middle, reach = right + z**2 / 2, z * np.sqrt(right * (1 - right / total) + z**2 / 4)
        return float(max(middle - reach, 0) / (total + z**2)), float((middle + reach) / (total + z**2))

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest concept."""
        return float(self.sizes.max() / max(self.counts.sum(), 1))

    @property
    def recalls(self) -> Floats:
        """Accuracy per true concept, or NaN where it has no rows."""
        return self.counts.diagonal() / np.where(self.sizes > 0, self.sizes, np.nan)


class Provenance(Record, frozen=True):
    """What a methods section would state. Nothing here changes a verdict."""

    #: The name that ``--method`` takes.
    method: str = "hand-written"
    #: The learner's parameters, and what it chose for itself.
    settings: dict[str, Any] = {}  # noqa: RUF012
    #: The column that held the labels.
    label: str | None = None
    held_out: Confusion | None = None
    #: How the rows were held out, such as "5-fold cross-validation".
    validation: str = ""
    #: How many masses are exact copies of training rows.
    stored_rows: int = 0
