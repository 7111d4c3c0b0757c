"""Fuzzy sets and numbers with their cuts, and the convergence of c-means."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from conceptspace._checks import require
from conceptspace.fuzzy import DiscreteSet, FuzzyNumber, FuzzySet, LinguisticVariable
from conceptspace.language.amounts import number
from conceptspace.report.looks import COLOURS, FAINT, MUTED, colour
from conceptspace.report.plot.canvas import SMALL, Target, add_key, finished, panels, plain

_DASHES = ("-", "--", "-.", ":")
_MOST_SETS = len(_DASHES) * len(COLOURS)


def fuzzy(
    sets: Any,
    *,
    cuts: Sequence[float] = (),
    limits: tuple[float, float] | None = None,
    name: str | None = None,
    ax: Axes | None = None,
    path: Target = None,
) -> Figure:
    """The degrees of a fuzzy set or number, a list, dict or batch of them, or a linguistic variable.

    Each level in ``cuts`` is drawn as the stretch that reaches it. ``name`` is the title of the x axis.
    """
    if isinstance(sets, LinguisticVariable):
        name, sets = name or sets.name, sets.terms
    elif isinstance(sets, list | tuple) or (isinstance(sets, FuzzyNumber) and sets.ndim):
        sets = dict(enumerate(sets, 1))
    named = sets if isinstance(sets, Mapping) else {"": sets}
    require(1 <= len(named) <= _MOST_SETS, f"Give 1 to {_MOST_SETS} fuzzy sets, not {len(named):,}.")
    discrete = all(isinstance(one, DiscreteSet) for one in named.values())
    continuous = all(
        isinstance(s, FuzzySet | FuzzyNumber) and not getattr(s, "ndim", 0) for s in named.values()
    )
    problem = (
        "Give fuzzy sets and single fuzzy numbers, or else only discrete sets. concept_map draws concepts."
    )
    require(discrete or continuous, problem)
    (ax,) = panels(ax, (6.4, 3))
    handles = (
        _draw_bars(ax, [*named.values()]) if discrete else _draw_lines(ax, [*named.values()], cuts, limits)
    )
    for level in cuts:
        ax.axhline(level, color=FAINT, linewidth=0.8, zorder=0)
        ax.text(
            0.005,
            level,
            f"α = {number(level)}",
            transform=ax.get_yaxis_transform(),
            size=7.5,
            c=MUTED,
            va="bottom",
        )
    ax.set(ylim=(0, 1.08), xlabel=plain(name or "value", 70), ylabel="degree")
    if any(named):
        add_key(ax, handles, [plain(word) for word in named])
    return finished(ax, path)


def _cut(one: FuzzySet | FuzzyNumber, level: float) -> list[tuple[float, float]]:
    return [one.cut(level)] if isinstance(one, FuzzyNumber) else one.cut(level)


def _draw_lines(ax: Axes, sets: list[Any], cuts: Sequence[float], limits: Any) -> list[Any]:
    # The ends of cuts include every corner and spike, which evenly spaced samples would miss.
    levels = [(one, share * float(one.height())) for one in sets for share in (0.005, 0.5, 0.995, 1)]
    ends = np.array([end for one, level in levels for part in _cut(one, level) for end in part])
    ends = ends[np.isfinite(ends)]
    if limits is None:
        low, high = (ends.min(), ends.max()) if len(ends) else (0, 1)
        margin = 0.15 * (high - low) or 1
        limits = low - margin, high + margin
    require(-np.inf < limits[0] < limits[1] < np.inf, "The limits must be finite and rise.")
    x = np.union1d(
        np.linspace(limits[0], limits[1], 600),
        [np.nextafter(ends, -np.inf), ends, np.nextafter(ends, np.inf)],
    )
    handles = []
    for k, one in enumerate(sets):
        handles += ax.plot(x, one(x), _DASHES[k // len(COLOURS)], color=colour(k))
        ax.fill_between(x, one(x), color=colour(k), alpha=0.1, linewidth=0)
        for level in cuts:
            for part in _cut(one, level):
                ax.plot(np.clip(part, *limits), [level] * 2, "|-", color=colour(k), lw=2.5, ms=8, label="cut")
    ax.set_xlim(limits)
    return handles


def _draw_bars(ax: Axes, sets: list[DiscreteSet]) -> list[Any]:
    elements = list(dict.fromkeys(element for one in sets for element in one.elements))
    places, width = np.arange(len(elements)), 0.7 / len(sets)
    ax.set_xticks(places + 0.35 - width / 2, [plain(element, 18) for element in elements])
    return [
        ax.bar(places + k * width, [one.to_dict().get(e, 0) for e in elements], width, color=colour(k))
        for k, one in enumerate(sets)
    ]


def convergence(clusterer: Any, *, ax: Any = None, path: Target = None) -> Figure:
    """A fitted ``FuzzyCMeans``' objective, and its centres' movement, by iteration. ``ax`` is a pair."""
    require(hasattr(clusterer, "shift_history_"), "Give a fitted FuzzyCMeans: a model keeps no history.")
    left, right = panels(ax, (7.2, 2.9), (1, 1))
    histories = {"objective J": clusterer.objective_history_, "movement of centres": clusterer.shift_history_}
    for panel, (title, history) in zip((left, right), histories.items(), strict=True):
        panel.plot(
            np.arange(1, len(history) + 1), history, "o-", color=colour(0), markersize=3, linewidth=1.2
        )
        panel.set(xlabel="iteration", ylabel=title)
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if np.any(clusterer.shift_history_):
        right.set_yscale("log")
    if clusterer.tol:
        line = right.axhline(clusterer.tol, color=MUTED, linestyle="--", linewidth=0.8)
        right.legend([line], ["tolerance"], frameon=False, fontsize=SMALL)
    return finished(left, path)
