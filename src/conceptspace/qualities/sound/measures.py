"""The named qualities of windows of sound."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.qualities.sound.notes import note_qualities
from conceptspace.qualities.sound.rhythm import rhythm_qualities
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.windows import Windows, weighted_mean, weighted_quantiles
from conceptspace.qualities.sound.words import REGISTERS

#: From one frame to the next, in octaves: less is a level pitch, and more is a leap.
_LEVEL, _LEAP = 0.01, 0.25


def measure(windows: Windows, settings: AudioSettings) -> dict[str, Floats]:
    """Each quality's value in each window."""
    octaves = np.log2(np.maximum(windows.tracks.peak, 1))
    return {
        **_pitch(windows, settings),
        **_tone(windows, settings),
        **note_qualities(windows, octaves, settings),
        **_contour(windows, octaves, settings),
        **rhythm_qualities(windows, octaves, settings),
    }


def spectrum_quantiles(spectra: Floats, settings: AudioSettings, shares: tuple[float, ...]) -> Floats:
    """The frequencies below which these shares of each spectrum's power lie: (shares, spectra)."""
    power = (spectra / spectra.max(axis=1, keepdims=True)) ** 2
    power /= power.sum(axis=1, keepdims=True)
    running, rows, found = power.cumsum(axis=1), np.arange(len(power)), []
    for share in shares:
        k = (running >= share).argmax(axis=1)
        found.append(
            settings.frequencies[k] + (0.5 - (running[rows, k] - share) / power[rows, k]) / settings.frame
        )
    return np.array(found)


def _pitch(windows: Windows, settings: AudioSettings) -> dict[str, Floats]:
    low, middle, high = weighted_quantiles(windows.tracks.peak, windows.weights, (0.1, 0.5, 0.9))
    bottom, top = spectrum_quantiles(windows.spectra, settings, (0.02, 0.98))
    centres = settings.registers(len(REGISTERS))
    # Each bin is shared between the two nearest registers, so that a small change of pitch changes little.
    filters = np.array([np.interp(settings.frequencies, centres, row) for row in np.eye(len(centres))])
    registers = np.einsum("rb,wb->rw", filters, windows.spectra) / windows.spectra.sum(axis=1)
    return {
        **dict(zip(REGISTERS, 100 * registers, strict=True)),
        "pitch": middle / settings.frame,
        "lowest_pitch": low / settings.frame,
        "highest_pitch": high / settings.frame,
        "pitch_range": np.log2(high / low),
        "band_bottom": bottom,
        "band_top": top,
        "band_span": np.log2(top / bottom),
    }


def _tone(windows: Windows, settings: AudioSettings) -> dict[str, Floats]:
    tracks = windows.tracks
    return {
        "bandwidth": np.exp(windows.mean(np.log(tracks.spread + 0.1))) / settings.frame,
        "noisiness": np.exp(windows.mean(np.log(tracks.breadth + 0.1))) / settings.frame,
        "purity": 100 * windows.mean(tracks.purity),
        "overtones": 100 * windows.mean(tracks.overtones),
        "undertones": 100 * windows.mean(tracks.undertones),
        "ripple": 100 * windows.mean(tracks.ripple),
        "steadiness": 100 * windows.mean(tracks.steadiness),
        "sustain": 100 * windows.mean(tracks.sustain),
    }


def _contour(windows: Windows, octaves: Floats, settings: AudioSettings) -> dict[str, Floats]:
    weights = windows.weights
    both = np.minimum(weights[:, 1:], weights[:, :-1])
    change = np.diff(octaves, axis=1)
    size = np.abs(change)
    gliding = both * (size < _LEAP)
    turn = change[:, 1:] * change[:, :-1]
    runs = np.minimum(gliding[:, 1:], gliding[:, :-1])
    swell = np.diff(np.log2(windows.envelope + 0.01), axis=1)
    time = np.arange(windows.width, dtype=np.float32) * np.float32(settings.hop)
    time = time - windows.mean(time)[:, None]
    spread = np.sqrt(windows.mean(time**2)) + settings.hop
    return {
        "rising": 100 * weighted_mean((change > _LEVEL) & (size < _LEAP), both),
        "falling": 100 * weighted_mean((change < -_LEVEL) & (size < _LEAP), both),
        "level": 100 * weighted_mean(size <= _LEVEL, both),
        "leaping": 100 * weighted_mean(size >= _LEAP, both),
        "sweep_speed": weighted_mean(size, gliding) / settings.hop,
        "sweep_direction": 100
        * weighted_mean(change, gliding)
        / (weighted_mean(size, gliding) + _LEVEL / 10),
        "smoothness": 100 * weighted_mean(turn, runs) / (weighted_mean(np.abs(turn), runs) + _LEVEL**2 / 100),
        "drift": 12**0.5 * windows.mean(octaves * time) / spread,
        "roughness": 6.02 * weighted_mean(np.abs(swell), both),
        "fading": 100 * weighted_mean(swell < 0, both),
    }
