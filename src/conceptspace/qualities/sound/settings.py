"""How sound is prepared. A model keeps these settings, so that learning and classifying agree."""

import math
from typing import Literal

import numpy as np

from conceptspace._checks import require
from conceptspace._record import Record
from conceptspace._typing import Floats

#: Frames last this long, unless the band lies far from that of birds.
USUAL_FRAME = 0.01


class AudioSettings(Record, frozen=True):
    """The band to listen to in Hz, the stretch of sound that is judged at once, and the channel."""

    low: float = 300.0
    high: float = 11_000.0
    #: In seconds. By default 300 frames, which is 3 s for birds.
    window: float | None = None
    #: From 1. By default the channels' powers are added, so that opposite phases cannot cancel.
    channel: int | None = None
    #: Named qualities of each window, or one fuzzy spectrum of them all.
    measure: Literal["qualities", "spectrum"] = "qualities"
    #: The concept that stands for sounds to ignore.
    background: str | None = None

    def __post_init__(self) -> None:
        require(
            0 <= self.low < self.high and 10 <= self.high <= 500_000,
            f"The band must rise, and end between 10 and 500,000 Hz: not {self.low:g}-{self.high:g}.",
        )
        require(
            len(self.frequencies) >= 5,
            f"The band {self.low:g}-{self.high:g} Hz is too narrow. Widen it to {5 / self.frame:.3g} Hz.",
        )
        least, most = 24 * self.frame, 1_000 * self.frame
        require(
            self.window is None or least <= self.window <= most,
            f"For this band the window must last {least:.3g} to {most:.3g} s, not {self.window}.",
        )
        require(self.channel is None or self.channel >= 1, "Channels are numbered from 1.")

    @property
    def frame(self) -> float:
        """The seconds in one spectrum: such that 20 to 180 of its bins lie below the top of the band."""
        return min(max(USUAL_FRAME, 20 / self.high), 180 / self.high)

    @property
    def hop(self) -> float:
        """The seconds from one frame to the next."""
        return self.frame / 2

    @property
    def window_hops(self) -> int:
        """The hops in a window: a multiple of 12."""
        return 600 if self.window is None else 12 * round(self.window / self.hop / 12)

    @property
    def bins(self) -> slice:
        """The band's place in a frame's spectrum. The two lowest bins hold any steady offset."""
        first = max(math.ceil(self.low * self.frame - 1e-6), 2)
        return slice(first, math.floor(self.high * self.frame + 1e-6) + 1)

    @property
    def frequencies(self) -> Floats:
        """The centre of each bin in the band, in Hz."""
        return np.arange(self.bins.start, self.bins.stop) / self.frame

    def registers(self, count: int) -> Floats:
        """Frequencies across the band, evenly spaced in their square roots, much as an ear spaces them."""
        low, high = np.sqrt(self.frequencies[[0, -1]])
        return np.linspace(low, high, 2 * count + 1)[1::2] ** 2
