"""How a model came about."""

from typing import Any

from conceptspace._record import Record
from conceptspace.model.checksum import Checksum
from conceptspace.model.performance import Confusion


class Provenance(Record, frozen=True):
    """What a methods section would state. Nothing here changes a verdict."""

    #: The name that ``--method`` takes.
    method: str = "hand-written"
    #: The learner's parameters, and what it chose for itself.
    settings: dict[str, Any] = {}  # noqa: RUF012
    #: The column that held the labels.
    label: str | None = None
    #: The answers for examples that the answering model had not learnt from.
    held_out: Confusion | None = None
    #: How the rows were held out, such as "5-fold cross-validation".
    validation: str = ""
    #: How many masses are exact copies of training rows.
    stored_rows: int = 0
    #: The version of conceptspace that learnt it.
    version: str | None = None
    #: The column whose rows were held out together.
    group: str | None = None
    #: Of all that it was learnt from.
    checksum: Checksum = Checksum()
    #: For each table that the default learner was given, its number of rows and its witnesses.
    tables: tuple[tuple[int, tuple[int, ...]], ...] = ()
