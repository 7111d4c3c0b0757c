"""The command line. Each command is one file, and imports what it needs only when it runs."""

import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from typing import Annotated

import typer

from conceptspace.errors import InputError

_COMMANDS = (
    "demo",
    "inspect",
    "learn",
    "classify",
    "explain",
    "describe",
    "evaluate",
    "audit",
    "update",
    "words",
    "cluster",
    "ask",
    "scan",
    "series",
    "report",
)

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _name in _COMMANDS:
    app.command(_name)(getattr(importlib.import_module(f"{__name__}.{_name}"), _name))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"conceptspace {version('conceptspace')}")
        raise typer.Exit


@app.callback()
def _conceptspace(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Learn concepts from examples, classify new cases, and say why."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. The exit status is 0 when done, 1 for bad input and 2 for wrong usage."""
    # Sweeping the libraries' many objects, as they load and again at exit, takes a third of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _tell(str(message))
            app(arguments, prog_name="conceptspace")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the last flush would complain.
    except (InputError, OSError, MemoryError) as error:
        _tell(f"Error: {'Not enough memory for this job.' if isinstance(error, MemoryError) else error}")
        sys.exit(1)


def _tell(message: str) -> None:
    from conceptspace.cli._terminal import note

    for line in message.splitlines():
        note(line)
