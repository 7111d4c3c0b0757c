"""Writing numbers: few digits, but never so few that a value seems inside a range that it is outside."""

import math

import numpy as np

from conceptspace._typing import Floats, Ints

DIGITS = 3
#: Numbers that differ by more than this share are never written alike.
NEAR = 0.02
_MOST_DIGITS = 17


def number(value: float, digits: int = DIGITS) -> str:
    """At least ``digits`` significant digits, and every digit before the point. No trailing zeros."""
    size = abs(value)
    if not 1e-5 <= size < 1e15:
        return f"{value:.{digits}g}".replace("e+", "e").replace("e-0", "e-") if size else "0"
    decimals = max(digits - 1 - math.floor(math.log10(size)), 0)
    # Years and other four-digit numbers take no separator.
    text = f"{value:,.{decimals}f}" if size >= 9999.5 else f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def digits_apart(*values: float, least: int = DIGITS) -> int:
    """The fewest digits at which different values are written differently. Rounding keeps their order."""
    distinct = set(values)
    for digits in range(least, _MOST_DIGITS):
        if len({float(number(value, digits).replace(",", "")) for value in distinct}) == len(distinct):
            return digits
    return _MOST_DIGITS


def span(low: str, high: str) -> str:
    """``40–50``; ``-3 to 5``, where a dash would confuse; or one value if the ends are the same."""
    if low == high:
        return low
    if "-" in low + high:
        return f"{low} to {high}"
    if "e" not in low + high:
        decimals = max(len(end.partition(".")[2]) for end in (low, high))
        low, high = (_padded(end, decimals) for end in (low, high))
    return f"{low}–{high}"


def _padded(text: str, decimals: int) -> str:
    """A missing zero or two are added, as in 1.0–1.2. More would claim digits that were rounded away."""
    whole, _, part = text.partition(".")
    padded = f"{whole}.{part.ljust(decimals, '0')}"
    return padded if decimals and 0 < len(padded.replace(".", "").lstrip("0")) <= DIGITS else text


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if unit in ("", "%", "°", "‰") else f"{text} {unit}"


def rounded(values: Floats, digits: Ints) -> Floats:
    """Values as ``number`` would show them, so that those written alike can be written once."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.maximum(digits - 1 - np.floor(np.log10(np.abs(values))), 0)
        return np.where((scale < 1e22) & (digits < 15), np.round(values * scale) / scale, values)
