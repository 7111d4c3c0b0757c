"""Choosing, for a block of cases at once, the dimensions that are given as reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.language.phrases import Phrases
from conceptspace.language.verdicts import UNKNOWN, UNUSUAL, Verdicts
from conceptspace.space import Category, Circular, Points

MOST_REASONS = 3
MOST_ODDITIES = 10
#: A reason that makes no sense by itself must pull this many times as hard as one that does.
_PREFERENCE = 4.0
#: Likewise for a value that is not usual for the winner, since it only rules the rival out.
_FIT_PREFERENCE = 2.0
#: A reason must have this share of the first one's weight.
_LEAST_SHARE = 0.4
#: Pulls below this are rounding noise.
_LEAST_PULL = 1e-6


@dataclass(frozen=True)
class Picks:
    """Each row's chosen dimensions, strongest first: (rows, places). An empty place has ``at`` of -1."""

    at: Ints
    strength: Floats
    value: Floats
    #: The side on which the value is censored, or 0.
    side: Ints

    @classmethod
    def of(
        cls, merits: Floats, strengths: Floats, points: Points, most: int, least_share: float = 0
    ) -> "Picks":
        """The dimensions of highest positive merit (rows, dimensions), put in the order of their strength."""
        merits, rows = np.array(merits), np.arange(len(merits))
        chosen, floor = np.full((len(rows), most), -1), least_share * merits.max(axis=1) if least_share else 0
        for place in range(most):
            best = merits.argmax(axis=1)
            found = merits[rows, best] > np.maximum(floor, 0)
            if not found.any():
                break
            chosen[found, place], merits[rows, best] = best[found], 0
        strength = np.where(chosen >= 0, np.take_along_axis(strengths, chosen, 1), -np.inf)
        order = np.argsort(-strength, axis=1, kind="stable")
        chosen, strength = (np.take_along_axis(part, order, 1) for part in (chosen, strength))
        return cls(chosen, strength, np.take_along_axis(points.values, chosen, 1), points.sides(chosen))


class Contest:
    """What each dimension does for each row's ``winner`` against its ``rival``, which is -1 for none.

    The pull of a dimension is how much more it lowers the rival's score than the winner's.
    """

    def __init__(self, phrases: Phrases, points: Points, winner: Ints, rival: Ints) -> None:
        self._points, concepts = points, phrases.concepts
        self.pulls: Floats = np.zeros(points.values.shape)
        #: How much further each value lies from the rival's examples than from the winner's.
        self._likeness = np.zeros(points.values.shape, np.float32)
        self._blank = np.isnan(points.values)
        for k in np.union1d(winner, rival[rival >= 0]):
            concept = concepts[k]
            if len(rows := np.flatnonzero(((winner == k) | (rival == k)) & (rival >= 0))):
                own, sign = points[rows], np.where(winner[rows, None] == k, -1, 1)
                self.pulls[rows] += sign * np.fmin(concept.shares(own), 1e30)
                self._likeness[rows] += sign * _strangeness(concept, own)
        self._sides = winner, np.where(rival >= 0, rival, winner)
        # What a blank pulls is only an estimate's doing, unless the model learnt that being blank tells.
        estimated = self._blank.copy()
        estimated[:, points.space.marked] = False
        self.pulls[estimated] = 0
        for at in points.unseen:
            self.pulls[points.values[:, at] < 0, at] = 0
        self.pulls = leaders(self.pulls, phrases.clusters, summed=True)
        # When a case was collected may have moved the model, but says nothing of what the case is.
        self._likeness[:, points.space.collection_dates] = 0
        ends = phrases.ranges[winner]
        self._outside = (points.values < ends[:, 0]) | (points.values > ends[:, 1])

    def reasons(self, side: int = 1) -> Picks:
        """The strongest pulls towards the winner or, with ``side`` of -1, towards the rival."""
        pulls, sensible = side * self.pulls, side * self._likeness > 0
        # The winner's reasons must account for its win. The rival's are told only if they make sense.
        admitted = ~self._blank & ((side > 0) | (self._likeness == 0))
        merits = np.where(sensible, pulls, pulls * admitted / _PREFERENCE) - _LEAST_PULL
        if side > 0:
            merits[self._outside] /= _FIT_PREFERENCE
        return Picks.of(merits, pulls, self._points, MOST_REASONS, _LEAST_SHARE)

    def blanks(self, salience: Floats) -> Picks:
        """The blanks on dimensions that count for much in either concept. ``salience`` has a row for each."""
        winner, rival = self._sides
        weights = np.zeros(self.pulls.shape)
        if len(rows := np.flatnonzero(self._blank.any(axis=1))):
            counts: Bools = salience >= np.minimum(0.1, salience.max(axis=1, keepdims=True) / 2)
            salience = salience * counts
            weights[rows] = np.maximum(salience[winner[rows]], salience[rival[rows]]) * self._blank[rows]
        return Picks.of(weights, weights, self._points, MOST_REASONS)


def leaders(amounts: Floats, clusters: Sequence[Ints], summed: bool = False) -> Floats:
    """Amounts (rows, dimensions) with only the strongest of each cluster left.

    If ``summed``, it holds the sum of them all.
    """
    amounts, rows = amounts.copy() if clusters else amounts, np.arange(len(amounts))
    for members in clusters:
        own = amounts[:, members]
        totals = own.sum(axis=1) if summed else own.max(axis=1)
        amounts[:, members] = 0
        amounts[rows, members[(own * np.sign(totals)[:, None]).argmax(axis=1)]] = totals
    return amounts


def oddities(points: Points, verdicts: Verdicts, phrases: Phrases) -> Picks:
    """What stands out. A case that is far out with nothing that clearly does gets what is outside its range.

    A value beyond the ranges of every concept counts for more. It may well be what drove the case to a
    concept that its other values do not fit.
    """
    clear, ranges = verdicts.oddities > 1, phrases.ranges
    diffuse = np.isin(verdicts.status, (UNUSUAL, UNKNOWN)) & ~clear.any(axis=1)
    merits = np.where(clear | diffuse[:, None], verdicts.oddities, 0)
    low, high = np.fmin.reduce(ranges[:, 0]), np.fmax.reduce(ranges[:, 1])
    straight = [not isinstance(d, Category | Circular) for d in points.space.dimensions]
    rows, at = np.nonzero(clear & straight & (high > low))
    values = points.values[rows, at]
    with np.errstate(over="ignore"):
        beyond = np.maximum(low[at] - values, values - high[at]) / (high - low)[at]
        merits[rows, at] *= (1 + np.maximum(beyond, 0)) ** 2
    merits = leaders(merits, phrases.clusters)
    return Picks.of(merits, merits, points, MOST_ODDITIES)


def _strangeness(concept: Concept, points: Points) -> Floats:
    """How unlike a concept's examples each value is when seen alone: (rows, dimensions), on any scale."""
    usual, values = concept.usual, points.values
    if usual is None:
        return np.zeros(values.shape)
    offsets = points.space.offsets(values, usual.middle)
    with np.errstate(over="ignore"):
        strangeness = np.minimum(np.abs(offsets) / usual.spread.mean(axis=0), 1e6)
    for at, shares in usual.frequencies.items():
        strangeness[:, at] = 1 - shares[np.fmax(values[:, at], 0).astype(int)]
    often_measured = usual.measured / max(usual.measured.max(), 1)
    return np.where(np.isnan(offsets), often_measured, strangeness)
