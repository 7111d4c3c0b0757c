"""conceptspace scan"""

from pathlib import Path
from typing import Annotated

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound


def scan(
    model_file: options.ModelFile,
    recordings: Annotated[list[Path], typer.Argument(metavar="RECORDINGS...", help="Files or folders.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A table as for classify, or a .txt Raven selection table."
        ),
    ] = None,
    gap: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="Merge events of one label this close; by default a third of a window.",
        ),
    ] = None,
    channel: sound.Channel = None,
    places: sound.Places = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find and label the sounds in long recordings. With -o, an interrupted scan resumes when run again."""
    from conceptspace.cli._terminal import note
    from conceptspace.cli.classify import deliver
    from conceptspace.model import load
    from conceptspace.qualities.sound.journal import Journal

    model, journal = load(model_file), None
    if output is not None and str(output) != "-" and (output.is_file() or not output.exists()):
        journal = Journal(output.with_name(f".{output.name}.resume"))
        if journal.folder.is_dir():
            note("Resuming an interrupted scan.")
    raven = output is not None and output.suffix.lower() == ".txt"
    with sound.hearing(model, recordings, places, channel, jobs, scheduler, journal) as heard:
        deliver(heard.scanned(gap, raven), output, filter(None, [model_file, *recordings, places]))
