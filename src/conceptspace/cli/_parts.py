"""What the commands share when a table is in parts, or is to be read on a cluster."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conceptspace.tables.parts import Part


def parts_of(data: Path, scheduler: str | None) -> "list[Part]":
    """The parts of a table. Recordings have none, and neither has one file that this process reads."""
    from conceptspace.errors import InputError
    from conceptspace.qualities.sound.files import is_sound
    from conceptspace.tables.parts import find_parts, is_pattern

    if data.is_dir():
        if _holds_recordings(data):
            return []
        if not (parts := find_parts(data)):
            raise InputError(f"There is no recording in {data}, and no CSV, TSV or Parquet table.")
        return parts
    if not is_pattern(data):
        return [] if scheduler is None or is_sound(data) else find_parts(data)
    parts = find_parts(data)
    if any(is_sound(part.path) for part in parts):
        raise InputError(f"{data} matches recordings. Give their folder, or leave the pattern unquoted.")
    return parts


def _holds_recordings(folder: Path) -> bool:
    from conceptspace.errors import InputError
    from conceptspace.qualities.sound.files import find_recordings

    try:
        return bool(find_recordings(folder))
    except InputError:
        return False
