"""Tables of numbers as shaded grids: salience and confusions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.report.looks import INK
from conceptspace.report.plot.canvas import SMALL, Target, finished, model_of, panels, plain

#: Beyond this many concepts a grid's labels could not be read.
MOST_ROWS = 80
_MOST_WRITTEN = 200
#: More cells than this would make an SVG file large.
_MOST_AS_VECTORS = 1_000


def salience(model: Any, *, most: int = 24, ax: Axes | None = None, path: Target = None) -> Figure:
    """How much each concept relies on each dimension, for at ``most`` so many: the most salient."""
    model = model_of(model)
    require(most >= 1, "most must be 1 or more.")
    phrases, weights = model.phrases, model.phrases.saliences
    shown = np.argsort(-weights.mean(axis=0), kind="stable")[:most]
    weights, names = weights[:, shown], [phrases.scale(at).name for at in shown]

    def text(k: int, at: int) -> str:
        return f"{100 * weights[k, at]:.0f}" if weights.size <= _MOST_WRITTEN else ""

    ax = _grid(ax, weights, [*map(phrases.concept, range(len(model)))], names, text, "salience")
    if len(shown) < len(model.space):
        ax.set_xlabel(f"the {len(shown)} most salient of {len(model.space):,} dimensions")
    return finished(ax, path)


def confusions(model: Any, *, ax: Axes | None = None, path: Target = None) -> Figure:
    """What held-out examples of each concept were taken for: counts, shaded by their share of the row."""
    model = model_of(model)
    if (held_out := model.provenance.held_out) is None:
        raise InputError("This model records no held-out answers. `conceptspace learn` records them.")
    counts, names = held_out.counts, [*map(model.phrases.concept, range(len(model)))]
    shares = counts / np.maximum(held_out.sizes, 1)[:, None]
    ax = _grid(
        ax, shares, names, names, lambda k, j: f"{counts[k, j]:,}" if counts[k, j] else "", "share of row"
    )
    ax.set(xlabel="taken for", ylabel="true concept")
    return finished(ax, path)


def _grid(
    given: Axes | None,
    shares: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    text: Callable[[int, int], str],
    title: str,
) -> Axes:
    require(len(rows) <= MOST_ROWS, f"This plot shows at most {MOST_ROWS} concepts, not {len(rows):,}.")
    rows, columns = [plain(name, 26) for name in rows], [plain(name, 26) for name in columns]
    wide, high = (float(np.clip(5.4 / len(names), 0.18, 0.95)) for names in (columns, rows))
    slanted = max(map(len, columns)) * 0.07 > wide
    width = 1.3 + 0.07 * max(map(len, rows)) + wide * len(columns)
    height = 0.7 + 0.05 * max(map(len, columns)) * slanted + min(high, wide, 0.7) * len(rows)
    (ax,) = panels(given, (width, max(height, 2)))
    top, size = shares.max() or 1, 7 if min(wide, high) < 0.25 else SMALL
    masked = np.ma.masked_equal(shares, 0)
    mesh = ax.pcolormesh(masked, cmap="Blues", vmin=0, vmax=top, edgecolor="#e8ebee", linewidth=0.4)
    mesh.set_rasterized(shares.size > _MOST_AS_VECTORS)
    for row, column in np.ndindex(shares.shape):
        if cell := text(row, column):
            ink = "white" if shares[row, column] > 0.6 * top else INK
            ax.text(
                column + 0.5, row + 0.54, cell, ha="center", va="center", size=size, c=ink, in_layout=False
            )
    slant: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    ax.set_xticks(np.arange(len(columns)) + 0.5, columns, fontsize=size + 0.5, **slant)
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows, fontsize=size + 0.5)
    ax.set_ylim(len(rows), 0)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(
        mesh, ax=ax, shrink=min(1, 14 / len(rows)), format=PercentFormatter(1, 0), pad=0.02
    )
    bar.set_label(title, fontsize=SMALL)
    bar.ax.tick_params(labelsize=7.5, length=0)
    bar.ax.spines[:].set_visible(False)
    return ax
