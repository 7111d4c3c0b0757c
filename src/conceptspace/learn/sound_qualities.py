"""The named qualities of recordings, as a scikit-learn transformer."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.qualities.sound.decoding import UnreadableError
from conceptspace.qualities.sound.heard import Heard
from conceptspace.qualities.sound.listening import listen_to_all
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.words import QUALITIES, sound_vocabulary


class SoundQualities(TransformerMixin, BaseEstimator):
    """Turns the paths of recordings into named qualities of pitch, tone, notes, contour and rhythm.

    Parameters
    ----------
    low, high
        The band, in Hz.
    window
        The seconds that are measured at once; 3 for the default band.
    channel
        From 1. None adds the channels' powers.
    n_jobs
        Threads; None uses every core. Results do not depend on it.
    """

    def __init__(
        self,
        low: float = AudioSettings().low,
        high: float = AudioSettings().high,
        *,
        window: float | None = None,
        channel: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.low = low
        self.high = high
        self.window = window
        self.channel = channel
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters. There is nothing to learn."""
        self._settings()
        return self

    def transform(self, X: Any) -> Floats:
        """The median over each recording's louder windows: (recordings, qualities), NaN if none sounds."""
        blank = np.full(len(QUALITIES), np.nan)
        rows = [np.median(heard.values, axis=0) if len(heard) else blank for heard in self._listen(X)]
        return np.array(rows, float)

    def windows(self, X: Any) -> pl.DataFrame:
        """A row for each louder window: ``recording`` (its position in X), ``at`` and the qualities."""
        return pl.concat(
            heard.rows().select(
                pl.repeat(at, len(heard)).alias("recording"), pl.Series("at", heard.mark("centre")), pl.all()
            )
            for at, heard in enumerate(self._listen(X))
        )

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(QUALITIES), dtype=object)

    def vocabulary(self) -> Vocabulary:
        """The qualities' names, units and domains, for a classifier's ``words``."""
        return sound_vocabulary(self._settings())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _settings(self) -> AudioSettings:
        return AudioSettings(self.low, self.high, self.window, self.channel)

    def _listen(self, X: Any) -> list[Heard]:
        cells = np.asarray(X, dtype=object)
        require(
            cells.size
            and cells.shape[1:] in ((), (1,))
            and cells.ndim
            and all(isinstance(cell, str) or hasattr(cell, "__fspath__") for cell in cells.flat),
            "X must be a list of the recordings' paths, or one column of them.",
        )
        paths, found = list(map(Path, cells.flat)), []
        for path, heard in zip(paths, listen_to_all(paths, self._settings(), self.n_jobs), strict=True):
            if not isinstance(heard, Heard):
                raise UnreadableError(f"Cannot read {path}. {heard}")
            found.append(heard.foreground())
        return found
