"""Censored values, such as ``<0.02`` and ``>500``: a limit, and the side of it on which the value lies."""

import math
import re

BELOW, ABOVE = -1, 1

#: The sign before a limit.
SIGN = r"^(<=|>=|[<>≤≥])\s*"
#: Below a limit of detection that the cell does not state.
UNDETECTED = r"(?i)^(<\s*(lo[dq]|lloq|m?dl)|b\.?d\.?l\.?|blo?q|blod)$"


class Censored(float):
    """A limit that knows its side, so that it is worded as "below 0.02"."""

    side: int

    @staticmethod
    def of(value: float, side: int) -> float:
        """The value itself if ``side`` is 0."""
        return {BELOW: _Below, ABOVE: _Above}.get(side, float)(value)

    @property
    def text(self) -> str:
        """As a table would have it."""
        return f"{'<' if self.side == BELOW else '>'}{self:.15g}"


# A class for each side lets typed caches tell the two apart.
class _Below(Censored):
    side = BELOW


class _Above(Censored):
    side = ABOVE


def read_censored(text: str) -> float | None:
    """The bound that a cell states, or None. An unstated limit of detection is NaN."""
    text = text.strip()
    if re.match(UNDETECTED, text):
        return _Below("nan")
    if not (sign := re.match(SIGN, text)) or "_" in text:
        return None
    try:
        limit = float(text[sign.end() :])
    except ValueError:
        return None
    return Censored.of(limit, BELOW if text[0] in "<≤" else ABOVE) if math.isfinite(limit) else None


def side_of(value: float | None) -> int:
    return value.side if isinstance(value, Censored) else 0
