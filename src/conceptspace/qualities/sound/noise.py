"""Telling sound from the steady noise behind it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from conceptspace._compute import kernel
from conceptspace._typing import Floats

#: A bin holds sound when its power over three frames is this many times the noise's.
_GATE = 4.0
#: Nothing this far below the loudest bin counts, so that digital silence has a floor too.
_DYNAMIC_RANGE = 1e-7
_SAMPLE_FRAMES = 512
_NEIGHBOURS = 15
#: Up to this bin, harmonics of the mains beat against each other within a frame.
_HUM_BINS = 8


def denoise(power: Floats, bins: slice) -> tuple[Floats, Floats]:
    """The amplitude (frames, band) that stands above the noise, and each frame's salience.

    Salience is the sum over the bins of that power, times its ratio to the noise.
    """
    floor = np.ascontiguousarray(noise_floor(power)[bins], np.float32)
    amplitude, salience = np.empty((len(power), len(floor)), np.float32), np.empty(len(power), np.float32)
    _gate(power, bins.start, floor, amplitude, salience)
    return amplitude, salience


def noise_floor(power: Floats) -> Floats:
    """Each bin's mean noise power, judged by its quiet moments."""
    # Golden-ratio steps cannot fall in time with a rhythm, as even steps could.
    picks = (np.arange(_SAMPLE_FRAMES) * 0.6180339887 % 1 * len(power)).astype(int)
    ordered = np.sort(power[np.unique(picks)].T.copy(), axis=1)
    quartile, median, upper = (ordered[:, int(share * ordered.shape[1])] for share in (0.25, 0.5, 0.75))
    # The power of random noise in one bin is exponential, so its lower quartile is 0.288 of its mean.
    floor = quartile / 0.288
    # A churr or a chorus that never pauses is still narrower than noise. A whine is narrow, but steady.
    around = sliding_window_view(np.pad(floor, _NEIGHBOURS, "edge"), 2 * _NEIGHBOURS + 1)
    floor = np.where(upper < 2 * quartile, floor, np.minimum(floor, 2 * np.median(around, axis=1)))
    floor[:_HUM_BINS] = np.maximum(floor, median)[:_HUM_BINS]
    return np.maximum(floor, max(power.max() * _DYNAMIC_RANGE, 1e-30))


@kernel
def _gate(power: Floats, first: int, floor: Floats, amplitude: Floats, salience: Floats) -> None:
    limit, inverse, zero = floor * np.float32(3 * _GATE), np.float32(1) / floor, np.float32(0)
    for row in range(len(power)):
        before, after = power[max(row - 1, 0), first:], power[min(row + 1, len(power) - 1), first:]
        now, out, total = power[row, first:], amplitude[row], zero
        for k in range(len(floor)):
            excess = max(now[k] - np.float32(2) * floor[k], zero)
            excess = excess if before[k] + now[k] + after[k] > limit[k] else zero
            out[k] = np.sqrt(excess)
            total += excess * (excess * inverse[k])
        salience[row] = total
