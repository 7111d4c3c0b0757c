"""What the user can say about a file, what learning remembers about it, and the limits on it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from conceptspace.errors import InputError

Kind: TypeAlias = Literal["number", "category", "boolean", "date"]

MAX_LINE_CHARACTERS = 4_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECIMAL_NAMES = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves open. Each field is the command-line option of the same name."""

    #: One character, or ``tab``, ``comma``, ``semicolon`` or ``space``.
    separator: str | None = None
    #: ``.`` or ``,`` (also ``point``, ``comma``): decides numbers such as 1,286.
    decimal: str | None = None
    #: A codec name, such as ``cp1250``.
    encoding: str | None = None
    #: A sheet's name, its number from 1, several of those, or ``all`` for every sheet with the same columns.
    sheet: str | tuple[str, ...] | None = None
    #: The row of column names, from 1; 0 when there is none.
    header_row: int | None = None
    #: ``dmy`` or ``mdy``: decides dates such as 01/02/2024.
    date_order: str | None = None
    #: Further spellings of a blank cell, such as ``-999``.
    blank: tuple[str, ...] = ()
    #: Columns to learn as categories, each cell as it is written.
    category: tuple[str, ...] = ()
    #: Columns to learn as numbers.
    number: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "separator", _SEPARATOR_NAMES.get(self.separator or "", self.separator))
        object.__setattr__(self, "decimal", _DECIMAL_NAMES.get(self.decimal or "", self.decimal))
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise InputError(f"--separator takes one plain character or 'tab', not {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal takes 'point' or 'comma', not {self.decimal!r}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"--date-order takes 'dmy' or 'mdy', not {self.date_order!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("--header-row counts from 1, and is 0 for a file without column names.")


@dataclass(frozen=True)
class Conventions:
    """How the learning file was written, so that a file too short to show it is read the same way.

    Plain JSON data to store with a model. What a new file shows by itself comes first.
    """

    #: ``decimal`` holds only for files with this separator; empty for workbooks and Parquet.
    separator: str = ""
    decimal: str | None = None
    date_order: str | None = None
    blank: tuple[str, ...] = ()
    #: By column, the spellings of a blank that were values there, such as NA for North America.
    literal: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: By column, the unit that was typed beside its numbers.
    units: dict[str, str] = field(default_factory=dict)
