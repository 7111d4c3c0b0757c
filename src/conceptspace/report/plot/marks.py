"""Examples, names and the key, on a map."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from conceptspace._checks import require
from conceptspace._typing import Floats, Ints, Table
from conceptspace.language.verdicts import UNKNOWN
from conceptspace.model import ConceptModel
from conceptspace.report.looks import COLOURS, INK, colour, marker
from conceptspace.report.plot.canvas import add_key, plain, points_of
from conceptspace.report.plot.outlines import stored_points
from conceptspace.report.plot.plane import Plane
from conceptspace.space import Points

MOST_EXAMPLES = 1_500
_MOST_IN_KEY = 68
_STRANGER: dict[str, Any] = {"marker": "x", "color": INK, "markeredgewidth": 0.8, "linestyle": ""}


def is_crowded(model: ConceptModel) -> bool:
    """Whether colours repeat, so that the concepts need numbers."""
    return len(model) > len(COLOURS)


def map_size(model: ConceptModel, key: bool) -> tuple[float, float]:
    return (
        (5.8, 5.0) if not key else (8.4 + 1.8 * (len(model) > 33), 5.8) if is_crowded(model) else (7.2, 4.8)
    )


@dataclass(frozen=True, eq=False)
class Dots:
    """Places (rows, axes of the map), and each one's concept or -1."""

    places: Floats
    concepts: Ints

    @classmethod
    def of(cls, plane: Plane, X: Table | None, labels: Any = None) -> "Dots":
        """A sample of ``X`` by its labels or the model's. Without ``X``, of the model's stored points."""
        model = plane.model
        if X is None:
            require(labels is None, "Labels need the rows that they belong to.")
            parts = [np.vstack([stored_points(region, plane) for region in c.regions]) for c in model]
            owners = np.repeat(np.arange(len(model)), [len(part) for part in parts])
            rows = _sample(len(owners))
            return cls(np.vstack(parts)[rows], owners[rows])
        points = points_of(model, X)
        rows = _sample(len(points))
        if labels is None:
            verdicts = model.verdicts(points[rows])
            concepts = np.where(verdicts.status == UNKNOWN, -1, verdicts.nearest)
        else:
            labels = np.asarray(labels, object)
            require(labels.shape == (len(points),), f"Give one label for each of the {len(points):,} rows.")
            concepts = model.positions(labels[rows])
        places = plane.places(points[rows])
        for side, at in enumerate(plane.shown):
            scale = model.phrases.scale(at)
            if scale.is_category or (scale.is_whole and len(places) > 20 * len(np.unique(places[:, side]))):
                places[:, side] += np.random.default_rng(side).uniform(-0.3, 0.3, len(places))
        return cls(places, concepts)

    def draw(self, ax: Axes) -> None:
        size = np.interp(len(self.places), [10, 150, 1_000], [7, 4.6, 2.8])
        # The commonest go underneath.
        concepts, counts = np.unique(self.concepts, return_counts=True)
        for k in concepts[np.argsort(-counts, kind="stable")].tolist():
            style = _STRANGER if k < 0 else _mark(k)
            ax.plot(*self.places[self.concepts == k].T, markersize=size, zorder=3, **style)


def _sample(count: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(count, min(count, MOST_EXAMPLES), replace=False))


def _mark(k: int) -> dict[str, Any]:
    return {"marker": marker(k), "color": colour(k), "mec": "white", "mew": 0.3, "linestyle": ""}


def name_concepts(ax: Axes, plane: Plane, middles: Floats | None = None) -> None:
    """Write each concept's name or number at its middle, or as near as the others allow."""
    model, crowded = plane.model, is_crowded(plane.model)
    middles = plane.places(Points(model.space, plane.spread.middles)) if middles is None else middles
    spots = (ax.transScale + ax.transLimits).transform(middles)
    turns = np.arange(200)
    nudges = 0.011 * np.sqrt(turns)[:, None] * np.column_stack([np.sin(2.4 * turns), np.cos(2.4 * turns)])
    taken = np.empty((0, 4))
    for k in np.flatnonzero(((spots >= 0) & (spots <= 1)).all(axis=1))[:_MOST_IN_KEY].tolist():
        text = str(k + 1) if crowded else plain(model.phrases.concept(k), 24)
        half = np.array([0.018 if crowded else 0.009 * len(text), 0.022])
        # A name would hide the examples of a tight concept, so it starts just above them.
        start = spots[k] + (0, 0 if crowded else 0.05)
        trials = np.clip(start + nudges, half, 1 - half)
        clashes = (np.abs(trials[:, None] - taken[:, :2]) < half + taken[:, 2:]).all(axis=2).sum(axis=1)
        spot = trials[clashes.argmin()]
        taken = np.vstack([taken, [*spot, *half]])
        if np.abs(spot - start).max() > 0.02:
            ax.plot(
                *np.transpose([spot, spots[k]]), transform=ax.transAxes, color=colour(k), lw=0.9, zorder=3.5
            )
        style: dict[str, Any] = {"fontsize": 9.5, "path_effects": [withStroke(linewidth=3, foreground="w")]}
        if crowded:
            style = {"fontsize": 7, "bbox": {"boxstyle": "circle,pad=0.2", "fc": "w", "ec": colour(k)}}
        style["zorder"] = 4
        ax.text(
            spot[0],
            spot[1],
            text,
            transform=ax.transAxes,
            ha="center",
            va="center",
            weight="bold",
            color=INK,
            **style,
        )


def draw_key(ax: Axes, model: ConceptModel, examples: Dots, more: dict[str, Any]) -> None:
    listed = range(min(len(model), _MOST_IN_KEY))
    handles = [Line2D([], [], markersize=6.5, **_mark(k)) for k in listed]
    labels = [f"{k + 1}  " * is_crowded(model) + plain(model.phrases.concept(k), 28) for k in listed]
    if (examples.concepts < 0).any():
        more = {"case of no concept": Line2D([], [], markersize=5, **_STRANGER)} | more
    add_key(ax, [*handles, *more.values()], [*labels, *more])
