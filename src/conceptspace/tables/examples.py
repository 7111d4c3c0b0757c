"""Reading a table to learn from."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from conceptspace.errors import InputError
from conceptspace.space.ids import COUNTER
from conceptspace.space.limits import check_categories
from conceptspace.tables import screening, words
from conceptspace.tables.cells import CellReader, Column, read_weights
from conceptspace.tables.kinds import choose_kind, literal_blanks
from conceptspace.tables.labels import check_labels, tidy_labels
from conceptspace.tables.layout import Grid, Header
from conceptspace.tables.matching import match_columns
from conceptspace.tables.options import Conventions, Kind, ReadOptions
from conceptspace.tables.report import (
    ColumnReport,
    Role,
    listing,
    lookalike_notes,
    misspelling_notes,
    report_column,
    stray_note,
    wild_value_notes,
)
from conceptspace.tables.rows import row_ids, rows_to_learn
from conceptspace.tables.source import open_table, plain_errors


@dataclass(frozen=True)
class Examples:
    """A table read for learning. The frame and the series have the same rows, in the file's order."""

    features: pl.DataFrame
    #: Int64 or text; null for a row without a label.
    labels: pl.Series | None
    groups: pl.Series | None
    weights: pl.Series | None
    #: The id column as text, or ``row`` counting from 1.
    ids: pl.Series
    columns: tuple[ColumnReport, ...]
    notes: tuple[str, ...]
    #: To store with the model and hand to ``read_cases``.
    conventions: Conventions

    @property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each column of ``features``."""
        return {column.name: column.kind for column in self.columns if column.role == "used"}


def with_categories(features: pl.DataFrame, kinds: Mapping[str, Kind]) -> pl.DataFrame:
    """The table for a learner: a category must stay one, even if its text looks like numbers."""
    return features.cast({name: pl.Categorical for name, kind in kinds.items() if kind == "category"})


def read_examples(
    path: str | os.PathLike[str] | Grid,
    *,
    label: str | None,
    id_column: str | None = None,
    ignore: Iterable[str] = (),
    group: str | None = None,
    weight: str | None = None,
    keep: Iterable[str] = (),
    options: ReadOptions = ReadOptions(),  # noqa: B008
    screen: bool = True,
    find_group: bool = True,
) -> Examples:
    """Read a whole table. Columns that would mislead a learner are left out, unless named in ``keep``.

    ``path`` may be a table that is already open. With ``screen=False`` every column stays.
    ``features`` has no columns if none is fit to learn from; ``columns`` and ``notes`` then say why.
    With a label and no ``group``, an id that repeats gives the groups, unless ``find_group`` is false.
    """
    notes: list[str] = []
    ignore, keep = list(ignore), list(keep)
    named = [name for name in (label, id_column, group, weight) if name is not None]
    with nullcontext() if isinstance(path, Grid) else plain_errors(Path(path)):
        grid = path if isinstance(path, Grid) else open_table(Path(path), options, named, notes)

        def found(names: Iterable[str | None]) -> list[str]:
            return list(match_columns((name for name in names if name is not None), grid.header).values())

        asked: dict[Role, list[str]] = {
            "ignored": found(ignore),
            "group": found([group]),
            "weight": found([weight]),
            "id": found([id_column]),
            "label": found([label]),
        }
        roles = {name: role for role, names in asked.items() for name in names}
        if any(
            name in asked[role] for name in asked["label"] for role in ("ignored", "group", "weight", "id")
        ):
            raise InputError(f"The label {label!r} cannot also be ignored, the id, the group or the weight.")
        grid.header.check_distinct({name for name in grid.header.repeated if roles.get(name) != "ignored"})
        declared: dict[str, Kind] = dict.fromkeys(found(options.category), "category")
        declared |= dict.fromkeys(found(options.number), "number")
        kept = found(keep)
        frame = rows_to_learn(grid, notes)

    reader = CellReader(options, Conventions(), grid.separator, notes)
    columns, conventions = _read_columns(frame, reader, roles, declared)
    labels = None
    for name in asked["label"]:
        labels = tidy_labels(columns[name].values, notes)
        check_labels(labels, declared.get(name) == "category")
        columns[name] = Column("category", labels.cast(pl.String))
        notes += misspelling_notes(columns[name].values)
        if unlabelled := labels.null_count():
            notes.append("1 row has no label." if unlabelled == 1 else f"{unlabelled:,} rows have no label.")

    if screen and find_group and labels is not None and group is None:
        free = [name for name in columns if name not in (*roles, *kept, *declared)]
        if repeating := _repeating_id(columns, asked["id"], free, labels):
            asked["group"] = [repeating]
            roles.setdefault(repeating, "group")
            notes.append(
                f"The id {repeating!r} repeats, so rows that share it are held out together "
                "(--no-group if they are unrelated)."
            )
    candidates = {name: column for name, column in columns.items() if name not in roles}
    reasons = _screen(candidates, labels, grid.header, {*kept, *declared}, notes) if screen else {}
    if not screen:
        notes.extend(stray_note(column) for column in candidates.values() if column.strays)
    used = [name for name in candidates if name not in reasons]
    features = pl.DataFrame([columns[name].cells for name in used])
    notes += wild_value_notes(features) if screen else []
    reports = tuple(
        report_column(
            column, roles.get(name, "left out" if name in reasons else "used"), reasons.get(name, "")
        )
        for name, column in columns.items()
        if name not in grid.header.unnamed or column.values.count()
    )
    return Examples(
        features=features,
        labels=labels,
        groups=words.merge_spellings(reader.text(frame[asked["group"][0]]))[0] if asked["group"] else None,
        weights=None if weight is None else read_weights(frame[asked["weight"][0]], reader),
        ids=row_ids(frame, asked["id"][0] if id_column is not None else None),
        columns=reports,
        notes=tuple(dict.fromkeys(notes)),
        conventions=replace(
            conventions,
            literal={
                name: kept for name, kept in conventions.literal.items() if name in (*used, *asked["label"])
            },
            units={name: unit for name, unit in conventions.units.items() if name in used},
        ),
    )


def _repeating_id(
    columns: dict[str, Column], ids: list[str], free: list[str], labels: pl.Series
) -> str | None:
    """The id that was named if it repeats, or else the column of the largest groups that is named as one."""
    if any(columns[name].values.drop_nulls().is_duplicated().any() for name in ids):
        return ids[0]
    found = [name for name in free if screening.names_individuals(columns[name], labels)]
    return min(found, key=lambda name: columns[name].values.n_unique(), default=None)


def _read_columns(
    frame: pl.DataFrame, reader: CellReader, roles: dict[str, Role], declared: dict[str, Kind]
) -> tuple[dict[str, Column], Conventions]:
    reader.start(frame)
    kinds: dict[str, Kind] = {}
    units = {}
    for cells in frame:
        kind, unit = ("category", None) if cells.name in roles else choose_kind(cells, reader)
        kinds[cells.name] = kind if cells.name in roles else declared.get(cells.name, kind)
        if unit and kinds[cells.name] == "number":
            units[cells.name] = unit
    na_is_blank = any(
        cells.dtype == pl.String and kinds[cells.name] == "number" and (cells == "NA").any()
        for cells in frame
    )
    columns, literal = {}, {}
    for cells in frame:
        name, kind = cells.name, kinds[cells.name]
        spelt: tuple[str, ...] = ()
        if kind == "category":
            values = set(reader.text(cells.unique()))
            present = [word for word in words.BLANK_WORDS if word in values]
            chosen = present if declared.get(name) == "category" else literal_blanks(cells, na_is_blank)
            spelt = tuple(word for word in present if word in chosen)
            if roles.get(name, "label") == "label":
                reader.notes.extend(_blank_note(name, word, word in spelt) for word in present)
        column = reader.read(cells, kind, units.get(name), spelt)
        if kind == "category" and name not in roles:
            column = Column(kind, words.merge_spellings(column.values)[0])
        if kind == "category" and roles.get(name, "label") == "label":
            reader.notes.extend(lookalike_notes(column.values))
        columns[name] = column
        if spelt:
            literal[name] = spelt
    return columns, Conventions(
        reader.separator, reader.decimal, reader.date_order, reader.blank, literal, units
    )


def _blank_note(name: str, word: str, is_value: bool) -> str:
    if is_value:
        return f"In {name!r}, {word!r} was read as a value (--blank {word!r} makes it a blank)."
    return f"In {name!r}, {word!r} was read as a blank (--category {name!r} makes it a value)."


def _screen(
    candidates: dict[str, Column],
    labels: pl.Series | None,
    header: Header,
    keep: Collection[str],
    notes: list[str],
) -> dict[str, str]:
    """Return the reason for each column that is left out, and note what is doubtful about the rest."""
    reasons = {}
    for name, column in candidates.items():
        saved_index = name in header.unnamed and len(header.unnamed) < len(header.names)
        if name in keep and column.values.count():
            if column.kind == "category":
                check_categories(name, column.values.n_unique())
        elif reason := screening.reason_to_leave_out(column, labels, saved_index):
            reasons[name] = reason
    if len(candidates) == 1 and set(reasons.values()) <= {COUNTER, screening.RECODES}:
        reasons = {}  # The only column there is must be the one that was meant.
    by_reason: dict[str, list[str]] = {}
    for name, column in candidates.items():
        if name in reasons:
            if name not in header.unnamed or column.values.count():
                by_reason.setdefault(reasons[name], []).append(repr(name))
        elif labels is not None and column.kind == "category" and screening.gives_away(column.values, labels):
            notes.append(f"{name!r} alone gives the label away. If new cases will not have it, --ignore it.")
        if column.strays:
            notes.append(stray_note(column))
    for reason, names in by_reason.items():
        clause = reason if len(names) == 1 else reason.replace("it", "each", 1)
        notes.append(f"Left out {listing(names)}: {clause}.")
    return reasons
