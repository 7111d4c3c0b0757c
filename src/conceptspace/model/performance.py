"""How well answers agree with true labels, with 95% intervals."""

from typing import NamedTuple

import numpy as np

from conceptspace._checks import require, require_array
from conceptspace._record import Record
from conceptspace._typing import Floats, Ints
from conceptspace.language.verdicts import STATUSES

_Z = 1.96
#: A concept is almost never named if it gets under this share of the answers that it should.
_SELDOM, _LEAST_TO_JUDGE = 0.25, 5


class Estimate(NamedTuple):
    """A figure and the ends of its 95% interval. All are NaN if no case bears on it."""

    value: float
    low: float
    high: float


class Confusion(Record, frozen=True):
    """Counts (true concept, answer), and what else is needed to state how good the answers are."""

    counts: np.ndarray
    #: By status, the cases and the right answers: (2, statuses).
    statuses: np.ndarray | None = None
    #: The area under the ROC curve, for two concepts.
    auc: float | None = None
    #: How many cases are worth one independent case, as copies and members of a group are not.
    design_effect: float = 1.0

    def check(self, n_concepts: int) -> None:
        require_array(self.counts, (n_concepts, n_concepts), "held-out counts", "i")
        if self.statuses is not None:
            require_array(self.statuses, (2, len(STATUSES)), "held-out statuses", "i")
        plausible = self.counts.min() >= 0 and 0 <= (self.auc or 0) <= 1 and 1 <= self.design_effect < 1e18
        require(plausible, "The held-out figures are out of range.")

    @classmethod
    def of(
        cls,
        truth: Ints,
        answers: Ints,
        n_concepts: int,
        status: Ints | None = None,
        probability: Floats | None = None,
        repeats: Floats | None = None,
        units: Ints | None = None,
    ) -> "Confusion":
        """``probability`` is the answer's. A case is ``repeats`` rows, and like the rest of its unit."""
        repeats, right = np.ones(len(truth)) if repeats is None else repeats, truth == answers

        def tally(cells: Ints, amounts: Floats, length: int) -> Ints:
            return np.bincount(cells, amounts, length).round().astype(np.int64)

        counts = tally(truth * n_concepts + answers, repeats, n_concepts**2).reshape(n_concepts, -1)
        statuses = auc = None
        if status is not None:
            statuses = np.array([tally(status, own, len(STATUSES)) for own in (repeats, repeats * right)])
        if probability is not None and n_concepts == 2 and counts.sum(axis=1).all():
            auc = _auc(truth == 1, np.where(answers == 1, 1, -1) * (probability - 0.5), repeats)
        return cls(counts, statuses, auc, 1.0 if units is None else _design_effect(right, repeats, units))

    @property
    def sizes(self) -> Ints:
        """Cases per true concept."""
        return self.counts.sum(axis=1)

    @property
    def mistakes(self) -> Ints:
        """The counts without the right answers."""
        return self.counts - np.diag(self.counts.diagonal())

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / max(self.counts.sum(), 1))

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the accuracy."""
        return self._share(self.counts.trace(), self.counts.sum())[1:]

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest concept."""
        return float(self.sizes.max() / max(self.counts.sum(), 1))

    @property
    def recalls(self) -> Floats:
        """Accuracy per true concept, or NaN where it has no cases."""
        return self.counts.diagonal() / np.where(self.sizes > 0, self.sizes, np.nan)

    def recall(self, k: int) -> Estimate:
        """The share of a concept's cases that were named so."""
        return self._share(self.counts[k, k], self.counts[k].sum())

    def precision(self, k: int) -> Estimate:
        """The share of the cases named so that were the concept's."""
        return self._share(self.counts[k, k], self.counts[:, k].sum())

    @property
    def balanced_accuracy(self) -> Estimate:
        """The mean recall. Its interval combines theirs by the method of variance estimates recovery."""
        recalls, lows, highs = (
            np.array([self.recall(k) for k in np.flatnonzero(self.sizes).tolist()]).reshape(-1, 3).T
        )
        below, above = (np.linalg.norm(ends - recalls) / len(recalls) for ends in (lows, highs))
        return Estimate(float(recalls.mean()), float(recalls.mean() - below), float(recalls.mean() + above))

    @property
    def area_under_curve(self) -> Estimate | None:
        """With Hanley and McNeil's standard error, in Newcombe's symmetric form."""
        if self.auc is None:
            return None
        sizes = np.maximum(self.sizes / self.design_effect, 1)
        areas = np.linspace(0, 1, 2001)
        shape = 1 + (sizes.mean() - 1) * ((1 - areas) / (2 - areas) + areas / (1 + areas))
        errors = np.sqrt(areas * (1 - areas) * shape / sizes.prod())
        possible = np.append(areas[np.abs(areas - self.auc) <= _Z * errors], self.auc)
        return Estimate(self.auc, float(possible.min()), float(possible.max()))

    @property
    def seldom_named(self) -> list[int]:
        """The concepts that are almost never the answer."""
        named = self.counts.sum(axis=0)
        return np.flatnonzero((named < _SELDOM * self.sizes) & (self.sizes >= _LEAST_TO_JUDGE)).tolist()

    def _share(self, hits: int, total: int) -> Estimate:
        """Wilson's interval."""
        if not total:
            return Estimate(np.nan, np.nan, np.nan)
        share, count = hits / total, total / self.design_effect
        middle = count * share + _Z**2 / 2
        reach = _Z * np.sqrt(count * share * (1 - share) + _Z**2 / 4)
        low, high = np.clip(np.array([middle - reach, middle + reach]) / (count + _Z**2), 0, 1).tolist()
        return Estimate(float(share), low, high)


def _auc(positive: np.ndarray, scores: Floats, weights: Floats) -> float:
    """The chance that a positive case outscores a negative one, with ties counting half."""
    levels = np.unique(scores, return_inverse=True)[1]
    positives, negatives = (np.bincount(levels, weights * own) for own in (positive, ~positive))
    beaten = np.cumsum(negatives) - negatives / 2
    return float(np.clip(positives @ beaten / (positives.sum() * negatives.sum()), 0, 1))


def _design_effect(right: np.ndarray, repeats: Floats, units: Ints) -> float:
    """The variance of the accuracy with whole units drawn, over that with single cases."""
    members = np.unique(units, return_inverse=True)[1]
    sizes, hits = np.bincount(members, repeats), np.bincount(members, repeats * right)
    accuracy, total = hits.sum() / sizes.sum(), sizes.sum()
    # One imagined mistake that takes in a whole unit keeps a perfect score from claiming independence.
    imagined = sizes @ sizes / total
    spread = ((hits - accuracy * sizes) ** 2).sum() + imagined**2
    return float(max(spread / (total * accuracy * (1 - accuracy) + imagined), 1))
