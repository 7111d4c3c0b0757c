"""Masses at (position, fuzzy number) pairs, whose Newton potential is a fuzzy number."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from conceptspace._checks import require, require_array, require_positive
from conceptspace._compute import kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.fuzzy import FuzzyNumber, Pairs
from conceptspace.regions.base import Region, Scorer
from conceptspace.regions.gauge import Gauge
from conceptspace.regions.pair_kernels import add_base_values, add_pulls
from conceptspace.space import Fuzzy, Points, Space

MAX_EXPONENT = 1_000
#: How many distances or cut ends are held at a time.
_BLOCK_CELLS = 2**17


class FuzzyMasses(Region, tag="fuzzy_masses", frozen=True):
    """The potential Σ_j mass_j (d_j + softening)^-exponent density_j, with d from the gauge.

    The degree is the potential's centre of gravity, which has no upper bound.
    """

    gauge: Gauge
    #: (masses, gauge's axes), already stretched.
    positions: np.ndarray
    #: Each mass's fuzzy number, as cut ends (masses, levels).
    lower: np.ndarray
    upper: np.ndarray
    levels: np.ndarray
    masses: np.ndarray
    exponent: float
    softening: float
    #: Whether a mass's density is its fuzzy number, and not 1.
    dense: bool
    #: For the base rule: the masses' values on the dimensions that are not fuzzy, and their cells' size.
    base: np.ndarray | None = None
    cell: np.ndarray | None = None

    def check(self, space: Space) -> None:
        self.gauge.check(space)
        require_array(self.masses, (None,), "masses")
        require_array(self.positions, (len(self.masses), len(self.gauge.axes)), "masses' positions")
        require(len(self.masses) and self.masses.min() > 0, "Masses must be positive.")
        require_array(self.levels, (None,), "masses' levels")
        require(self.pairs.shape == self.masses.shape, "Each mass needs one fuzzy number.")
        require(not self.dense or self.lower.min() >= 0, "A fuzzy density cannot reach below 0.")
        require_kernel(self.exponent, self.softening)
        if self.base is not None:
            width = len(position_dimensions(space))
            require_array(self.base, (len(self.masses), width), "base's positions", finite=False)
            require_array(np.asarray(self.cell), (width,), "base's cell sizes")

    @property
    def n_parts(self) -> int:
        return len(self.masses)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.positions, FuzzyNumber(self.lower, self.upper, self.levels))

    def batch_key(self) -> object:
        return self.gauge.key, self.levels.tobytes(), self.exponent, self.softening, self.dense

    @classmethod
    def scorer(cls, regions: Sequence[Self]) -> Scorer:
        field = Field(regions)
        return lambda points: field.map(lambda distances: log_ranks(*field.potentials(distances)), points)

    def shares(self, points: Points) -> Floats:
        """Each dimension's part of the distance to the nearest mass."""
        gauge, metric = self.gauge, self.gauge.metric
        cases = gauge.pairs(points)
        nearest = self.pairs[self._field.map(lambda distances: distances.argmin(axis=1), points)]
        gaps = np.abs(cases.positions - nearest.positions)
        if metric.position == "great_circle":
            gaps[:, 0] = np.abs((gaps[:, 0] + 180) % 360 - 180) * np.cos(np.radians(cases.positions[:, 1]))
        order = 2 if isinstance(metric.position, str) else metric.position
        parts = (gaps / gaps.max(axis=1, keepdims=True, initial=1e-300)) ** order
        apart = metric.weights[0] * metric.position_distance(cases.positions, nearest.positions)
        shares = points.space.by_dimension(parts * (apart / parts.sum(axis=1).clip(1))[:, None], gauge.axes)
        if gauge.column is not None:
            shares[:, gauge.column] += metric.weights[1] * metric.fuzzy_distance(cases.values, nearest.values)
        return shares

    def base_values(self, positions: Floats) -> tuple[Floats, Floats]:
        """How many masses' cells hold each position, and the sum of their cut ends (rows, 2 · levels)."""
        sums, counts = np.zeros((len(positions), 2 * len(self.levels))), np.zeros(len(positions))
        if self.base is not None and self.cell is not None:
            reach = kernel_array(self.cell * (0.5 + 1e-9))  # Rounding must leave no gap between cells.
            add_base_values(kernel_array(positions), kernel_array(self.base), reach, self.ends, sums, counts)
        return counts, sums

    @cached_property
    def ends(self) -> Floats:
        """The lower ends, then the upper ones: (masses, 2 · levels)."""
        return kernel_array(np.hstack([self.lower, self.upper]))

    @cached_property
    def _field(self) -> "Field":
        return Field([self])


