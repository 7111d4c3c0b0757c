"""Where a table starts among the first rows of a file, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.limits import check_width
from conceptspace.space.text import fold
from conceptspace.tables.numbers import UNITS

#: How many rows are searched for the column names.
HEAD_ROWS = 200

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,/:\s-]*([eE][-+]?\d+)?")
_UNNAMED = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


@dataclass(frozen=True)
class Header:
    """The columns of a table. ``names`` are distinct: nameless and repeated ones get their position."""

    names: tuple[str, ...]
    unnamed: frozenset[str]
    #: The names that the file gives to more than one column, by each of those columns.
    repeated: dict[str, str]
    #: What to add to the error if a column is not found.
    advice: str = ""

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Header":
        check_width(len(cells))
        written = [" ".join(cell.split()) for cell in cells]
        # Polars takes a name like ^this$ for a pattern, so such a name is put in brackets.
        written = [re.sub(r"^\^.*\$$", r"(\g<0>)", cell) for cell in written]
        counts = Counter(written)
        names: dict[str, None] = {}
        unnamed, repeated = set(), {}
        for position, cell in enumerate(written, 1):
            name = cell
            if nameless := _UNNAMED.fullmatch(cell):
                name = f"column {position}"
            while name in names or (nameless and name in counts):
                name = f"{name} (column {position})"
            names[name] = None
            if nameless:
                unnamed.add(name)
            elif counts[cell] > 1:
                repeated[name] = cell
        return cls(tuple(names), frozenset(unnamed), repeated)

    def check_distinct(self, needed: Collection[str]) -> None:
        """Refuse to choose between columns of one name."""
        for name, written in self.repeated.items():
            if name in needed:
                places = [
                    str(self.names.index(twin) + 1) for twin, cell in self.repeated.items() if cell == written
                ]
                raise InputError(
                    f"Columns {' and '.join(places[:5])} have the same name, {written!r}. Rename all but one."
                )


@dataclass(frozen=True)
class Grid:
    """An opened table: its cells as text, or typed where the file stores types."""

    header: Header
    batches: Iterator[pl.DataFrame]
    #: Empty unless the file is text.
    separator: str = ""


def find_table(
    head: Sequence[Sequence[str]], header_row: int | None, wanted: Collection[str], notes: list[str]
) -> tuple[list[str], int]:
    """Return the cells of the row of column names, and the index of the row where the data starts.

    ``wanted`` holds names that the caller expects to find.
    """
    rows = [[cell.strip() for cell in row] for row in head]
    if not any(map(any, rows)):
        raise InputError("The file is empty.")
    if header_row == 0:
        return [""] * max(map(len, rows)), 0
    if header_row is None:
        at = _header_index(rows, {fold(name) for name in wanted})
        if any(map(any, rows[:at])):
            notes.append(
                f"Took the column names from row {at + 1} and skipped what is above it "
                "(--header-row chooses another)."
            )
    else:
        at = header_row - 1
        if at >= len(rows) or not any(rows[at]):
            raise InputError(f"--header-row is {header_row}, but that row is empty.")
    if at + 1 < len(rows) and _holds_units(rows[at + 1]) and any(map(_has_number, rows[at + 2 :])):
        notes.append(f"Skipped row {at + 2}, which holds units.")
        return rows[at], at + 2
    return rows[at], at + 1


def _header_index(rows: list[list[str]], wanted: set[str]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    sizes = sorted(filter(None, filled))
    usual = sizes[len(sizes) * 3 // 4]
    wide = [index for index, size in enumerate(filled) if 2 * size > usual]
    full = next(index for index in wide if filled[index] >= usual)
    # Titles, export details and group names come first, and have fewer cells than the table's rows.
    leading = [index for index in wide if index <= filled.index(sizes[-1])]
    matches = {index: len(wanted.intersection(map(fold, rows[index]))) for index in leading}
    if any(matches.values()):
        return max(leading, key=lambda index: (matches[index], filled[index]))
    below = rows[full + 1 :]
    if not _has_number(rows[full]) and not _holds_units(rows[full]) and any(map(_has_number, below)):
        return full
    if _looks_like_data(rows[leading[0]], rows[leading[0] + 1 :]):
        raise InputError(
            f"Row {leading[0] + 1} looks like data, not column names. Give --header-row 0 if the file has "
            f"no names, or --header-row {leading[0] + 1} if these are the names."
        )
    return leading[0]


def _has_number(row: list[str]) -> bool:
    return any(map(_NUMERIC.fullmatch, row))


def _holds_units(row: list[str]) -> bool:
    cells = [cell.strip("()[]") for cell in row if cell not in ("", "-")]
    return 2 * sum(cell in UNITS for cell in cells) > len(cells) and not _has_number(row)


def _looks_like_data(row: list[str], below: list[list[str]]) -> bool:
    """Names can be numbers, such as wavelengths, but then they count up and any word among them is unique."""
    numbers = [cell for cell in row if _NUMERIC.fullmatch(cell)]
    words = [(at, cell) for at, cell in enumerate(row) if cell and not _NUMERIC.fullmatch(cell)]
    if not words:
        return numbers != [str(count) for count in range(len(numbers))]
    return bool(numbers) and any(other[at : at + 1] == [cell] for at, cell in words for other in below)
