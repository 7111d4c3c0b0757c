"""Arguments and options that several commands take."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from conceptspace.errors import InputError

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A model file that `learn` wrote.")]
DataFile = Annotated[Path, typer.Argument(metavar="DATA", help="A CSV, TSV, Excel or Parquet table.")]
PartedData = Annotated[
    Path,
    typer.Argument(metavar="DATA", help="A CSV, TSV, Excel or Parquet table, or a folder or glob of parts."),
]
ModelOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
]
IdColumn = Annotated[
    str | None, typer.Option("--id", metavar="COLUMN", help="The column that names each row.")
]
TrueLabel = Annotated[
    str | None,
    typer.Option("--label", metavar="COLUMN", help="The column of labels; by default, as in learning."),
]
Ignore = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Columns not to learn from.")]
Keep = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Columns to use though they look like ids.")
]
Label = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column that names each row's concept.")
]
Group = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN", help="Rows that share this value are held out together; by default, a repeated id."
    ),
]
NoGroup = Annotated[bool, typer.Option("--no-group", help="Rows that share an id are unrelated.")]
Weight = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="How much each row counts, such as how often it occurred."),
]
ClassWeight = Annotated[
    list[str] | None,
    typer.Option(metavar="balanced|NAME=W,...", help="Multiply concepts' odds, so that rare ones are named."),
]
UnknownRate = Annotated[
    float | None,
    typer.Option(
        min=0, max=0.5, help="The share of ordinary cases to call unknown: 0.02; of recordings, 0.1."
    ),
]
Circular = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=PERIOD", help="A column that wraps round, such as hue=360."),
]
Words = Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of names, units and terms.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The seed for folds and samples.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Threads to use; by default, every core.")]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on this Dask scheduler's workers, which must see the same files."
    ),
]

_READING: dict[str, tuple[Any, str, str]] = {
    "sheet": (list[str], "A,B", "The workbook's sheets, by name or number, or `all`."),
    "separator": (str, "CHAR", "What separates cells: a character, or `tab`."),
    "decimal": (str, "point|comma", "The decimal mark, for numbers such as 1,286."),
    "encoding": (str, "NAME", "The text encoding, such as cp1250."),
    "header_row": (int, "N", "The row of column names, from 1; 0 if there is none."),
    "date_order": (str, "dmy|mdy", "For dates such as 01/02/2024."),
    "blank": (list[str], "TEXT", "Another spelling of a blank cell, such as -999."),
    "category": (list[str], "A,B", "Columns to read as categories."),
    "number": (list[str], "A,B", "Columns to read as numbers."),
}


def split_names(given: list[str] | None) -> tuple[str, ...]:
    """The names in a repeatable option. Commas separate them, unless written ``\\,``."""
    parts = (part for text in given or () for part in text.replace("\\,", "\0").split(","))
    return tuple(part.replace("\0", ",").strip() for part in parts if part.strip())


def label_column(given: str | None, learnt: str | None) -> str:
    """The column of labels: the one that ``--label`` names, or else the one that the model learnt from."""
    if (label := given or learnt) is None:
        raise InputError("The model does not know which column holds the labels. Name it with --label.")
    return label


def require_label(label: str | None) -> None:
    if label is None:
        raise typer.BadParameter("Name the column that holds each row's concept.", param_hint="--label")


def periods(given: list[str] | None) -> dict[str, float] | None:
    return _named_numbers(given, "--circular", "COLUMN=PERIOD, such as hue=360")


def _named_numbers(given: list[str] | None, flag: str, form: str) -> dict[str, float] | None:
    try:
        pairs = (text.rsplit("=", 1) for text in split_names(given))
        return {name.strip(): float(number) for name, number in pairs} or None
    except ValueError:
        raise typer.BadParameter(f"Write it as {form}.", param_hint=flag) from None


def learner_settings(
    words: Path | None,
    seed: int,
    jobs: int | None,
    unknown_rate: float | None,
    class_weight: list[str] | None,
) -> dict[str, Any]:
    """The parameters that every classifier takes."""
    settings: dict[str, Any] = {"words": words, "random_state": seed, "n_jobs": jobs}
    if unknown_rate is not None:
        settings["unknown_rate"] = unknown_rate
    if [name.lower() for name in split_names(class_weight)] == ["balanced"]:
        return settings | {"class_weight": "balanced"}
    form = "balanced, or as NAME=WEIGHT, such as positive=5"
    return settings | {"class_weight": _named_numbers(class_weight, "--class-weight", form)}


def roles(
    label: str | None, id_column: str | None, group: str | None, no_group: bool, weight: str | None
) -> dict[str, Any]:
    """The keywords of ``read_examples`` that give columns their parts."""
    if no_group and group is not None:
        raise typer.BadParameter("It cannot go with --group.", param_hint="--no-group")
    return {
        "label": label,
        "id_column": id_column,
        "group": group,
        "find_group": not no_group,
        "weight": weight,
    }


def refuse(kind: str, **given: Any) -> None:
    """Stop at any of these options, which belong to another ``kind`` of input."""
    for name, value in given.items():
        if value is not None:
            raise typer.BadParameter(f"It goes with {kind}.", param_hint=f"--{name}")


def for_method(method: str, *given: tuple[str, str, Any, str]) -> dict[str, Any]:
    """The estimator's settings, from (option, parameter, value, the one method that takes it)."""
    for flag, _, value, owner in given:
        if value is not None and method != owner:
            raise typer.BadParameter(f"It goes with --method {owner}.", param_hint=flag)
    return {name: value for _, name, value, _ in given if value is not None}


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading tables, gathered into its ``reading`` argument."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        from conceptspace.tables import ReadOptions

        given = {name: arguments.pop(name) for name in _READING}
        given |= {name: split_names(given[name]) for name in ("category", "number")}
        given |= {name: tuple(given[name] or ()) for name in ("blank", "sheet")}
        command(**arguments, reading=ReadOptions(**given))

    own = [
        parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"
    ]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind | None, typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
            ],
        )
        for name, (kind, metavar, text) in _READING.items()
    ]
    gathered.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return gathered
