"""The two axes of a map, and the way between places on it and cases."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from conceptspace._checks import require
from conceptspace._typing import Floats
from conceptspace.fuzzy import FuzzyNumber
from conceptspace.language.amounts import number
from conceptspace.model import ConceptModel
from conceptspace.report.looks import dimension_title
from conceptspace.report.plot.canvas import plain
from conceptspace.report.plot.spread import Spread
from conceptspace.space import Category, Circular, Fuzzy, Linear, Points

_MOST_CATEGORIES = 25
#: Beyond this many examples, the outermost few may fall off the map.
_ALL_SHOWN = 400


@dataclass(frozen=True, eq=False)
class Plane:
    """Either dimensions in the user's units (two, or a space's only one), or a projection."""

    spread: Spread
    #: The dimensions shown; empty for a projection.
    shown: tuple[int, ...]
    #: (axes of the map, spread.dimensions). The row of a dimension that is no number is 0.
    weights: Floats
    titles: tuple[str, ...]

    @classmethod
    def choose(cls, model: ConceptModel, x: Any = None, y: Any = None, projection: Any = None) -> "Plane":
        if projection is not None:
            require(x is None and y is None, "Give x and y, or a projection, but not both.")
            return cls._projected(model, projection)
        given = [_position(model, name) for name in (x, y) if name is not None]
        require(len(set(given)) == len(given), "x and y must be different dimensions.")
        spread = Spread(model, given)
        if len(given) < 2:
            given = list(spread.best_pair(*given)) if len(model.space) > 1 else [0]
            given = given[::-1] if y is not None else given
        weights = np.equal.outer(given, spread.dimensions).astype(float)
        return cls(spread, tuple(given), weights, tuple(dimension_title(model.phrases, at) for at in given))

    @classmethod
    def _projected(cls, model: ConceptModel, projection: Any) -> "Plane":
        if isinstance(projection, str) and projection in ("discriminant", "principal"):
            spread, kind = Spread(model), f"{projection} axis"
            require(len(spread.dimensions) > 1, "A projection needs two or more numeric dimensions.")
            weights = spread.directions(projection == "discriminant")
        else:
            require(
                isinstance(projection, list | tuple)
                and [isinstance(row, Mapping) for row in projection] == [True, True],
                "The projection is 'discriminant', 'principal', or two dicts of weights by dimension.",
            )
            rows = [{_position(model, name): weight for name, weight in row.items()} for row in projection]
            spread, kind = Spread(model, [*rows[0], *rows[1]]), "axis"
            require({*rows[0], *rows[1]} <= {*spread.dimensions}, "Only numbers can be projected.")
            weights = np.array([[row.get(at, 0) for at in spread.dimensions] for row in rows], float)
            sound = np.isfinite(weights).all() and np.linalg.matrix_rank(weights) == 2
            require(sound, "The projection's weights must be finite, and give two different directions.")
        titles = []
        for count, parts in enumerate(spread.importances(weights), 1):
            names = [
                f"{'+' if parts[slot] > 0 else '−'} {model.phrases.scale(spread.dimensions[slot]).name}"
                for slot in np.argsort(-np.abs(parts))[:2]
                if parts[slot]
            ]
            titles.append(f"{kind} {count} ({', '.join(names)}{', …' * int(np.count_nonzero(parts) > 2)})")
        return cls(spread, (), weights, tuple(titles))

    @property
    def model(self) -> ConceptModel:
        return self.spread.model

    def places(self, points: Points) -> Floats:
        """(rows, axes of the map). NaN for a case that lacks a dimension shown."""
        if not self.shown:
            return points.filled[:, self.spread.axes] @ self.weights.T
        places = np.array(points.values[:, self.shown], float)
        for side, at in enumerate(self.shown):
            if isinstance(dimension := self.model.space.dimensions[at], Category):
                places[places[:, side] < 0, side] = np.nan
            elif isinstance(dimension, Circular):
                places[:, side] %= dimension.period
        return places

    def at_heights(self, heights: Floats) -> Floats:
        """The places of ``weights @ coordinates``: (rows, 2). Both axes must be numeric."""
        if not self.shown:
            return heights
        dimensions = [self.model.space.dimensions[at] for at in self.shown]
        return np.column_stack([d.value_at(heights[:, [side]]) for side, d in enumerate(dimensions)])

    def cases(self, k: int, places: Floats) -> Points:
        """For each place, the case that lies there and is otherwise most like concept ``k``.

        The hidden numbers follow the concept's regression on those shown. The rest keep its middle values.
        """
        spread, space = self.spread, self.model.space
        values, heights = np.repeat(spread.middles[k : k + 1], len(places), axis=0), places
        if self.shown:
            values[:, self.shown] = places
            heights = space.place(values, {})[:, space.starts[list(self.shown)]]
        along = spread.covariances[k] @ self.weights.T
        slopes = along @ np.linalg.pinv(self.weights @ along)
        coordinates = spread.centres[k] + (heights - self.weights @ spread.centres[k]) @ slopes.T
        for slot, at in enumerate(spread.dimensions):
            if at not in self.shown:
                values[:, at] = space.dimensions[at].value_at(coordinates[:, slot : slot + 1])
        fuzzy, extent = {}, self.model.concepts[k].extent
        for at, dimension in enumerate(space.dimensions):
            if isinstance(dimension, Fuzzy) and extent is not None:
                ends = extent.centre[space.starts[at] : space.starts[at + 1]].astype(float)
                lower, upper = np.split(np.sort(ends) / dimension.slope + dimension.origin, 2)
                mean = FuzzyNumber(lower, upper[::-1], dimension.levels)
                fuzzy[at] = mean + np.nan_to_num(values[:, at] - mean.centroid())
        return Points(space, values, {}, fuzzy)

    def ticks(self, side: int, count: int, examples: Floats) -> tuple[Floats, bool]:
        """Places along an axis that span the concepts and most ``examples``, and if they are logarithmic."""
        spread = self.spread
        if not self.shown:
            weights = self.weights[side]
            middles, reach = spread.centres @ weights, 2.5 * np.sqrt(weights @ spread.covariances @ weights)
            ends = np.concatenate([middles - reach, middles + reach])
        else:
            dimension = self.model.space.dimensions[at := self.shown[side]]
            if isinstance(dimension, Category):
                return np.linspace(
                    -0.499, min(len(dimension.categories), _MOST_CATEGORIES) - 0.501, count
                ), False
            if isinstance(dimension, Circular):
                return np.linspace(0, dimension.period, count), False
            ends = self.model.phrases.ranges[:, :, at].ravel()
            if np.isnan(ends).all():
                ends = dimension.value_at(np.repeat([[0.0], [1.0]], dimension.n_axes, axis=1))
        known = examples[np.isfinite(examples)]
        tail = 0.005 * (len(known) > _ALL_SHOWN)
        ends = np.concatenate(
            [ends[np.isfinite(ends)], np.quantile(known, [tail, 1 - tail]) if len(known) else []]
        )
        low, high = ends.min(), ends.max()
        if self.shown and 0 < 10 * low < high and np.median(ends) < high / 6:
            margin = (high / low) ** 0.1
            return np.geomspace(low / margin, high * margin, count), True
        margin = (high - low) * (0.12 if self.shown else 0.04) or abs(high) / 10 or 1.0
        start = max(low - margin, -margin / 8) if self.shown and low >= 0 and high > low else low - margin
        return np.linspace(start, high + margin, count), False

    def snapped(self, places: Floats) -> Floats:
        """Places with each category at its own position."""
        whole = [self.model.phrases.scale(at).is_category for at in self.shown] or False
        return np.where(whole, np.round(places), places)

    def dress(self, axis: Axis, side: int, ticks: Floats, logarithmic: bool) -> None:
        """Give an axis its limits, title and tick labels."""
        letter = "xy"[side]
        axis.axes.set(**{f"{letter}scale": "log" if logarithmic else "linear"})
        axis.axes.set(**{f"{letter}lim": (ticks[0], ticks[-1])})
        axis.set_label_text(plain(self.titles[side], 72), fontsize=10 if self.shown else 9)
        if not self.shown:
            return
        scale = self.model.phrases.scale(self.shown[side])
        if scale.is_category:
            codes = range(round(ticks[-1]) + 1)
            slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if side == 0 and len(codes) > 4 else {}
            axis.set_ticks(codes, [plain(scale.amount(code).strip("“”"), 22) for code in codes], **slant)
        elif scale.is_date:
            axis.set_major_locator(locator := AutoDateLocator(maxticks=7))
            axis.set_major_formatter(ConciseDateFormatter(locator))
        elif logarithmic:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if ticks[-1] < 500 * ticks[0] else (1,)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
            axis.set_minor_formatter(NullFormatter())
        elif isinstance(scale.dimension, Linear) and scale.is_whole:
            axis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))


def _position(model: ConceptModel, dimension: Any) -> int:
    if isinstance(dimension, int | np.integer):
        require(0 <= dimension < len(model.space), f"There is no dimension at position {dimension}.")
        return int(dimension)
    return model.space.index(str(dimension))
