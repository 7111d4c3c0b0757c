"""The predicate of a logic tensor network: quadratic forms, squashed and added up."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array, require_indices
from conceptspace._compute import kernel, kernel_array
from conceptspace._typing import Floats
from conceptspace.regions.base import Region, Scorer
from conceptspace.space import Points, Space

_TILE = 64


class Tensor(Region, tag="tensor", frozen=True):
    """Degree sigmoid(Σ_r u_r tanh(z' W_r z)), where z = (1, x - centre)."""

    axes: np.ndarray
    #: The point from which each dimension's share is measured.
    centre: np.ndarray
    #: W, (fields, 1 + axes, 1 + axes) and upper triangular.
    forms: np.ndarray
    #: u, (fields,).
    gains: np.ndarray

    def check(self, space: Space) -> None:
        require_indices(self.axes, space.n_axes, "tensor's axes")
        require_array(self.centre, self.axes.shape, "tensor's centres")
        require_array(self.gains, (None,), "tensor's gains")
        require_array(self.forms, (len(self.gains), len(self.axes) + 1, len(self.axes) + 1), "tensor's forms")
        require(len(self.gains), "A tensor needs a field.")
        require(not np.tril(self.forms, -1).any(), "A tensor's forms must be upper triangular.")

    @property
    def n_parts(self) -> int:
        return len(self.gains)

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        def score(points: Points) -> Floats:
            return np.column_stack([log_sigmoid(r._logits(r._levels(r._offsets(points)))) for r in regions])

        return score

    def shares(self, points: Points) -> Floats:
        """The fall in log degree from the centre to the point, split exactly along the straight way."""
        offsets = self._offsets(points)
        levels, central = self._levels(offsets), self.forms[:, :1, 0]
        logits, central_logit = self._logits(levels), self._logits(central)
        outer = _secant(log_sigmoid(logits) - log_sigmoid(central_logit), logits - central_logit)
        inner = self.gains[:, None] * _secant(np.tanh(levels) - np.tanh(central), levels - central)
        shares = np.zeros(offsets.shape)
        for form, slope in zip(self.forms, outer * inner, strict=True):
            halfway = form[0, 1:] + offsets @ (form[1:, 1:] + form[1:, 1:].T) / 2
            shares -= slope[:, None] * offsets * halfway
        return points.space.by_dimension(shares, self.axes)

    def _offsets(self, points: Points) -> Floats:
        return kernel_array(np.clip(points.filled[:, self.axes], -1e30, 1e30) - self.centre.astype(float))

    def _levels(self, offsets: Floats) -> Floats:
        levels = np.empty((len(self.gains), len(offsets)))
        _quadratic_forms(offsets, kernel_array(self.forms), levels)
        return levels

    def _logits(self, levels: Floats) -> Floats:
        return np.add.accumulate(self.gains[:, None] * np.tanh(levels))[-1]


def log_sigmoid(logits: Floats) -> Floats:
    return np.minimum(logits, 0) - np.log1p(np.exp(-np.abs(logits)))


def _secant(rise: Floats, run: Floats) -> Floats:
    return np.divide(rise, run, out=np.zeros(run.shape), where=run != 0)


@kernel
def _quadratic_forms(offsets: Floats, forms: Floats, out: Floats) -> None:
    """out[field, row] = z' W z, with z = (1, offsets[row])."""
    size = forms.shape[1]
    tile, along, total = np.ones((size, _TILE)), np.empty(_TILE), np.empty(_TILE)
    for first in range(0, len(offsets), _TILE):
        count = min(_TILE, len(offsets) - first)
        for row in range(count):
            for a in range(1, size):
                tile[a, row] = offsets[first + row, a - 1]
        for field in range(len(forms)):
            total[:] = 0
            for a in range(size):
                along[:] = 0
                for b in range(a, size):
                    weight = forms[field, a, b]
                    for row in range(_TILE):
                        along[row] += weight * tile[b, row]
                for row in range(_TILE):
                    total[row] += along[row] * tile[a, row]
            for row in range(count):
                out[field, first + row] = total[row]
