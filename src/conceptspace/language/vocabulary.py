"""The words in which a model speaks."""

from typing import Any

from conceptspace._record import Record
from conceptspace.space import Space


class Vocabulary(Record, frozen=True):
    """What to call a case, and each dimension's name and unit where its header does not tell."""

    noun: str = "case"
    names: dict[str, str] = {}  # noqa: RUF012
    units: dict[str, str] = {}  # noqa: RUF012

    @classmethod
    def of(cls, words: Any, space: Space) -> "Vocabulary":
        """The vocabulary that an estimator's ``words`` parameter stands for."""
        return cls() if words is None else words

    def name(self, dimension: str) -> str:
        return self.names.get(dimension, dimension.replace("_", " "))

    def amount(self, dimension: str, value: Any) -> str:
        """A cell with its unit."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        text = f"{value:.4g}" if isinstance(value, float) else str(value)
        return f"{text} {self.units.get(dimension, '')}".strip()
