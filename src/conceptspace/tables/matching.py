"""Finding a file's columns by name, and joining tables whose columns have been matched."""

import re
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.text import fold, hint
from conceptspace.tables.layout import Header
from conceptspace.tables.words import as_text


def match_columns(wanted: Iterable[str], header: Header) -> dict[str, str]:
    """Map each wanted name to the file's column, allowing for case, spaces, underscores and brackets."""
    wanted = list(wanted)
    exact = set(wanted).intersection(header.names)
    others = [name for name in header.names if name not in exact]
    by_key: dict[str, list[str]] = {}
    for name in others:
        by_key.setdefault(_key(name), []).append(name)
    found, missing = {}, []
    for name in dict.fromkeys(wanted):
        alike = [name] if name in exact else by_key.pop(_key(name), [])
        if len(alike) == 1:
            found[name] = alike[0]
        else:
            missing.append(name)
    if missing:
        raise InputError(_not_found(missing, [name for name in others if name not in found.values()], header))
    return found


def _not_found(missing: list[str], unclaimed: list[str], header: Header) -> str:
    if sum(_key(name) == _key(missing[0]) for name in header.names) > 1:
        message = f"More than one column could be {missing[0]!r}."
    else:
        message = f"There is no column {missing[0]!r}. {hint(missing[0], unclaimed, header.names)}"
    if missing[1:]:
        message += f" Also missing: {', '.join(map(repr, missing[1:9]))}{', …' if missing[9:] else '.'}"
    if len(header.names) == 1 and re.search(r"[\s,;:|]", header.names[0]):
        message += " The file was read as one column; --separator says what divides it."
    return f"{message} {header.advice}".strip()


def _key(name: str) -> str:
    return re.sub(r"[\s_()\[\]]|(?<=\w)[-.](?=[^\W\d])|\.$", "", fold(name))


def renamed(frame: pl.DataFrame, found: Mapping[str, str]) -> pl.DataFrame:
    """The columns that ``match_columns`` found, under the names that were wanted."""
    return pl.DataFrame({name: frame[column] for name, column in found.items()})


def stacked(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Tables with the same columns, as one. A column whose type differs among them becomes text."""
    return pl.DataFrame(
        [
            pl.concat(pieces if len({piece.dtype for piece in pieces}) == 1 else map(as_text, pieces))
            for pieces in zip(*frames, strict=True)
        ]
    )
