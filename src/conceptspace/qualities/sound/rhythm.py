"""How a sound pulses and repeats."""

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.windows import Windows
from conceptspace.qualities.sound.words import PULSES, RATES, WAVERS

#: Repeats are sought in a spectrogram whose cells span this many frames and bins.
_CELL_FRAMES, _CELL_BINS = 4, 3
_FAINTEST_REPEAT = 0.02


def rhythm_qualities(windows: Windows, octaves: Floats, settings: AudioSettings) -> dict[str, Floats]:
    """``octaves`` (windows, frames) is the logarithm of the pitch."""
    envelope = windows.envelope
    melody = np.clip(octaves - windows.mean(octaves)[:, None], -0.5, 0.5) * windows.weights
    pulses = _rate_shares(envelope - envelope.mean(axis=1, keepdims=True))
    likeness = _self_likeness(windows)
    # A repeat is a return to likeness after a dip, which a long steady note does not have.
    rebound = likeness - np.minimum.accumulate(likeness, axis=1)
    repetition = rebound.max(axis=1)
    period = (rebound >= 0.9 * repetition[:, None]).argmax(axis=1)
    period[repetition < _FAINTEST_REPEAT] = rebound.shape[1]
    return {
        **dict(zip(PULSES, pulses, strict=True)),
        **dict(zip(WAVERS, _rate_shares(melody), strict=True)),
        "repetition": (100 * repetition).round(1),
        "repeat_time": period * (_CELL_FRAMES * settings.hop),
        "sameness": (100 * likeness[:, likeness.shape[1] // 5 :].mean(axis=1)).round(1),
        "fullness": 100 * envelope.mean(axis=1),
        "phrase_length": np.maximum(np.diff(windows.phrases, axis=0)[0], 1) * settings.hop,
    }


def _rate_shares(tracks: Floats) -> Floats:
    """The share of each track's fluctuation in each band of rates, in dB: (bands, windows)."""
    from scipy.fft import rfft

    length = 400 * -(-tracks.shape[1] // 400)
    power = np.abs(rfft(tracks, length)) ** 2
    bands = np.add.reduceat(power, np.array(RATES[:-1]) * length // 200, axis=1) + 1e-12
    return 10 * np.log10(bands / bands.sum(axis=1, keepdims=True) + 1e-3).T


def _self_likeness(windows: Windows) -> Floats:
    """Each window's correlation with itself, up to half a window later: (windows, lags)."""
    from scipy.fft import irfft, rfft

    n_steps = windows.width // _CELL_FRAMES
    cells = np.zeros((len(windows), windows.amplitude.shape[1] // _CELL_BINS + 1, n_steps), np.float32)
    scale = np.where(windows.weights > 0, windows.weights / (windows.tracks.loudness + 1e-20), 0)
    _add_cells(windows.amplitude, windows.centres - windows.width // 2, scale.astype(np.float32), cells)
    length = n_steps * 3 // 2
    parts = rfft(cells, length).view(np.float32)
    power = np.einsum("wbf,wbf->wf", parts, parts)
    likeness = irfft(power[:, ::2] + power[:, 1::2], length)[:, : n_steps // 2]
    return np.maximum(likeness / likeness[:, :1], 0)


@kernel
def _add_cells(amplitude: Floats, starts: np.ndarray, scale: Floats, cells: Floats) -> None:
    spectrum = np.empty(amplitude.shape[1], np.float32)
    for window in range(len(starts)):
        for step in range(cells.shape[2]):
            spectrum[:] = 0
            sounds = False
            for at in range(step * _CELL_FRAMES, (step + 1) * _CELL_FRAMES):
                if scale[window, at] > 0:
                    frame, factor, sounds = amplitude[starts[window] + at], scale[window, at], True
                    for k in range(len(spectrum)):
                        spectrum[k] += factor * frame[k]
            for k in range(len(spectrum) * sounds):
                cells[window, k // _CELL_BINS, step] += spectrum[k]
