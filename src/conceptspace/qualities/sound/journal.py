"""Keeping what has been heard on disk, so that an interrupted job can resume."""

import contextlib
import hashlib
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from conceptspace._files import replacing
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.words import QUALITIES

_SUFFIX = ".heard"


@dataclass(frozen=True)
class Journal:
    """A folder with a file for each finished part. A changed recording or setting is listened to afresh."""

    folder: Path

    def recall(self, path: Path, settings: AudioSettings, part: int) -> Heard | None:
        try:
            with self._entry(path, settings, part).open("rb") as file, np.load(file) as kept:
                return Heard(settings, kept["marks"], kept["values"], float(kept["duration"]))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def keep(self, path: Path, part: int, heard: Heard) -> None:
        self.folder.mkdir(exist_ok=True)
        with replacing(self._entry(path, heard.settings, part)) as scratch, scratch.open("wb") as file:
            np.savez(file, marks=heard.marks, values=heard.values, duration=heard.duration)

    def discard(self) -> None:
        """Remove the entries, and the folder if it holds nothing else."""
        for entry in self.folder.glob(f"*{_SUFFIX}"):
            entry.unlink()
        with contextlib.suppress(OSError):
            self.folder.rmdir()

    def _entry(self, path: Path, settings: AudioSettings, part: int) -> Path:
        status = path.stat()
        key = (os.fsencode(path.resolve()), status.st_size, status.st_mtime_ns, settings, [*QUALITIES], part)
        return self.folder / f"{hashlib.sha256(msgspec.json.encode(key)).hexdigest()[:32]}{_SUFFIX}"