class Field:
    """Regions that share a ``batch_key``, packed so that one pass gives the potentials of all."""

    def __init__(self, regions: Sequence[FuzzyMasses]) -> None:
        self.first = first = regions[0]
        ends = np.vstack([region.ends for region in regions])
        self.pairs = Pairs(np.vstack([region.positions for region in regions]), self.numbers(ends))
        self.bounds: Ints = np.cumsum([0, *(region.n_parts for region in regions)], dtype=np.int64)
        self._log_scales = np.log([region.masses.max() for region in regions])
        self._masses = np.concatenate([r.masses / r.masses.max() for r in regions], dtype=np.float32)
        self._densities = ends if first.dense else np.ones((len(ends), 1))
        self._packed = first.gauge.pack(self.pairs, first.levels)
        self.block_rows = max(1, _BLOCK_CELLS // max(len(ends), len(regions) * ends.shape[1]))

    def numbers(self, ends: Floats) -> FuzzyNumber:
        """The numbers whose lower and then upper ends are ``ends`` (..., 2 · levels)."""
        return self.first.pairs.values.with_cuts(*np.split(ends, 2, axis=-1))

    def map(self, work: Callable[[Floats], np.ndarray], points: Points) -> np.ndarray:
        """Apply ``work`` to the distances (rows, masses), a few rows at a time, and join its results."""
        gauge, packed = self.first.gauge, self._packed
        cases = gauge.pairs(points)
        levels = np.union1d(packed.levels, cases.values.levels)
        if packed.fuzzy_weight and len(levels) > len(packed.levels):
            packed = gauge.pack(self.pairs, levels)
        starts = range(0, max(len(cases), 1), self.block_rows)
        return np.concatenate(
            [work(gauge.distances(cases[start : start + self.block_rows], packed)) for start in starts]
        )

    def potentials(self, distances: Floats) -> tuple[FuzzyNumber, Floats]:
        """Numbers (rows, regions), and the logarithm of the factor that makes each a potential."""
        shape, first = (len(distances), len(self.bounds) - 1), self.first
        sums, log_units = np.zeros((*shape, self._densities.shape[1])), np.empty(shape)
        kernel = float(first.exponent), float(first.softening)
        add_pulls(distances, self._masses, self._densities, self.bounds, *kernel, sums, log_units)
        numbers = self.numbers(sums) if first.dense else FuzzyNumber.crisp(sums[..., 0])
        return numbers, log_units + self._log_scales


def log_ranks(
    numbers: FuzzyNumber, log_units: Floats, rank: Callable[[FuzzyNumber], Floats] = FuzzyNumber.centroid
) -> Floats:
    """The logarithm of each potential's rank, for a ranking that scales with the number."""
    with np.errstate(divide="ignore"):
        return np.log(rank(numbers)) + log_units


def position_dimensions(space: Space) -> list[int]:
    return [at for at, dimension in enumerate(space.dimensions) if not isinstance(dimension, Fuzzy)]


def require_kernel(exponent: float, softening: float) -> None:
    require_positive(exponent, "exponent")
    require(exponent <= MAX_EXPONENT, f"The exponent can be at most {MAX_EXPONENT:,}, not {exponent}.")
    require(0 <= softening < math.inf, f"The softening must be 0 or a positive number, not {softening}.")
