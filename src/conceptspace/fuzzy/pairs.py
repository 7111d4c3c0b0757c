"""The space of (position, fuzzy number) pairs and its weighted metric."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import choose, finite, scalar, unit
from conceptspace._record import assign, frozen
from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.fuzzy.metrics import FUZZY_METRICS, great_circle, minkowski, minkowski_order
from conceptspace.fuzzy.number import FuzzyNumber

_BLOCK_ENDS = 2**18


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Pairs:
    """One pair (x, x*) or a batch: ``positions`` (..., axes) and their fuzzy ``values`` (...)."""

    positions: Floats
    values: FuzzyNumber

    def __init__(self, positions: ArrayLike, values: Any) -> None:
        positions, values = finite(positions, "Positions"), FuzzyNumber.of(values)
        if positions.shape == values.shape:
            positions = positions[..., None]
        if positions.shape[:-1] != values.shape or not positions.ndim:
            raise InputError(
                f"Each position needs one fuzzy number, but the positions have shape {positions.shape} "
                f"and the numbers {values.shape}."
            )
        assign(self, positions=frozen(positions), values=values)

    @classmethod
    def of(cls, cases: Any) -> "Pairs":
        """Pairs as they are, and fuzzy numbers as pairs whose positions have no axes."""
        if isinstance(cases, Pairs):
            return cases
        values = FuzzyNumber.of(cases)
        return cls(np.empty((*values.shape, 0)), values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """A table of objects: the positions' columns, then one of fuzzy numbers."""
        return np.concatenate([self.positions, self.values.to_cells()[..., None]], axis=-1, dtype=object)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> "Pairs":
        axes = index if isinstance(index, tuple) else (index,)
        return Pairs(self.positions[(*axes, slice(None))], self.values[index])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pairs):
            return NotImplemented
        return np.array_equal(self.positions, other.positions) and self.values == other.values

    def __hash__(self) -> int:
        return hash(self.values)

    def __repr__(self) -> str:
        return f"Pairs({self.positions.tolist()}, {self.values!r})"


@dataclass(frozen=True)
class PairMetric:
    """d((x, x*), (y, y*)) = w1 · dX(x, y) + w2 · dF(x*, y*), with ``weights`` (w1, w2) that sum to 1.

    ``position`` is the p of an ℓp metric, or ``"great_circle"`` on a sphere of ``radius``. ``fuzzy`` is
    ``"dH1"``, ``"dH2"`` or ``"dinf"``. With a weight of 0, different pairs can be at distance 0.
    """

    weights: Sequence[float] = (0.5, 0.5)
    position: float | str = 2.0
    fuzzy: str = "dH1"
    radius: float = 1.0

    def __post_init__(self) -> None:
        weights = unit(self.weights, "The weights")
        if weights.shape != (2,) or abs(weights.sum() - 1) > 1e-9:
            raise InputError(f"The weights must be two numbers that sum to 1, not {weights.tolist()}.")
        choose(FUZZY_METRICS, self.fuzzy, "fuzzy metric")
        assign(self, weights=tuple(weights.tolist()), radius=scalar(self.radius, "The radius", above=0))
        if self.position == "great_circle":
            return
        if isinstance(self.position, str):
            raise InputError(
                f"position must be the p of an ℓp metric or 'great_circle', not {self.position!r}."
            )
        if self.radius != 1:
            raise InputError("A radius applies only to position='great_circle'.")
        assign(self, position=minkowski_order(self.position))

    def position_distance(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """dX, unweighted."""
        return (
            great_circle(x, y, self.radius)
            if isinstance(self.position, str)
            else minkowski(x, y, self.position)
        )

    def fuzzy_distance(self, a: Any, b: Any) -> Floats:
        """dF, unweighted."""
        return FUZZY_METRICS[self.fuzzy](a, b)

    def __call__(self, a: Pairs, b: Pairs) -> Floats:
        """The distance between pairs, whose batches broadcast."""
        _require_pairs(a, b)
        apart, unlike = (
            self.position_distance(a.positions, b.positions),
            self.fuzzy_distance(a.values, b.values),
        )
        return self.weights[0] * apart + self.weights[1] * unlike

    def pairwise(self, a: Pairs, b: Pairs) -> Floats:
        """Distances (n, m) between batches (n,) and (m,), in blocks of rows to bound the memory."""
        _require_pairs(a, b)
        if len(a.shape) != 1 or len(b.shape) != 1:
            raise InputError(f"pairwise needs two flat batches, not shapes {a.shape} and {b.shape}.")
        b = Pairs(b.positions, b.values.resample(np.union1d(a.values.levels, b.values.levels)))
        distances = np.empty((len(a), len(b)))
        step = _BLOCK_ENDS // (b.values.lower.size + b.positions.size + 1) + 1
        for start in range(0, len(a), step):
            distances[start : start + step] = self(a[start : start + step, None], b)
        return distances


def _require_pairs(*given: Any) -> None:
    if not all(isinstance(pairs, Pairs) for pairs in given):
        raise InputError("The metric compares Pairs(positions, values). A Type2Set has them as .pairs.")
