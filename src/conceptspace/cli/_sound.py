"""What the commands share when they are given recordings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from conceptspace.distributed.recordings import Hearing
    from conceptspace.model import ConceptModel
    from conceptspace.model.recordings import Listened
    from conceptspace.qualities.sound.journal import Journal
    from conceptspace.qualities.sound.settings import AudioSettings

TableOrSounds = Annotated[
    Path,
    typer.Argument(metavar="DATA", help="A CSV, TSV, Excel or Parquet table, or a folder of recordings."),
]
PartsOrSounds = Annotated[
    Path,
    typer.Argument(
        metavar="DATA",
        help="A CSV, TSV, Excel or Parquet table, a folder or glob of its parts, or a folder of recordings.",
    ),
]
Band = Annotated[
    str | None,
    typer.Option(metavar="LOW-HIGH", help="The Hz to listen to in recordings; 300-11000 by default."),
]
Window = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="How much sound is measured at once; 3 by default.")
]
Channel = Annotated[int | None, typer.Option(min=1, help="The one channel of recordings to listen to.")]
Background = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Recordings of sounds to ignore.")]
Places = Annotated[
    Path | None,
    typer.Option(
        metavar="TABLE", help="Each recording's file, latitude and longitude, for the potential method."
    ),
]


def changed(
    usual: "AudioSettings", band: str | None, window: float | None, channel: int | None
) -> "AudioSettings":
    try:
        low, high = (usual.low, usual.high) if band is None else map(float, band.replace("–", "-").split("-"))
    except ValueError:
        raise typer.BadParameter(
            "Write it in Hz as LOW-HIGH, such as 2000-8000.", param_hint="--band"
        ) from None
    return usual.replace(low=low, high=high, window=window, channel=channel)


@contextmanager
def listening(
    model: "ConceptModel", sources: list[Path], places: Path | None, channel: int | None, jobs: int | None
) -> Iterator[Iterator["Listened"]]:
    """As ``hearing``, but yield the recordings themselves as this process hears them."""
    with hearing(model, sources, places, channel, jobs, None) as heard:
        yield heard.files()


@contextmanager
def hearing(
    model: "ConceptModel",
    sources: list[Path],
    places: Path | None,
    channel: int | None,
    jobs: int | None,
    scheduler: str | None,
    journal: "Journal | None" = None,
) -> Iterator["Hearing"]:
    """Yield the recordings to be heard. Afterwards, name any unreadable ones and exit with status 1."""
    from conceptspace.cli._terminal import note
    from conceptspace.distributed.recordings import Hearing
    from conceptspace.distributed.workers import workers_at
    from conceptspace.qualities.sound.files import find_recordings

    recordings = find_recordings(sources)
    skipped: list[str] = []
    try:
        with workers_at(scheduler, jobs) as workers:
            yield Hearing(workers, model, recordings, places, channel, journal, skipped)
    finally:
        note(*skipped)
    if journal:
        journal.discard()
    if skipped:
        raise typer.Exit(1)
