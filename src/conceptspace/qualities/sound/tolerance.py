"""Differences too small to mean anything: those between two recordings of one and the same sound."""

import numpy as np

from conceptspace._typing import Floats
from conceptspace.qualities.sound.settings import USUAL_FRAME, AudioSettings
from conceptspace.qualities.sound.words import QUALITIES

#: By unit: a share of the value, and an amount at the usual frame.
_TOLERANCES = {
    "Hz": (0.03, 15.0),
    "s": (0.08, 0.002),
    "notes a second": (0.08, 0.0),
    "notes": (0.08, 0.2),
    "%": (0.0, 3.0),
    "dB": (0.0, 1.0),
    "dB a frame": (0.05, 0.15),
    "octaves": (0.08, 0.02),
    "octaves a second": (0.08, 0.3),
    "doublings": (0.08, 0.05),
}
#: The power of the frame's length by which an amount scales.
_TIME_POWERS = {"Hz": -1, "s": 1, "octaves a second": -1}


def blurred(values: Floats, settings: AudioSettings, rng: np.random.Generator, times: float = 1.0) -> Floats:
    """Qualities (rows, QUALITIES), each moved at random by about ``times`` its tolerance.

    A few clean examples can agree to five digits, and a learner would then take the sixth for a new sound.
    """
    units = [quality.unit for quality in QUALITIES.values()]
    share, amount = np.array([_TOLERANCES[unit] for unit in units]).T
    amount *= (settings.frame / USUAL_FRAME) ** np.array([_TIME_POWERS.get(unit, 0) for unit in units])
    moved = values + times * (share * np.abs(values) + amount) * rng.standard_normal(values.shape)
    # A value that would leave its scale is reflected back into it.
    least = np.where([quality.signed for quality in QUALITIES.values()], -np.inf, 0)
    most = np.array([{"%": 100, "dB": 0}.get(unit, np.inf) for unit in units])
    return np.where(moved < least, -moved, np.where(moved > most, 2 * most - moved, moved))
