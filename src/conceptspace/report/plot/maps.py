"""Maps of the concepts."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from conceptspace._checks import require
from conceptspace._typing import Floats, Table
from conceptspace.language.verdicts import AMBIGUOUS, UNKNOWN
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.hyperbox_exclusion import exclusion_boxes
from conceptspace.report.looks import INK, MUTED, colour, marker
from conceptspace.report.plot import zones
from conceptspace.report.plot.canvas import SMALL, Target, finished, model_of, panels
from conceptspace.report.plot.marks import Dots, draw_key, is_crowded, map_size, name_concepts
from conceptspace.report.plot.outlines import box_outlines, outlines
from conceptspace.report.plot.plane import Plane

#: Two neighbours among these are the memberships at which a concept's colour deepens.
_LEVELS = (0.5, 0.9, 0.99, 0.999, 0.9999, 0.99999)
_MOST_OUTLINES = 300


def concept_map(
    model: Any,
    X: Table | None = None,
    labels: Any = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    projection: Any = None,
    regions: bool | None = None,
    key: bool = True,
    ax: Axes | None = None,
    path: Target = None,
) -> Figure:
    """The concepts on two dimensions, with membership contours and the ambiguous and unknown zones.

    ``x`` and ``y`` default to the pair that parts the concepts best. ``projection`` is "discriminant",
    "principal", or two dicts of weights on the scaled dimensions. Where dimensions are hidden, each place
    shows the model's verdict on the case there that is otherwise most like a concept. Rows of ``X`` are
    coloured by ``labels``, or else by the model's answers. ``regions`` outlines boxes, hulls and ellipsoids;
    by default only boxes and hulls, and only for a few concepts.
    """
    model = model_of(model)
    plane = Plane.choose(model, x, y, projection)
    examples = Dots.of(plane, X, labels)
    (ax,) = panels(ax, map_size(model, key))
    more: dict[str, Any] = zones.zone_keys()
    if len(plane.titles) == 1:
        _draw_curves(ax, plane, examples)
    else:
        # The work grows with the concepts and the axes, so the grid gives way.
        count = int(np.clip(np.sqrt(4e7 / (len(model) * (model.space.n_axes + 30))), 30, 200))
        _draw_zones(ax, plane, frame(ax, plane, examples, count))
        if (regions or (regions is None and not is_crowded(model))) and _draw_regions(
            ax, plane, bool(regions)
        ):
            more = {"region": Line2D([], [], color=MUTED, lw=1, linestyle="--")} | more
        examples.draw(ax)
        name_concepts(ax, plane)
    if key:
        draw_key(ax, model, examples, more)
    return finished(ax, path)


def boxes(
    model: Any,
    X: Table | None = None,
    labels: Any = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    ax: Axes | None = None,
    path: Target = None,
) -> Figure:
    """A hyperbox model's inclusion boxes on two numeric dimensions, and its exclusion boxes, hatched.

    Boxes that cross here but are apart on a hidden dimension make no exclusion box.
    """
    model = model_of(model)
    owned = [region.boxes for c in model for region in c.regions if isinstance(region, Hyperboxes)]
    require(len(owned) == len(model), "Only a hyperbox model (--method hyperbox) has boxes.")
    plane = Plane.choose(model, x, y)
    require(plane.weights.any(axis=1).sum() == 2, "Boxes are drawn on two numeric dimensions.")
    examples = Dots.of(plane, X, labels)
    (ax,) = panels(ax, map_size(model, True))
    frame(ax, plane, examples, 2)
    for k, own in enumerate(owned):
        corners = box_outlines(own, plane)
        style: dict[str, Any] = {"facecolor": to_rgba(colour(k), 0.12), "edgecolor": colour(k)}
        ax.add_collection(PolyCollection(list(corners), linewidth=1, **style), autolim=False)
        # A box of one example has no area.
        ax.plot(*corners[(corners[:, 0] == corners[:, 2]).all(axis=1), 0].T, "s", ms=2.5, color=colour(k))
    excluded = [box for shared in exclusion_boxes(owned).values() for box in box_outlines(shared, plane)]
    exclusion = zones.hatched(facecolor="none", edgecolor=INK, linewidth=0.8)
    ax.add_collection(PolyCollection(excluded, zorder=2, label="exclusion", **exclusion), autolim=False)
    examples.draw(ax)
    name_concepts(ax, plane)
    more = {"inclusion box": Patch(facecolor=to_rgba(MUTED, 0.12), edgecolor=MUTED)}
    draw_key(ax, model, examples, more | {"exclusion box": Patch(**exclusion)})
    return finished(ax, path)


def frame(ax: Axes, plane: Plane, examples: Dots, count: int) -> list[Floats]:
    """Set up the axes, and give ``count`` places along each."""
    grid = []
    for side, axis in enumerate((ax.xaxis, ax.yaxis)[: len(plane.titles)]):
        ticks, logarithmic = plane.ticks(side, count, examples.places[:, side])
        plane.dress(axis, side, ticks, logarithmic)
        grid.append(ticks)
    return grid


def _draw_zones(ax: Axes, plane: Plane, ticks: list[Floats]) -> None:
    survey, shape = zones.Survey.of(plane, zones.grid_places(ticks)), (len(ticks[1]), len(ticks[0]))
    nearest, status = survey.nearest.reshape(shape), survey.status.reshape(shape)
    # With many dimensions hidden, membership is high all over the map, and low contours would show nothing.
    highest = survey.memberships.max(axis=0)
    inner = 1 + int(np.searchsorted(_LEVELS[1:-1], np.median(highest)))
    levels = _LEVELS[inner - 1 : inner + 1]
    ax.set_title(f"contours at membership {levels[0]} and {levels[1]}", loc="right", size=SMALL, color=MUTED)
    ax.set_facecolor(zones.UNKNOWN_GROUND)
    for k in np.unique(nearest[status != UNKNOWN]).tolist():
        field = zones.depth((nearest == k) & (status != UNKNOWN))
        zones.fill(ax, ticks, field, zones.tint(colour(k), 0.13))
        for level, strength in zip(levels, (0.24, 0.38), strict=True):
            band = np.minimum((survey.memberships[k].reshape(shape) - level) / (1 - level), 2 * field)
            zones.fill(ax, ticks, band, zones.tint(colour(k), strength))
            if not is_crowded(plane.model):
                zones.outline(ax, ticks, band, zones.tint(colour(k), 0.7), 0.5)
        zones.outline(ax, ticks, field, "white", 1)
    zones.hatch(ax, ticks, status == AMBIGUOUS)


def _draw_regions(ax: Axes, plane: Plane, ellipsoids: bool) -> bool:
    """Whether there was any to draw."""
    drawn = False
    for k, concept in enumerate(plane.model):
        wanted = [region for region in concept.regions if ellipsoids or not isinstance(region, Ellipsoid)]
        if curves := [curve for region in wanted for curve in outlines(region, plane)]:
            style: dict[str, Any] = {"facecolor": "none", "edgecolor": colour(k), "linestyle": "--"}
            ax.add_collection(PolyCollection(curves[:_MOST_OUTLINES], linewidth=0.9, **style), autolim=False)
            drawn = True
    return drawn


def _draw_curves(ax: Axes, plane: Plane, examples: Dots) -> None:
    """A space of one dimension has membership for its second axis."""
    (ticks,) = frame(ax, plane, examples, 400)
    survey = zones.Survey.of(plane, ticks[:, None])
    for k, memberships in enumerate(survey.memberships):
        ax.plot(ticks, memberships, color=colour(k), marker=marker(k), markevery=[memberships.argmax()])
    for status, style in (
        (UNKNOWN, {"color": zones.UNKNOWN_GROUND}),
        (AMBIGUOUS, zones.hatched(linewidth=0)),
    ):
        ax.fill_between(ticks, -0.08, 1.15, where=list(survey.status == status), zorder=0.5, **style)
    rug = np.column_stack([examples.places[:, 0], np.full(len(examples.places), -0.04)])
    Dots(rug, examples.concepts).draw(ax)
    ax.set(ylim=(-0.08, 1.15), ylabel="membership")
    name_concepts(
        ax, plane, np.column_stack([ticks[survey.memberships.argmax(1)], survey.memberships.max(1)])
    )
