"""A model's answers over a grid, and how they are painted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from scipy.ndimage import gaussian_filter

from conceptspace._compute import map_blocks
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.report.looks import FAINT, MUTED
from conceptspace.report.plot.plane import Plane

UNKNOWN_GROUND = "#f3f4f6"
_HATCH = "/////"


@dataclass(frozen=True, eq=False)
class Survey:
    """At each place, the verdict on the case there that is most like some concept."""

    nearest: Ints
    status: Ints
    #: (concepts, places): each concept's membership at its own likeliest case.
    memberships: Floats

    @classmethod
    def of(cls, plane: Plane, places: Floats) -> "Survey":
        model, places = plane.model, plane.snapped(places)

        def block(rows: slice) -> tuple[Ints, Ints, Floats]:
            here = places[rows]
            memberships, remoteness = np.empty((2, len(model), len(here)))
            for k, concept in enumerate(model):
                cases = plane.cases(k, here)
                remoteness[k] = concept.remoteness(cases)
                memberships[k] = concept.membership_of(cases, remoteness[k])
            likeliest, (nearest, status) = remoteness.argmin(axis=0), np.empty((2, len(here)), int)
            for k in np.unique(likeliest):
                verdicts = model.verdicts(plane.cases(k, here[likeliest == k]))
                nearest[likeliest == k], status[likeliest == k] = verdicts.nearest, verdicts.status
            return nearest, status, memberships

        block_rows = int(np.clip(2**21 // model.space.n_axes, 64, 8192))
        blocks = map_blocks(block, len(places), None, block_rows)
        return cls(*(np.concatenate(part, axis=-1) for part in zip(*blocks, strict=True)))


def grid_places(ticks: Sequence[Floats]) -> Floats:
    """Every combination, with x running fastest: (places, axes)."""
    return np.column_stack([axis.ravel() for axis in np.meshgrid(*ticks)])


def tint(colour: str, strength: float) -> tuple[float, ...]:
    """A colour thinned with white. Unlike transparency, it prints the same everywhere."""
    return tuple(1 - strength * (1 - part) for part in to_rgb(colour))


def depth(inside: Bools) -> Floats:
    """Positive within a zone and negative outside, with the grid's steps smoothed away."""
    return gaussian_filter(inside.astype(float), 0.9, mode="nearest") - 0.5


def fill(ax: Axes, ticks: Sequence[Floats], depths: Floats, colour: Any, **style: Any) -> Any:
    """Paint where ``depths`` (y, x) is positive."""
    if depths.max() <= 0:
        return None
    return ax.contourf(*ticks, depths, [0, np.inf], colors=[colour], zorder=0.5, **style)


def outline(
    ax: Axes, ticks: Sequence[Floats], depths: Floats, colour: Any, width: float, **style: Any
) -> None:
    """Draw where ``depths`` (y, x) changes sign."""
    if depths.min() < 0 < depths.max():
        ax.contour(*ticks, depths, [0], colors=[colour], linewidths=width, zorder=0.7, **style)


def hatch(ax: Axes, ticks: Sequence[Floats], inside: Bools) -> None:
    """Mark a zone as undecided. The margin keeps one that is a single cell wide."""
    if zone := fill(ax, ticks, depth(inside) + 0.1, "white", hatches=[_HATCH]):
        zone.set(edgecolor=MUTED, linewidth=0, hatch_linewidth=0.6, zorder=0.8)


def hatched(**style: Any) -> dict[str, Any]:
    """The style of an undecided patch."""
    return {"facecolor": "white", "edgecolor": MUTED, "hatch": _HATCH, "linewidth": 0.5} | style


def zone_keys() -> dict[str, Patch]:
    return {"ambiguous": Patch(**hatched()), "unknown": Patch(facecolor=UNKNOWN_GROUND, edgecolor=FAINT)}
