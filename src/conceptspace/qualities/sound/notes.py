"""Splitting windows into notes, and the qualities of those notes."""

import numpy as np

from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.windows import Windows

#: A note lasts while its amplitude is over this share of its peak. Echoes fill the gaps below it.
_EDGE = 0.3
#: Fainter peaks, as a share of the window's level, are not notes.
_FAINTEST = 0.2


def note_qualities(windows: Windows, octaves: Floats, settings: AudioSettings) -> dict[str, Floats]:
    """``octaves`` (windows, frames) is the logarithm of the pitch."""
    envelope = windows.envelope
    smooth = envelope / 2
    smooth[:, 1:] += envelope[:, :-1] / 4
    smooth[:, :-1] += envelope[:, 1:] / 4
    smooth /= smooth.max(axis=1, keepdims=True)
    owner, start, top, end = find_notes(kernel_array(smooth, np.float32)).T
    count, length = np.bincount(owner), end - start

    # Sums over each note's frames, along a time that runs from -1 to 1 within it.
    note = np.repeat(np.arange(len(owner)), length)
    step = np.arange(len(note)) - (np.cumsum(length) - length)[note]
    time = (2 * step + 1) / length[note] - 1
    weight, pitch = (track[owner[note], start[note] + step] for track in (envelope, octaves))
    mass = np.bincount(note, weight) + 1e-9

    def within(values: Floats) -> Floats:
        return np.bincount(note, weight * values) / mass

    def among(values: Floats, weights: Floats = mass) -> Floats:
        return np.bincount(owner, weights * values) / (np.bincount(owner, weights) + 1e-20)

    def variation(values: Floats, weights: Floats = mass) -> Floats:
        return np.sqrt(among((values - among(values, weights)[owner]) ** 2, weights))

    height = within(pitch)
    offset = pitch - height[note]
    follows = np.diff(owner, prepend=-1) == 0
    pairs = follows * np.minimum(smooth[owner, top], np.roll(smooth[owner, top], 1))
    gap = np.where(follows, start - np.roll(end, 1), 0)
    # The window may have cut off the start of its first note.
    period = np.where(np.roll(start, 1) > 0, start - np.roll(start, 1), end - np.roll(end, 1))
    beat = np.log2(np.where(follows, period, 1))
    alone = count == 1
    return {
        "note_length": 2 ** among(np.log2(length)) * settings.hop,
        "note_gap": np.where(alone, windows.width / 2, 2 ** among(np.log2(gap + 1), pairs)) * settings.hop,
        "note_rate": 1 / (np.where(alone, windows.width, 2 ** among(beat, pairs)) * settings.hop),
        "note_count": count.astype(float),
        "length_variety": variation(np.log2(length)),
        "pitch_variety": variation(height),
        "note_step": among(np.abs(height - np.roll(height, 1)), pairs),
        "attack": 50 * (1 + among(within(time))),
        "note_span": among(np.sqrt(12 * within(offset**2))),
        "note_slope": among(2 * within(offset * time) / (within(time**2) - within(time) ** 2 + 0.005)),
        "note_arch": among(-11.25 * within(offset * time**2)),
        "irregularity": variation(beat, pairs),
    }


@kernel
def find_notes(envelopes: Floats) -> Ints:
    """A row for each note, in order: its window, its first frame, its peak and the frame after its last.

    A note ends when the amplitude has fallen well below its peak, and the next begins when it has risen
    as far above the trough. Each envelope must peak at 1, and so has a note.
    """
    n_windows, width = envelopes.shape
    notes, count = np.empty((n_windows * (width // 2 + 1), 4), np.int64), 0
    for window in range(n_windows):
        envelope, trough, lowest, top = envelopes[window], 0, 0.0, -1
        for at in range(width + 1):
            now = envelope[at] if at < width else 0.0
            if top < 0:
                if now < lowest:
                    trough, lowest = at, now
                elif now > _FAINTEST and (now * _EDGE > lowest or now == 1):
                    top = at
            elif now > envelope[top]:
                top = at
            elif now < _EDGE * envelope[top]:
                start = top
                while start > trough and envelope[start - 1] >= _EDGE * envelope[top]:
                    start -= 1
                notes[count, 0], notes[count, 1], notes[count, 2], notes[count, 3] = window, start, top, at
                count, trough, lowest, top = count + 1, at, now, -1
    return notes[:count]
