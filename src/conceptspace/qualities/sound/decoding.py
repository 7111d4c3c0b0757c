"""Reading a sound file as short spectra, whatever its format, rate and channels."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints
from conceptspace.errors import InputError
from conceptspace.qualities.sound.settings import AudioSettings

_SAMPLES_AT_ONCE = 2**17
#: libsndfile reads what is left of a cut file, and only logs the size that the header promised.
_PROMISED = re.compile(r"^\s*(?:data|SSND)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE)
#: Sizes from here up are what programs write when they cannot know the length.
_UNKNOWN_SIZES = (0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF)
_CUT_SHORT = "It is cut short"


class UnreadableError(InputError):
    """A recording cannot be used. The message says why, without naming the file."""


class Sound(soundfile.SoundFile):
    """A file that is read straight through."""

    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which restarts the FLAC and MP3 decoders.
        return False

    def n_hops(self, settings: AudioSettings) -> int:
        """How many whole frames the file holds."""
        spare = self.frames - round(self.samplerate * settings.frame)
        return int(spare / (self.samplerate * settings.hop)) + 1 if spare >= 0 else 0


@contextmanager
def open_sound(path: Path, settings: AudioSettings) -> Iterator[Sound]:
    """Open a recording. Whatever is wrong with it, now or in reading, raises ``UnreadableError``."""
    try:
        if not path.stat().st_size:
            raise UnreadableError("The file is empty.")
        with Sound(str(path) if os.name == "nt" else os.fsencode(path)) as sound:
            _check(sound, settings)
            yield sound
    except soundfile.LibsndfileError as error:
        raise UnreadableError(f"It cannot be decoded: {error.error_string.rstrip('.')}.") from None
    except OSError as error:
        raise UnreadableError(f"{error.strerror}.") from None


def _check(sound: Sound, settings: AudioSettings) -> None:
    if not sound.frames:
        raise UnreadableError("Its header says that it holds no sound. The recorder may not have closed it.")
    for promised, found in (map(int, sizes) for sizes in _PROMISED.findall(sound.extra_info)):
        if promised > found + 8 and promised not in _UNKNOWN_SIZES:
            raise UnreadableError(f"{_CUT_SHORT}: it holds {found:,} of {promised:,} bytes of sound.")
    if sound.frames > 2**60 or "lacks an end-of-stream" in sound.extra_info:
        raise UnreadableError(f"{_CUT_SHORT}, or does not state its length.")
    if (settings.channel or 1) > sound.channels:
        raise UnreadableError(f"It has no channel {settings.channel}, only {sound.channels}.")
    if sound.samplerate / 2 <= settings.frequencies[2]:
        raise UnreadableError(f"At {sound.samplerate:,} samples a second it holds nothing in the band.")
    if sound.samplerate * settings.frame > 2**22:
        raise UnreadableError(f"{sound.samplerate:,} samples a second are too many for so low a band.")


def read_power(sound: Sound, settings: AudioSettings, first: int, last: int) -> Floats:
    """The power (frames, bins) of frames ``first`` to ``last``, from 0 Hz to the top of the band.

    Frames are set in seconds, so every sample rate gives the same grid and nothing is resampled.
    """
    from scipy.fft import rfft

    length, step = round(sound.samplerate * settings.frame), sound.samplerate * settings.hop
    taper = (np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2 * (4 / length)).astype(np.float32)
    starts = (np.arange(first, last) * step).astype(np.int64)
    power = np.zeros((len(starts), settings.bins.stop), np.float32)
    channels = range(sound.channels) if settings.channel is None else [settings.channel - 1]
    at_once = max(_SAMPLES_AT_ONCE // length * 2, 1)
    samples = np.empty((int(at_once * step) + length + 2, sound.channels), np.float32)
    frames = np.empty((at_once, length), np.float32)
    origin = held = 0
    if len(starts):
        origin = int(starts[0])
        if origin:
            sound.seek(origin)
    for at in range(0, len(starts), at_once):
        offsets = starts[at : at + at_once] - starts[at]
        used = int(starts[at]) - origin
        samples[: held - used] = samples[used:held]
        origin, held, kept = origin + used, int(offsets[-1]) + length, held - used
        _fill(sound, samples[kept:held], origin + kept)
        for channel in channels:
            _cut_frames(samples, channel, offsets, taper, frames)
            _add_power(rfft(frames[: len(offsets)]).view(np.float32), power[at : at + at_once])
    if not np.isfinite(power.max(initial=0)):
        raise UnreadableError("Some of its samples are not finite numbers, or are absurdly large.")
    return power


def _fill(sound: Sound, samples: Floats, position: int) -> None:
    count = len(sound.read(len(samples), out=samples))
    # The length of an MP3 without a header is an estimate.
    if count < len(samples) and (sound.format != "MP3" or position + count < 0.9 * sound.frames):
        raise UnreadableError(f"{_CUT_SHORT}: it ends before {sound.frames / sound.samplerate:.1f} s.")
    samples[count:] = 0


@kernel
def _cut_frames(samples: Floats, channel: int, offsets: Ints, taper: Floats, frames: Floats) -> None:
    track = np.ascontiguousarray(samples[:, channel])
    for row in range(len(offsets)):
        source, target = track[offsets[row] :], frames[row]
        for i in range(len(taper)):
            target[i] = source[i] * taper[i]


@kernel
def _add_power(pairs: Floats, power: Floats) -> None:
    """``pairs`` holds real and imaginary parts in turn. The last bin may be real, and so unlike noise."""
    for row in range(len(power)):
        for k in range(min(power.shape[1], pairs.shape[1] // 2 - 1)):
            power[row, k] += pairs[row, 2 * k] ** 2 + pairs[row, 2 * k + 1] ** 2
