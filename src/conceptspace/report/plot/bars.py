"""A case against a concept's usual ranges."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conceptspace._checks import require
from conceptspace._typing import Table
from conceptspace.concepts import Label
from conceptspace.report.looks import COLOURS, FAINT, INK, MUTED, shortened
from conceptspace.report.plot.canvas import SMALL, Target, finished, model_of, panels, plain, points_of
from conceptspace.report.plot.zones import tint
from conceptspace.report.ranges import Ranges

_USUAL, _ODD = COLOURS[:2]


def case(
    model: Any,
    X: Table,
    row: int = 0,
    concept: Label | None = None,
    *,
    most: int = 8,
    ax: Axes | None = None,
    path: Target = None,
) -> Figure:
    """One row of ``X`` against the usual ranges of ``concept``, by default its nearest.

    Each bar spans the ranges of all the concepts. At ``most`` so many dimensions are shown, those of the
    explanation first, and a value that stands out is a diamond.
    """
    model = model_of(model)
    points = points_of(model, X)
    require(-len(points) <= row < len(points), f"There is no row {row} among {len(points):,}.")
    require(most >= 1, "most must be 1 or more.")
    point = points[row % len(points) : row % len(points) + 1]
    explanation = model.explain(point, 1)[0]
    k = model.index(explanation.nearest if concept is None else concept)
    is_nearest = k == model.index(explanation.nearest)
    bars = Ranges(model.phrases).of_case(k, point, 0, explanation if is_nearest else None, most)
    (ax,) = panels(ax, (7.5, 1.3 + 0.42 * len(bars)))
    for at, bar in enumerate(bars):
        is_odd = bar.role == "stands out"
        ax.plot([0, 1], [at, at], color=FAINT, linewidth=1.5, zorder=0)
        if bar.low is not None and bar.high is not None:
            style: dict[str, Any] = {"color": tint(_USUAL, 0.35), "edgecolor": tint(_USUAL, 0.6)}
            ax.barh(at, bar.high - bar.low, 0.12 if bar.is_share else 0.36, bar.low, **style)
        if bar.middle is not None:
            ax.plot([bar.middle] * 2, [at - 0.18, at + 0.18], color=_USUAL, solid_capstyle="butt")
        if bar.place is not None:
            ax.plot(bar.place, at, "D" if is_odd else "o", color=_ODD if is_odd else INK, mec="white", ms=8)
        cell = plain(bar.cell, 30) + " (stands out)" * is_odd
        usual = bar.usual if bar.is_share or not bar.usual else f"usually {bar.usual}"
        ax.text(1.03, at, cell, va="bottom", fontsize=SMALL, weight="bold", color=_ODD if is_odd else INK)
        ax.text(1.03, at + 0.04, plain(usual), va="top", fontsize=SMALL - 1, color=MUTED)
    ax.set_yticks(range(len(bars)), [plain(bar.name, 30) for bar in bars])
    ax.set(xlim=(0, 1), ylim=(len(bars) - 0.5, -0.6), xticks=[])
    ax.set_xlabel(f"usual range and median of {plain(model.phrases.concept(k))}", fontsize=SMALL, color=MUTED)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    lines = textwrap.wrap(shortened(explanation, 300), 72)
    ax.set_title("\n".join(plain(line, 80) for line in lines), loc="left", fontsize=9)
    return finished(ax, path)
