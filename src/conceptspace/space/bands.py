"""Ordered channels, as in a spectrum, and the bands in which neighbours rise and fall together."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from conceptspace._typing import Floats

_CHANNEL = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(\D*|\s*\(?cm-1\)?)")
_LEAST_CHANNELS = 20
#: The median correlation of neighbours that shows numbered columns to be one curve.
_SMOOTH = 0.8
#: A band ends where a channel's correlation with its first falls below this.
_TOGETHER = 0.9
#: No band spans more than this share of its curve, however alike the channels are.
_WIDEST = 1 / 20


def channel_of(name: str) -> tuple[str, float, str] | None:
    """The text before a column's number, the number, and the text after it."""
    found = _CHANNEL.fullmatch(name.strip())
    return found and (found[1], float(found[2].replace(",", ".")), found[3])


def find_bands(names: Sequence[str | None], columns: Floats) -> tuple[tuple[int, int], ...]:
    """The first and last position of each band. ``names`` has None for what is not a number column."""
    bands: list[tuple[int, int]] = []
    for run in _numbered_runs(names):
        offsets = columns[:, run] - columns[:, run].mean(axis=0, dtype=float)
        units = offsets / np.maximum(np.linalg.norm(offsets, axis=0), 1e-12)
        if np.median((units[:, 1:] * units[:, :-1]).sum(axis=0)) < _SMOOTH:
            continue
        first, widest = 0, max(int(_WIDEST * len(run)), 2)
        while first < len(run):
            alike = units[:, first] @ units[:, first + 1 : first + widest] >= _TOGETHER
            last = first + int(np.append(alike, False).argmin())
            bands.append((run[first], run[last]))
            first = last + 1
    return tuple(bands)


def _numbered_runs(names: Sequence[str | None]) -> list[list[int]]:
    """The long runs of columns whose names differ only by a number that rises or falls steadily."""
    channels = [None if name is None else channel_of(name) for name in names]
    runs = []
    for pattern, members in groupby(enumerate(channels), lambda pair: pair[1] and pair[1][::2]):
        numbers = {at: channel[1] for at, channel in members if channel}
        steps = np.diff(list(numbers.values()))
        if pattern and len(numbers) >= _LEAST_CHANNELS and ((steps > 0).all() or (steps < 0).all()):
            runs.append(list(numbers))
    return runs
