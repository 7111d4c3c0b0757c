"""Listening to recordings and judging them, here or on a cluster. A task has whole files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from conceptspace._progress import report
from conceptspace.distributed.workers import Workers
from conceptspace.model import ConceptModel
from conceptspace.model.recordings import Listened, classified, hear
from conceptspace.model.scanning import events, laid_out
from conceptspace.qualities.sound.files import Recording
from conceptspace.qualities.sound.journal import Journal
from conceptspace.qualities.sound.listening import listen_to_all
from conceptspace.qualities.sound.settings import AudioSettings

#: Short files share a task, up to this many or this size.
_TASK_FILES, _TASK_BYTES = 32, 2**24


@dataclass(frozen=True)
class Hearing:
    """Recordings to be heard for a model. ``skipped`` gains a sentence for each that cannot be read."""

    workers: Workers
    model: ConceptModel
    recordings: list[Recording]
    places: Path | None
    channel: int | None
    journal: Journal | None
    skipped: list[str]

    def classified(self, every_concept: bool = False) -> Iterator[pl.DataFrame]:
        """The rows of ``classify_recordings``, in batches."""
        return self._judged(partial(classified, every_concept=every_concept))

    def scanned(self, gap: float | None, raven: bool) -> Iterator[pl.DataFrame]:
        """The rows of ``scan_recordings``, a file at a time."""
        return laid_out(self._judged(partial(events, gap=gap)), raven)

    def _judged(self, judge: Callable[..., Iterable[Any]]) -> Iterator[Any]:
        if not self.workers.remote:
            yield from judge(self.model, self.files())
            return
        journal = self.journal and Journal(self.journal.folder.absolute())
        if journal and not self.workers.can_write(journal.folder.parent):
            journal = None
        recordings = [recording._replace(path=recording.path.absolute()) for recording in self.recordings]
        # The recordings of each task take the place of this list.
        theirs = replace(
            self,
            workers=Workers(self.workers.n_jobs),
            recordings=[],
            places=self.places and self.places.absolute(),
            journal=journal,
        )
        tasks = (recordings[some] for some in _tasks([recording.path for recording in recordings]))
        for results, skipped in self.workers.map(_hear, tasks, self.workers.share(theirs), judge):
            self.skipped.extend(skipped)
            yield from results

    def files(self) -> Iterator[Listened]:
        """The recordings as this process hears them."""
        for file in hear(
            self.model, self.recordings, self.places, self.channel, self.workers.n_jobs, self.journal
        ):
            if file.unreadable:
                self.skipped.append(file.note)
            yield file


def _hear(
    recordings: list[Recording], hearing: Hearing, judge: Callable[..., Any]
) -> tuple[list[Any], list[str]]:
    own = replace(hearing, recordings=recordings, skipped=[])
    return list(own._judged(judge)), own.skipped


def listen_on(
    workers: Workers, paths: Sequence[Path], settings: AudioSettings, n_jobs: int | None, **options: Any
) -> Iterator[Any]:
    """As ``listen_to_all``."""
    if not workers.remote:
        return listen_to_all(paths, settings, n_jobs, **options)
    tasks = ([path.absolute() for path in paths[some]] for some in _tasks(paths))
    return workers.stream(partial(listen_to_all, **options), tasks, settings, workers.n_jobs)


def _tasks(paths: Sequence[Path]) -> Iterator[slice]:
    start = size = 0
    for end, path in enumerate(paths, 1):
        size += path.stat().st_size if path.is_file() else 0
        if size >= _TASK_BYTES or end - start == _TASK_FILES or end == len(paths):
            report(f"Listening to recording {end:,} of {len(paths):,}")
            yield slice(start, end)
            start, size = end, 0
