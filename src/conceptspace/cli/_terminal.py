"""Writing to the terminal. Users' text is never taken for markup or an escape code."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import repeat
from typing import Any

from numba.core import event
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from conceptspace import _progress
from conceptspace.tables import printable

_QUIET_SECONDS = 3


def say(text: str = "") -> None:
    """Print results. Line breaks are kept."""
    print("\n".join(map(printable, text.split("\n"))))


def note(*lines: str) -> None:
    """Print remarks, which go to standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[Any]], header: bool = True) -> None:
    """Print aligned columns. On a terminal the last one wraps; elsewhere each row stays one line."""
    lines = [[printable(name) for name in headers], *([_cell(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, set(column))) for column in [*zip(*lines, strict=True)][:-1]]
    console = Console()
    if sys.stdout.isatty() and len(lines) <= 2_000 and sum(widths) + 2 * len(widths) + 20 <= console.width:
        table = Table(box=None, pad_edge=False, show_header=header)
        for at, name in enumerate(lines[0]):
            table.add_column(Text(name), no_wrap=at < len(widths), overflow="fold")
        for line in lines[1:]:
            table.add_row(*map(Text, line))
        console.print(table)
        return
    *leading, last = zip(*lines, strict=True)
    pad = cache(lambda cell, width: cell + " " * (width - cell_len(cell)))
    padded = (map(pad, column, repeat(width)) for column, width in zip(leading, widths, strict=True))
    text = ["  ".join(cells).rstrip() + "\n" for cells in zip(*padded, last, strict=True)]
    sys.stdout.writelines(text if header else text[1:])


def _cell(cell: Any) -> str:
    return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else printable(str(cell))


class _Display(logging.Handler, event.Listener):
    """Shows stages and compiling: beside a spinner on a terminal, and otherwise as occasional lines."""

    def __init__(self, spinner: Any) -> None:
        super().__init__()
        self._spinner, self._last_shown, self._told_of_compiling = spinner, time.monotonic(), False

    def emit(self, record: logging.LogRecord) -> None:
        if self._spinner is not None:
            self._spinner.update(Text(printable(record.getMessage())))
        elif time.monotonic() - self._last_shown > _QUIET_SECONDS:
            self._last_shown = time.monotonic()
            note(f"{record.getMessage()}...")

    def on_start(self, _: event.Event) -> None:
        if not self._told_of_compiling:
            self._told_of_compiling = True
            note("Compiling for this machine. Later runs will not need to.")

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def progress(stage: str) -> Iterator[None]:
    """Show what the block is doing. Print results after it, not within."""
    with ExitStack() as stack:
        spinner = (
            stack.enter_context(Console(stderr=True).status(Text(printable(stage))))
            if sys.stderr.isatty()
            else None
        )
        display = _Display(spinner)
        stack.enter_context(event.install_listener("numba:compile", display))
        stack.callback(_progress.log.setLevel, _progress.log.level)
        stack.callback(_progress.log.removeHandler, display)
        _progress.log.setLevel(logging.INFO)
        _progress.log.addHandler(display)
        yield
