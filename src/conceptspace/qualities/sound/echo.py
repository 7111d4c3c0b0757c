"""How a sound would have been heard from farther off, among trees."""

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats

#: The echo holds 4 dB less power than the sound, and falls by 60 dB in 190 hops: about a second, for birds.
_GAIN, _DECAY = 0.03, 0.93


def add_echo(power: Floats) -> None:
    """Add reverberation to a power spectrogram (frames, bins), in place."""
    # Many reflections with random phases add up to an exponential power.
    _add_tails(power, np.random.default_rng(0).standard_exponential(power.shape, np.float32))


@kernel
def _add_tails(power: Floats, scatter: Floats) -> None:
    tail = np.zeros(power.shape[1], np.float32)
    for row in range(len(power)):
        for k in range(len(tail)):
            direct = power[row, k]
            power[row, k] += tail[k] * scatter[row, k]
            tail[k] = _DECAY * tail[k] + _GAIN * direct + 1e-35  # The constant keeps off slow subnormals.
