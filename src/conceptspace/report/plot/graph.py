"""The graph of concepts, dimensions and domains."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from conceptspace._checks import require
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.report.looks import INK, MUTED, colour, marker
from conceptspace.report.plot.canvas import SMALL, Target, finished, model_of, panels, plain
from conceptspace.report.plot.matrices import MOST_ROWS

_EDGES = 3
_CURVE = [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4]


def domain_graph(model: Any, *, ax: Axes | None = None, path: Target = None) -> Figure:
    """Each concept joined to the dimensions that characterise it, which are grouped in their domains.

    The edges are a ``DomainClassifier``'s own. For other models they are each concept's three most salient
    dimensions. A thicker edge has more weight.
    """
    model = model_of(model)
    require(len(model) <= MOST_ROWS, f"This plot shows at most {MOST_ROWS} concepts, not {len(model):,}.")
    space, phrases = model.space, model.phrases
    if isinstance(model.decision, DomainDecision):
        weights = model.decision.graph(len(space))
    else:
        weights = phrases.saliences.copy()
        np.put_along_axis(weights, np.argsort(-weights, axis=1, kind="stable")[:, _EDGES:], 0, axis=1)
    joined = [space.names[at] for at in np.argsort(-weights.sum(axis=0))[:MOST_ROWS] if weights[:, at].any()]
    homes = {name: domain for domain, names in model.words.domains_in(space).items() for name in names}
    groups: dict[str, list[int]] = {}
    for name in joined:
        groups.setdefault(homes.get(name, ""), []).append(space.names.index(name))
    slots = len(joined) + 0.6 * (len(groups) - 1)
    (ax,) = panels(ax, (8, 0.6 + max(0.2 * len(model), 0.27 * slots, 2)))
    heights: dict[int, float] = {}
    for count, (domain, members) in enumerate(groups.items()):
        for at in members:
            heights[at] = (len(heights) + 0.6 * count + 0.5) / slots
            ax.plot(1, heights[at], "o", color=INK, markersize=4.5, zorder=3)
            ax.text(1.04, heights[at], plain(phrases.scale(at).name, 26), va="center", fontsize=SMALL)
        if domain:
            ends = heights[members[0]] - 0.35 / slots, heights[members[-1]] + 0.35 / slots
            ax.plot([1.68, 1.7, 1.7, 1.68], np.repeat(ends, 2), color=MUTED, linewidth=0.8)
            lines = textwrap.wrap(domain, 24, max_lines=len(members) + 1, placeholder=" …")
            ax.text(
                1.74, sum(ends) / 2, "\n".join(map(plain, lines)), va="center", size=SMALL, style="italic"
            )
    # Each concept sits level with its dimensions, as far as it can, so that fewer edges cross.
    pulls = weights[:, list(heights)]
    order = np.argsort(pulls @ list(heights.values()) / (pulls.sum(axis=1) + 1e-12), kind="stable")
    for rank, k in enumerate(order.tolist()):
        level = (rank + 0.5) / len(model)
        ax.plot(0, level, marker(k), color=colour(k), zorder=3)
        ax.text(-0.04, level, plain(phrases.concept(k), 26), ha="right", va="center", fontsize=SMALL)
        for at, height in heights.items():
            if share := weights[k, at] / weights.max():
                curve = Path([(0, level), (0.5, level), (0.5, height), (1, height)], _CURVE)
                ax.add_patch(PathPatch(curve, fill=False, color=colour(k), lw=0.3 + 2 * share, alpha=0.65))
    for place, title, side in (
        (-0.04, "concept", "right"),
        (1.04, "dimension", "left"),
        (1.74, "domain", "left"),
    ):
        ax.text(place, -0.01, title, ha=side, va="bottom", fontsize=SMALL, weight="bold")
    ax.set(xlim=(-0.65, 2.3), ylim=(1, -0.06))
    ax.set_axis_off()
    return finished(ax, path)
