"""The fields of a potential, beside the Voronoi cells of the same points."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from conceptspace._checks import require
from conceptspace._typing import Floats, Ints
from conceptspace.language.amounts import number
from conceptspace.learn.potentials.fields import UNCLASSIFIED, partition
from conceptspace.regions.fuzzy_masses import FuzzyMasses, position_dimensions
from conceptspace.regions.masses import Masses
from conceptspace.report.looks import colour
from conceptspace.report.plot import zones
from conceptspace.report.plot.canvas import Target, finished, model_of, panels
from conceptspace.report.plot.maps import frame
from conceptspace.report.plot.marks import Dots, draw_key
from conceptspace.report.plot.plane import Plane
from conceptspace.space.dimensions import cell_at

_CELLS = 180


def fields(
    model: Any,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    value: float | None = None,
    ax: Any = None,
    path: Target = None,
) -> Figure:
    """Which concept attracts each place most, beside which has the nearest stored point.

    Both are one slice: hidden dimensions keep the concepts' median, and a fuzzy dimension that is hidden
    takes the crisp ``value`` if one is given. ``ax`` is a pair of axes.
    """
    model = model_of(model)
    massive = all(len(c.regions) == 1 and isinstance(c.regions[0], Masses | FuzzyMasses) for c in model)
    require(massive, "Only a model of potentials (--method potential) has fields.")
    require(len(model.space) > 1, "Fields need two or more dimensions.")
    placed = list(position_dimensions(model.space))
    if x is None and y is None and len(placed) == 2:
        x, y = placed
    plane = Plane.choose(model, x, y)
    hides_fuzzy = len({*placed, *plane.shown}) < len(model.space)
    require(value is None or hides_fuzzy, "value goes with a fuzzy dimension that is on neither axis.")
    examples, axes = Dots.of(plane, None), panels(ax, (9.6, 4.2), (1, 1))
    title = "Fields of the potential" + ("" if value is None else f", at the value {number(value)}")
    for panel, rule, heading in zip(axes, ("potential", "voronoi"), (title, "Voronoi cells"), strict=True):
        ticks = frame(panel, plane, examples, _CELLS)
        winners = _winners(plane, ticks, value, rule)
        for k in np.unique(winners[winners != UNCLASSIFIED]).tolist():
            zones.fill(panel, ticks, field := zones.depth(winners == k), zones.tint(colour(k), 0.28))
            zones.outline(panel, ticks, field, "white", 1)
        zones.hatch(panel, ticks, winners == UNCLASSIFIED)
        examples.draw(panel)
        panel.set_title(heading, fontsize=10, loc="left")
    draw_key(axes[1], model, examples, {"undecided": Patch(**zones.hatched())})
    return finished(axes[0], path)


def _winners(plane: Plane, ticks: list[Floats], value: float | None, rule: Any) -> Ints:
    """(y, x)"""
    space, middles = plane.model.space, np.ma.masked_invalid(plane.spread.middles)
    placed = list(position_dimensions(space))
    order = placed + [at for at in range(len(space)) if at not in placed]
    lists: dict[int, Any] = dict(enumerate(np.ma.median(middles, axis=0).filled(0)[:, None]))
    if value is not None:
        lists[order[-1]] = [value]
    lists |= dict(zip(plane.shown, plane.snapped(np.column_stack(ticks)).T, strict=True))
    cells = [[cell_at(space.dimensions[at], one) for one in lists[at]] for at in order]
    levels = cells[-1] if len(placed) < len(space) else None
    found = partition(plane.model, cells[: len(placed)], levels, rule).fields.reshape(_CELLS, _CELLS)
    return found.T if order.index(plane.shown[0]) < order.index(plane.shown[1]) else found
