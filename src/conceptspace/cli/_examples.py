"""Reading a table to learn or cluster from, whole or in parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conceptspace.cli._options import split_names
from conceptspace.cli._summaries import show_columns
from conceptspace.cli._terminal import note, progress, say
from conceptspace.distributed.learning import PartedTable
from conceptspace.distributed.workers import workers_at
from conceptspace.errors import InputError
from conceptspace.tables import Examples, read_examples
from conceptspace.tables.parts import Part


@contextmanager
def examples_from(
    data: Path,
    parts: list[Part],
    scheduler: str | None,
    jobs: int | None,
    ignore: list[str] | None,
    keep: list[str] | None,
    **choices: Any,
) -> Iterator[tuple[Examples, PartedTable | None]]:
    """Say how the columns were read, and yield the table or else a glimpse of it and its parts.

    ``choices`` are keywords of ``read_examples``.
    """
    choices |= {"ignore": split_names(ignore), "keep": split_names(keep)}
    with workers_at(scheduler, jobs) as workers:
        with progress(f"Reading {data.name}"):
            parted = PartedTable.read(workers, parts, **choices) if parts else None
            examples = parted.examples if parted else read_examples(data, **choices)
        show_columns(examples.columns)
        say()
        note(*examples.notes)
        if not examples.features.width:
            raise InputError(
                "There is no column to learn from. --keep COLUMN uses one that was left out. "
                "If the table lists recordings, give their folder instead, and the table as --labels."
            )
        yield examples, parted
