"""Searching for a small change to one case that would give it another label. The model judges every trial."""

from typing import TYPE_CHECKING

import numpy as np

from conceptspace._typing import Bools, Floats
from conceptspace.language.amounts import rounded
from conceptspace.space import Category, Circular, Points

if TYPE_CHECKING:
    from conceptspace.model.model import ConceptModel

MOST_CHANGES = 30
#: How many dimensions are tried at each step: those that most lower the concept's score.
_MOST_TRIED = 40
_STEPS = np.linspace(0, 1, 25)[1:]
#: Distances, in coordinates, at which a concept without examples is looked for.
_PROBES = np.outer([-1, 1], 2 ** np.arange(-6, 14, 0.5)).ravel()


class Search:
    """Greedy: add the change that helps most, drop those no longer needed, then shorten each one left."""

    def __init__(self, model: "ConceptModel", case: Points, k: int) -> None:
        self._model, self._case, self._k, self._concept = model, case, k, model.concepts[k]
        self._start = np.array(case.values[0], float)

    def run(self) -> Points | None:
        """The changed case, whose label is the concept; or None if none was found."""
        values = self._reach()
        if values is None:
            return None
        for at in changed_dimensions(self._start, values):
            values = self._without(values, at)
        for at in changed_dimensions(self._start, values):
            values = self._shortened(values, at)
        return self._points(values[None])

    def _reach(self) -> Floats | None:
        values, settled = self._start, np.zeros(len(self._start), bool)
        for _ in range(MOST_CHANGES):
            here = self._points(values[None])
            blame = self._concept.shares(here)[0] + self._concept.oddities(here)[0]
            tried = [at for at in np.argsort(-blame, kind="stable").tolist() if not settled[at]][:_MOST_TRIED]
            parts = [_with(values, at, self._candidates(at, values[at])) for at in tried]
            if not any(map(len, parts)):
                return None
            trials, owners = np.vstack(parts), np.repeat(tried, [len(part) for part in parts])
            progress, won = self._judge(trials)
            if won.any():
                # Of the changes that would do, take the one that can be made shortest.
                firsts = np.flatnonzero(won)[np.unique(owners[won], return_index=True)[1]][:8]
                options = np.array([self._shortened(trials[row], owners[row]) for row in firsts])
                return options[np.abs(self._points(options).filled - here.filled).sum(axis=1).argmin()]
            best = progress.argmax()
            values, settled[owners[best]] = trials[best], self._concept.usual is not None
        return None

    def _without(self, values: Floats, at: int) -> Floats:
        """The values with one change undone, if the rest suffice, or can once another of them is revised."""
        undone = _with(values, at, self._start[[at]])
        others = changed_dimensions(self._start, undone[0])
        trials = np.vstack([undone, *(_with(undone[0], o, self._candidates(o, values[o])) for o in others)])
        won = self._judge(trials)[1]
        return trials[won.argmax()] if won.any() else values

    def _candidates(self, at: int, value: float) -> Floats:
        """Values to try: the concept's usual ones or, if it has no examples, some near and some far."""
        dimension, usual = self._model.space.dimensions[at], self._concept.usual
        if isinstance(dimension, Category):
            shares = np.ones(len(dimension.categories)) if usual is None else usual.frequencies[at]
            commonest = np.argsort(-shares, kind="stable")[: dimension.n_axes + 1]
            candidates = commonest[shares[commonest] >= 0.05 * shares.max()].astype(float)
        elif usual is not None:
            low, middle, high = usual.low[at], usual.middle[at], usual.high[at]
            candidates = np.array([middle, (low + middle) / 2, (middle + high) / 2, low, high])
        elif isinstance(dimension, Circular):
            candidates = _STEPS * dimension.period
        else:
            candidates = np.nan_to_num(value) + _PROBES / dimension.slope
        candidates = self._tidy(at, candidates[np.isfinite(candidates)])
        return candidates[candidates != value]

    def _shortened(self, values: Floats, at: int) -> Floats:
        """The values, with one of them moved back towards the case's own as far as the label allows."""
        dimension, near = self._model.space.dimensions[at], self._start[at]
        if isinstance(dimension, Category) or np.isnan(near):
            return values
        for _ in range(2):
            way = dimension.offset(values[at], near) if isinstance(dimension, Circular) else values[at] - near
            steps = near + _STEPS * way
            trials = _with(values, at, np.append(self._tidy(at, steps[:-1]), values[at]))
            first = int(np.append(self._judge(trials[:-1])[1], True).argmax())
            values, near = trials[first], steps[first - 1] if first else near
        return values

    def _tidy(self, at: int, values: Floats) -> Floats:
        """Only values that a sentence can state exactly are tried."""
        scale = self._model.phrases.scale(at)
        values = (
            np.round(values) if scale.is_whole or scale.is_date else rounded(values, np.array(scale.digits))
        )
        return np.array([scale.wrapped(value) for value in values]) if scale.is_circular else values

    def _points(self, values: Floats) -> Points:
        """Trials as points. A fuzzy number keeps its shape as it moves."""
        copies = np.zeros(len(values), int)
        fuzzy = {
            at: numbers[copies] + (np.nan_to_num(values[:, at]) - np.nan_to_num(self._start[at]))
            for at, numbers in self._case.fuzzy.items()
        }
        censored = {
            at: sides * (values[:, at] == self._start[at]) for at, sides in self._case.censored.items()
        }
        return Points(self._model.space, values, self._case.unseen, fuzzy, censored)

    def _judge(self, trials: Floats) -> tuple[Floats, Bools]:
        """How near each trial comes to having the label, and whether it has."""
        points = self._points(trials)
        scores = self._model.scores(points)
        beyond = self._concept.remoteness(points) / self._model.novelty_limit
        shortfall = scores.max(axis=1) - scores[:, self._k]
        progress = -np.log1p(shortfall) - 2 * np.log(np.maximum(beyond, 1))
        return progress, (scores.argmax(axis=1) == self._k) & (beyond <= 1) & ~points.unmeasured


def changed_dimensions(before: Floats, after: Floats) -> list[int]:
    return np.flatnonzero((before != after) & ~(np.isnan(before) & np.isnan(after))).tolist()


def _with(values: Floats, at: int, replacements: Floats) -> Floats:
    trials = np.tile(values, (len(replacements), 1))
    trials[:, at] = replacements
    return trials
