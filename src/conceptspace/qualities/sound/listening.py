"""Listening to files a block at a time, in threads."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from conceptspace._checks import require
from conceptspace._compute import map_threads, thread_count
from conceptspace._progress import report
from conceptspace._typing import Floats
from conceptspace.qualities.sound.decoding import Sound, UnreadableError, open_sound, read_power
from conceptspace.qualities.sound.echo import add_echo
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.journal import Journal
from conceptspace.qualities.sound.measures import measure, spectrum_quantiles
from conceptspace.qualities.sound.noise import denoise
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.tracks import follow
from conceptspace.qualities.sound.windows import Windows, find_centres
from conceptspace.qualities.sound.words import QUALITIES

#: A block, which has one noise floor, is at most this many frames: a minute, for birds.
_BLOCK_HOPS = 12_000
#: A part is the work of one thread, and what an interrupted scan may lose.
_PART_BLOCKS = 5
_PARTS_PER_THREAD = 24


def listen(
    path: str | os.PathLike[str], settings: AudioSettings | None = None, n_jobs: int | None = 1
) -> Heard:
    """What sounds in one file. Raises ``UnreadableError``."""
    (heard,) = listen_to_all([Path(path)], settings or AudioSettings(), n_jobs)
    if isinstance(heard, UnreadableError):
        raise UnreadableError(f"Cannot read {path}. {heard}")
    return heard


def listen_to_all(
    paths: Sequence[Path],
    settings: AudioSettings,
    n_jobs: int | None,
    journal: Journal | None = None,
    *,
    echo: bool = False,
) -> Iterator[Heard | UnreadableError]:
    """For each file in order, what was heard or why it could not be. Long files are shared among threads.

    ``echo`` adds reverberation first. It is for learning, which keeps no journal.
    """

    def work(task: tuple[int, int, int]) -> Heard | UnreadableError:
        at, part, n_parts = task
        try:
            heard = journal.recall(paths[at], settings, part) if journal else None
            if heard is None:
                heard = _listen_to_part(paths[at], settings, part, echo)
                if journal:
                    journal.keep(paths[at], part, heard)
        except UnreadableError as error:
            return error
        if n_parts > 1:
            report(f"Listening to recording {at + 1:,} of {len(paths):,}: {(part + 1) / n_parts:.0%}")
        elif len(paths) > 1:
            report(f"Listening to recording {at + 1:,} of {len(paths):,}")
        return heard

    for tasks in _rounds(paths, settings, _PARTS_PER_THREAD * thread_count(n_jobs)):
        results = iter(map_threads(work, tasks, n_jobs))
        for n_parts in (n_parts for _, part, n_parts in tasks if not part):
            parts = list(itertools.islice(results, n_parts))
            errors = [part for part in parts if isinstance(part, UnreadableError)]
            yield errors[0] if errors else Heard.join([part for part in parts if isinstance(part, Heard)])


def spectrogram(
    path: str | os.PathLike[str],
    settings: AudioSettings | None = None,
    start: float = 0.0,
    end: float | None = None,
    denoised: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """Seconds (frames,), Hz (bins,) and amplitude (frames, bins). Without ``end``, one block's worth."""
    settings = settings or AudioSettings()
    with open_sound(Path(path), settings) as sound:
        first = max(round(start / settings.hop), 0)
        last = min(first + _BLOCK_HOPS if end is None else round(end / settings.hop), sound.n_hops(settings))
        require(first < last, f"{path} has no sound from {start:g} s on, or the end is not after the start.")
        power = read_power(sound, settings, first, last)
    amplitude = denoise(power, settings.bins)[0] if denoised else np.sqrt(power[:, settings.bins])
    return (np.arange(first, last) + 1) * settings.hop, settings.frequencies, amplitude


def _rounds(
    paths: Sequence[Path], settings: AudioSettings, size: int
) -> Iterable[list[tuple[int, int, int]]]:
    """Lists of about ``size`` tasks (file, part, parts), each with whole files."""
    tasks: list[tuple[int, int, int]] = []
    for at, path in enumerate(paths):
        try:
            with open_sound(path, settings) as sound:
                n_parts = max(-(-_n_blocks(sound, settings) // _PART_BLOCKS), 1)
        except UnreadableError:
            n_parts = 1  # Its task will meet the error again.
        tasks += [(at, part, n_parts) for part in range(n_parts)]
        if len(tasks) >= size or at == len(paths) - 1:
            yield tasks
            tasks = []


def _n_blocks(sound: Sound, settings: AudioSettings) -> int:
    return -(-sound.n_hops(settings) // _BLOCK_HOPS)


def _listen_to_part(path: Path, settings: AudioSettings, part: int, echo: bool) -> Heard:
    with open_sound(path, settings) as sound:
        n_hops, n_blocks = sound.n_hops(settings), _n_blocks(sound, settings)
        blocks = range(n_blocks)[part * _PART_BLOCKS : (part + 1) * _PART_BLOCKS]
        heard = [
            _listen_to_block(
                sound, settings, block * n_hops // n_blocks, (block + 1) * n_hops // n_blocks, echo
            )
            for block in blocks
        ]
        # The last frame ends a little before the file does.
        rest = sound.frames / sound.samplerate - n_hops * settings.hop if blocks.stop == n_blocks else 0.0
    return Heard.join([*heard, Heard.nothing(settings, rest)])


def _listen_to_block(sound: Sound, settings: AudioSettings, first: int, last: int, echo: bool) -> Heard:
    """The windows whose centres lie in these frames, or just outside."""
    width, duration = settings.window_hops, (last - first) * settings.hop
    origin = max(first - width, 0)
    power = read_power(sound, settings, origin, min(last + width, sound.n_hops(settings)))
    if echo:
        add_echo(power)
    amplitude, salience = denoise(power, settings.bins)
    del power
    tracks = follow(amplitude, settings.bins.start)
    centres = find_centres(tracks.loudness, salience, width)
    # Neighbouring blocks have different floors, and may disagree a little on where a centre is.
    centres = centres[(centres + origin >= first - width // 24) & (centres + origin < last + width // 24)]
    if not len(centres):
        return Heard.nothing(settings, duration)
    windows = Windows(amplitude, tracks, centres, width)
    times = (origin + np.vstack([centres + 1, windows.phrases + 0.5])) * settings.hop
    marks = np.vstack(
        [times, spectrum_quantiles(windows.spectra, settings, (0.005, 0.995)), windows.loudness]
    ).T
    if settings.measure == "spectrum":
        values = windows.spectra * windows.weights.mean(axis=1, keepdims=True)
    else:
        qualities = measure(windows, settings)
        values = np.array([qualities[name] for name in QUALITIES], np.float32).T.round(6)
    return Heard(settings, marks, values, duration)
