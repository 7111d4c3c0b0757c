"""Finding recordings in folders, and naming them."""

import os
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias, TypeVar

from conceptspace.errors import InputError

SUFFIXES = (".wav", ".flac", ".ogg", ".mp3", ".oga", ".opus", ".aif", ".aiff", ".w64", ".rf64")
#: These are listed too, so that they are named as unreadable and not passed over in silence.
_OTHER_SOUNDS = (".m4a", ".aac", ".wma", ".wac", ".w4v")

#: A file, a folder, or several of either.
Sources: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


Entry = TypeVar("Entry")


class Recording(NamedTuple):
    path: Path
    #: Its path within the folder that was given, or the path as given.
    name: str
    #: The first subfolder on that path, if there is one.
    label: str | None


def is_sound(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a folder, or is named like a recording."""
    return Path(path).is_dir() or Path(path).suffix.lower() in SUFFIXES + _OTHER_SOUNDS


def find_recordings(sources: Sources) -> list[Recording]:
    """Files as given, and those in folders at any depth, by name. Hidden ones are left out."""
    paths = [Path(sources)] if isinstance(sources, str | os.PathLike) else list(map(Path, sources))
    found = []
    for source in paths:
        if not source.exists():
            raise InputError(f"{source} does not exist.")
        if not source.is_dir():
            found.append(Recording(source, text_of(source), None))
            continue
        inside = sorted(_walk(source), key=text_of)
        if not inside:
            raise InputError(f"There is no recording in {source}: no WAV, FLAC, OGG or MP3 file.")
        for path in inside:
            own = path.relative_to(source)
            label = text_of(Path(own.parts[0])) if len(own.parts) > 1 else None
            label = label and unicodedata.normalize("NFC", label)
            found.append(Recording(path, text_of(own if len(paths) == 1 else path), label))
    return found


def look_up(recordings: Iterable[Recording], entries: Mapping[str, Entry]) -> list[Entry | None]:
    """Each recording's entry. Of the names, the one that matches most of the end of its path counts."""
    known = {_steps(name.replace("\\", "/")): entry for name, entry in entries.items()}
    paths = (_steps(text_of(recording.path.absolute())) for recording in recordings)
    return [next((known[path[at:]] for at in range(len(path)) if path[at:] in known), None) for path in paths]


def _steps(path: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFC", path)).parts


def text_of(path: Path) -> str:
    """A path as text. Its bytes are UTF-8 whatever the locale says."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterable[Path]:
    if (real := folder.resolve()) in above:  # A link back to an outer folder.
        return
    for path in folder.iterdir():
        if path.name.startswith(".") or path.name in ("System Volume Information", "$RECYCLE.BIN"):
            continue
        if path.is_dir():
            yield from _walk(path, (*above, real))
        elif is_sound(path):
            yield path
