"""Telling when a case was collected from a date that is a quality of it, such as a year built."""

import re

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.space import Dimension, Linear, Points
from conceptspace.space.learning import refilled

_YEAR = re.compile(r"(?i)year|(?<![a-z])yr(?![a-z])")
_QUALITY = re.compile(
    r"(?i)buil[dt]|construct|found(ed|ing)|establish|birth|born|\bdob\b|made|manufactur|model|mint|vintage"
    r"|plant(ed|ing)|publi|releas"
)
_COLLECTION = re.compile(r"(?i)collect|sampl|survey|observ|record|measur|visit|captur|caught|season")
#: If its name says neither, a date is a quality if it spans so many years and the concepts explain
#: this share of its variance.
_LEAST_YEARS, _LEAST_EXPLAINED = 10, 0.5


def settle_dates(points: Points, labels: Ints | None) -> Points:
    """The points in a space that knows which dates and years only say when a case was collected."""
    dimensions = list(points.space.dimensions)
    collected = [at for at, d in enumerate(dimensions) if _is_collection(d, points.values[:, at], labels)]
    if len(collected) in (0, len(dimensions)):
        return points
    for at in collected:
        earliest, latest = _span(dimensions[at], points.values[:, at])
        dimensions[at] = dimensions[at].replace(earliest=earliest, latest=latest, levels=None)
    points = points.space.replace(dimensions=tuple(dimensions)).encode(points)
    return refilled(points).encode(points)


def _span(dimension: Dimension, values: Floats) -> tuple[float, float]:
    """The first and last value. Dates go out to whole months, since either end may be one row's."""
    ends = np.array([np.nanmin(values), np.nanmax(values)])
    if isinstance(dimension, Linear) and dimension.form == "date":
        months = np.floor(ends).astype("datetime64[D]").astype("datetime64[M]") + np.array([0, 1])
        ends = months.astype("datetime64[D]").astype(float)
    return float(ends[0]), float(ends[1])


def _is_collection(dimension: Dimension, values: Floats, labels: Ints | None) -> bool:
    if not isinstance(dimension, Linear) or not (dimension.form == "date" or _YEAR.search(dimension.name)):
        return False
    name, known = dimension.name.replace("_", " "), ~np.isnan(values)
    values = values[known]
    if dimension.form == "real" or not len(values) or _QUALITY.search(name):
        return False
    if dimension.form == "whole" and not 1500 <= values.min() <= values.max() <= 2200:
        return False
    if _COLLECTION.search(name) or labels is None:
        return True
    labels, years = labels[known], np.ptp(values) / (365.25 if dimension.form == "date" else 1)
    means = np.bincount(labels, values) / np.maximum(np.bincount(labels), 1)
    return bool(years < _LEAST_YEARS or means[labels].var() < _LEAST_EXPLAINED * values.var())
