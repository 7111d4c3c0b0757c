"""Colours, marks and labels, shared by the plots and the pages."""

from typing import Any

from conceptspace.language.phrases import Phrases
from conceptspace.tables import printable

#: Okabe and Ito's colours for colour-blind readers, without yellow and black, then three of Paul Tol's.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#999933", "#882255")
_MARKERS = "os^DvP<X>p"
INK, MUTED, FAINT = "#1f2933", "#5f6b76", "#d9dee3"


def colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def marker(k: int) -> str:
    """No two of the first 90 concepts share both colour and marker."""
    return _MARKERS[k % len(_MARKERS)]


def shortened(text: Any, most: int) -> str:
    """One line of at most so many characters, with control characters spelt out."""
    line = printable(str(text))
    return line if len(line) <= most else line[: most - 1] + "…"


def dimension_title(phrases: Phrases, at: int) -> str:
    """``petal length (cm)``"""
    scale = phrases.scale(at)
    return f"{scale.name} ({scale.unit})" if scale.unit else scale.name
