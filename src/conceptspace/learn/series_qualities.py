"""The qualities of sensor series, as a step in a scikit-learn pipeline."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from conceptspace.qualities.series import series_qualities


class SeriesQualities(TransformerMixin, BaseEstimator):
    """Turns series into a Polars table of named qualities. It learns nothing from them.

    ``X`` is (series, samples), (series, channels, samples), or a list of series of any lengths. ``rate`` is
    the samples per unit of time, and level and roughness are also given in ``parts`` equal stretches.
    """

    def __init__(
        self,
        rate: float = 1.0,
        parts: int = 10,
        channels: Sequence[str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.rate = rate
        self.parts = parts
        self.channels = channels
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        self.names_ = self.transform(X[:1]).columns
        return self

    def transform(self, X: Any) -> pl.DataFrame:
        return series_qualities(X, self.rate, self.parts, self.channels, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.names_, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        return tags
