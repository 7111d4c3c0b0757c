"""Finding where something sounds, and cutting a window round each such place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from conceptspace._compute import kernel
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.qualities.sound.tracks import Tracks

#: A sound must stand 15 dB above the noise at its own frequencies. Gusts, rain and waves swell by less.
_AUDIBLE = 32.0
_SMOOTHING = 21
#: Frames under this share of the window's greatest amplitude are echoes and distant animals.
_FOREGROUND = 0.05
#: A silence of this many frames ends a phrase.
_PAUSE = 60


def find_centres(loudness: Floats, salience: Floats, width: int) -> Ints:
    """The frames that are audible, and the loudest within a twelfth of a window either way.

    Windows follow the sound and not the clock, so a call measures the same wherever it lies in a file.
    """
    taper = np.hanning(_SMOOTHING + 2)[1:-1]
    level, power, clear = (
        np.convolve(track, taper)[_SMOOTHING // 2 :][: len(track)]
        for track in (loudness, loudness**2, salience)
    )
    centres = np.flatnonzero(_summits(np.where(clear > _AUDIBLE * power, level, 0), width // 12))
    # One loud drop in the rain is audible, but its window would be a measure of the rain.
    return centres[cut(salience - _AUDIBLE * loudness**2, centres, width).sum(axis=1) > 0]


@kernel
def _summits(level: Floats, reach: int) -> Bools:
    found = np.zeros(len(level), np.bool_)
    at = 0
    while at < len(level):
        ahead = at + 1
        while ahead < min(at + reach + 1, len(level)) and level[ahead] <= level[at]:
            ahead += 1
        if ahead == min(at + reach + 1, len(level)) and level[at] > 0:
            found[at] = level[max(at - reach, 0) : at + 1].max() <= level[at]
        at = ahead
    return found


def cut(track: Floats, centres: Ints, width: int) -> Floats:
    """Windows (centres, width) of a track, which is 0 beyond its ends."""
    padded = np.zeros(len(track) + width, track.dtype)
    padded[width // 2 :][: len(track)] = track
    return sliding_window_view(padded, width)[centres]


def weighted_mean(values: Floats | Bools, weights: Floats) -> Floats:
    """Along each row; 0 where there is no weight."""
    return (values * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-20)


def weighted_quantiles(values: Floats, weights: Floats, shares: tuple[float, ...]) -> Floats:
    """Along each row: (shares, rows)."""
    order = np.argsort(values, axis=1)
    running = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    rows = np.arange(len(values))
    return np.array([values[rows, order[rows, (running >= s * running[:, -1:]).argmax(1)]] for s in shares])


@dataclass(frozen=True)
class Windows:
    """Equal stretches of a denoised spectrogram (frames, bins), each with a sound at its centre."""

    amplitude: Floats
    whole: Tracks
    centres: Ints
    width: int

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def tracks(self) -> Tracks:
        return Tracks(*(cut(track, self.centres, self.width) for track in self.whole))

    @cached_property
    def level(self) -> Floats:
        """The greatest amplitude of each window's own sound, which lies in its middle third."""
        return self._middle.max(axis=1)

    @property
    def loudness(self) -> Floats:
        """The root mean square amplitude of that sound."""
        return np.sqrt((self._middle**2).mean(axis=1))

    @property
    def _middle(self) -> Floats:
        return self.tracks.loudness[:, self.width // 3 : -self.width // 3]

    @cached_property
    def envelope(self) -> Floats:
        """Amplitude (windows, frames) as a share of the level."""
        return np.minimum(self.tracks.loudness / self.level[:, None], 1)

    @cached_property
    def weights(self) -> Floats:
        """How much each frame counts: nothing in the background, and less than its amplitude would say."""
        return np.maximum(np.sqrt(self.envelope) - np.float32(_FOREGROUND**0.5), 0)

    def mean(self, values: Floats | Bools) -> Floats:
        return weighted_mean(values, self.weights)

    @cached_property
    def spectra(self) -> Floats:
        """The mean amplitude (windows, bins) of the foreground."""
        spectra = np.zeros((len(self), self.amplitude.shape[1]), np.float32)
        shares = self.weights / self.weights.sum(axis=1, keepdims=True)
        _add_spectra(self.amplitude, self.centres - self.width // 2, shares, spectra)
        return spectra

    @cached_property
    def phrases(self) -> Ints:
        """The first frame of the unbroken sound round each centre, and the one after its last: (2, windows).

        It is followed for the length of a window either way.
        """
        reach = self.width
        sounding = cut(self.whole.loudness, self.centres, 2 * reach) > _FOREGROUND * self.level[:, None]

        def length(onward: Bools) -> Ints:
            steps = np.arange(1, reach + 1, dtype=np.int32)
            latest = np.maximum.accumulate(onward * steps, axis=1)
            paused = steps - latest >= _PAUSE
            paused[:, -1] = True
            return latest[np.arange(len(self)), paused.argmax(axis=1)]

        return self.centres + np.array([-length(sounding[:, reach - 1 :: -1]), length(sounding[:, reach:])])


@kernel
def _add_spectra(amplitude: Floats, starts: Ints, shares: Floats, spectra: Floats) -> None:
    for window in range(len(starts)):
        for at in range(shares.shape[1]):
            share = shares[window, at]
            if share > 0:
                frame, spectrum = amplitude[starts[window] + at], spectra[window]
                for k in range(len(spectrum)):
                    spectrum[k] += share * frame[k]
