"""Synthesised sounds."""

import numpy as np
import soundfile

RATE = 44_100


def sweep(start, end, seconds=0.3, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    fade = np.minimum(1, np.minimum(time, seconds - time) / 0.01)
    return 0.4 * fade * np.sin(2 * np.pi * (start * time + (end - start) * time**2 / (2 * seconds)))


def rising(rate=RATE):
    return sweep(2000, 4000, rate=rate)


def falling(rate=RATE):
    return sweep(4000, 2000, rate=rate)


def trill(pitch=7000, notes_a_second=20, seconds=1.0, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    return sweep(pitch, pitch, seconds, rate) * (time * notes_a_second % 1 < 0.5)


def scene(seconds, calls=(), rate=RATE, noise=0.002, seed=0):
    """Noise, with each (time, sound) added."""
    samples = np.random.default_rng(seed).standard_normal(round(seconds * rate), np.float32) * noise
    for time, call in calls:
        samples[round(time * rate) :][: len(call)] += call
    return samples


def write(path, samples, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, samples, rate, format=path.suffix[1:], **options)
    return path


def write_chirps(folder, variety=0.03):
    """Five clips of a rising chirp, and five of a falling one."""
    rng = np.random.default_rng(1)
    for name, ends in (("rising", (2000, 4000)), ("falling", (4000, 2000))):
        for take in range(5):
            start, end, seconds = np.array([*ends, 0.3]) * (1 + variety * rng.uniform(-1, 1, 3))
            write(folder / name / f"{take}.wav", scene(2, [(0.7, sweep(start, end, seconds))], seed=take))
    return folder
