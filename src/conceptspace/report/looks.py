"""Colours, marks and labels, shared by the plots and the pages."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.language.phrases import Phrases
from conceptspace.space.columns import cell_text, is_blank
from conceptspace.space.text import fold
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
    if not (line := str(text)).isprintable():
        line = printable(line)
    return line if len(line) <= most else line[: most - 1] + "…"


def dimension_title(phrases: Phrases, at: int) -> str:
    """``petal length (cm)``"""
    scale = phrases.scale(at)
    return f"{scale.name} ({scale.unit})" if scale.unit else scale.name


def saliences(phrases: Phrases) -> Floats:
    """(concepts, dimensions). A concept without weights counts every dimension alike."""
    even = np.full(len(phrases.space), 1 / len(phrases.space))
    return np.array([even if c.salience is None else c.salience for c in phrases.concepts], float)


def concepts_named(phrases: Phrases, labels: Iterable[Any]) -> Ints:
    """The position of the concept that each label names, or -1."""
    spellings = [(spell(c.name), k) for k, c in enumerate(phrases.concepts) for spell in (str, cell_text)]
    known = {fold(spelling): k for spelling, k in spellings}
    return np.array([-1 if is_blank(x) else known.get(fold(cell_text(x)), -1) for x in labels], int)
