"""What each frame of a denoised spectrogram sounds like."""

from typing import NamedTuple

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats

#: The frames back at which a spectrum is compared with itself.
LAGS = (2, 8)


class Tracks(NamedTuple):
    """One value per frame, or (windows, frames). Frequencies are in bins, and all is 0 in silence."""

    loudness: Floats
    #: The strongest frequency, and the mean one by power.
    peak: Floats
    centre: Floats
    #: The standard deviation of frequency, and the number of bins that the sound would fill evenly.
    spread: Floats
    breadth: Floats
    #: Shares of amplitude: at the peak, well above it and well below it.
    purity: Floats
    overtones: Floats
    undertones: Floats
    #: How much the spectrum differs from itself 200 Hz higher, as a stack of harmonics does.
    ripple: Floats
    #: The cosine with the spectrum at each of ``LAGS``.
    steadiness: Floats
    sustain: Floats


def follow(amplitude: Floats, first_bin: int) -> Tracks:
    """The tracks of an amplitude spectrogram (frames, bins) that starts at ``first_bin``."""
    tracks = np.zeros((len(Tracks._fields), len(amplitude)), np.float32)
    _follow(amplitude, first_bin, tracks)
    return Tracks(*tracks)


@kernel
def _dot(a: Floats, b: Floats) -> np.float32:
    total = np.float32(0)
    for k in range(min(len(a), len(b))):
        total += a[k] * b[k]
    return total


@kernel
def _follow(amplitude: Floats, first_bin: int, tracks: Floats) -> None:
    n_bins = amplitude.shape[1]
    places = np.arange(first_bin, first_bin + n_bins).astype(np.float32)
    zero = np.float32(0)
    for row in range(len(amplitude)):
        now = amplitude[row]
        total = power = moment = square = zero
        for k in range(n_bins):
            total += now[k]
            power += now[k] * now[k]
            moment += now[k] * now[k] * places[k]
            square += now[k] * now[k] * places[k] * places[k]
        if power < 1e-30:
            continue
        top, highest = 0, zero
        for k in range(n_bins):
            if now[k] > highest:
                top, highest = k, now[k]
        left, right = now[top - 1] if top else zero, now[top + 1] if top + 1 < n_bins else zero
        # Under a Hann taper, three bins give the exact frequency of a steady tone.
        peak = places[top] + 2 * (right - left) / (left + 2 * highest + right)
        upper, lower = np.float32(1.4 * peak + 1), np.float32(0.75 * peak - 1)
        above = below = zero
        for k in range(n_bins):
            above += now[k] if places[k] > upper else zero
            below += now[k] if places[k] < lower else zero
        loudness, centre = np.sqrt(power), moment / power
        tracks[0, row], tracks[1, row], tracks[2, row] = loudness, peak, centre
        tracks[3, row] = np.sqrt(max(square / power - centre * centre, zero))
        tracks[4, row], tracks[5, row] = total * total / power, (left + highest + right) / total
        tracks[6, row], tracks[7, row] = above / total, below / total
        tracks[8, row] = 1 - _dot(now, now[2:]) / power
        for at, lag in enumerate(LAGS):
            if row >= lag and tracks[0, row - lag] > 0:
                tracks[9 + at, row] = _dot(now, amplitude[row - lag]) / (loudness * tracks[0, row - lag])
