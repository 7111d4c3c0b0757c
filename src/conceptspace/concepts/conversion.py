"""Turning any concept into star-shaped cuboids, so that it can enter the algebra."""

from dataclasses import dataclass

import numpy as np

from conceptspace._checks import require, require_whole
from conceptspace._compute import serial_blas
from conceptspace._typing import Floats, Table
from conceptspace.concepts.concept import Concept
from conceptspace.concepts.extent import EDGE_MEMBERSHIP, Extent
from conceptspace.concepts.fitting import fit_cuboids
from conceptspace.concepts.outline import outlined
from conceptspace.regions.cuboids import exact_coordinates
from conceptspace.space import Points

MAX_CUBOIDS = 8
_MOST_RIVALS = 20
_MOST_POINTS, _MOST_CELLS = 1_500, 150_000


@dataclass(frozen=True)
class Conversion:
    """A cuboid concept, and how near its membership is to the original's on points kept out of the fit."""

    concept: Concept
    #: How many points were compared. It is 0 if the original was already made of cuboids.
    n_points: int = 0
    #: Whether they were rows of the given table. If not, they were drawn around the concept.
    on_rows: bool = False
    #: Σ min / Σ max of the two memberships: 1 is a perfect fit.
    agreement: float = 1.0
    mean_error: float = 0.0
    largest_error: float = 0.0

    @property
    def exact(self) -> bool:
        return not self.n_points

    def __str__(self) -> str:
        if self.exact:
            return f"{self.concept.name}: exact."
        points = "held-out rows" if self.on_rows else "drawn points"
        return (
            f"{self.concept.name}: agreement {self.agreement:.2f}, mean error {self.mean_error:.2f}, largest "
            f"{self.largest_error:.2f}, on {self.n_points:,} {points}."
        )


def convert(
    concept: Concept, X: Table | None, n_cuboids: int, among: list[Concept], random_state: int | None
) -> Conversion:
    """Fit by least squares, on points drawn around the concept and on the rows. A third is held out."""
    require_whole(n_cuboids, "n_cuboids", most=MAX_CUBOIDS)
    if concept.is_cuboid:
        return Conversion(concept)
    space, rng = concept.space, np.random.default_rng(random_state)
    count = int(np.clip(_MOST_CELLS // space.n_axes, 150, _MOST_POINTS))
    drawn = [] if concept.extent is None else [_drawn(concept, concept.extent, count, rng)]
    if X is None and concept.extent is not None:
        own_centre = concept.extent.centre
        rivals = [(c, c.extent) for c in among if c is not concept and c.extent is not None]
        require(all(c.space is space for c, _ in rivals), "The other concepts must be of the same model.")
        rivals.sort(key=lambda rival: np.abs(rival[1].centre - own_centre).sum())
        nearest = rivals[:_MOST_RIVALS]
        drawn += [_drawn(*rival, count // len(nearest), rng) for rival in nearest]
    samples = [Points(space, np.vstack(drawn))] if drawn else []
    if X is not None:
        rows = space.encode(X)
        require(len(rows), "The table has no rows.")
        samples.append(rows[rng.permutation(len(rows))[: 2 * count]])
    require(samples, f"{concept.name!r} does not know where its examples lie. Give to_cuboids() a table.")
    checked = samples[-1][::3]
    samples[-1] = samples[-1][np.arange(len(samples[-1])) % 3 > 0]
    targets = np.concatenate([concept.membership(points) for points in samples])
    require(
        targets.max(initial=0) > EDGE_MEMBERSHIP,
        f"No point near {concept.name!r} was found. Give to_cuboids() a table with some of its examples.",
    )
    coordinates = np.vstack([exact_coordinates(points)[:, : space.starts[-1]] for points in samples])
    with serial_blas():
        region = fit_cuboids(space, np.nan_to_num(coordinates), targets, n_cuboids)
    fitted = outlined(concept.name, space, region)
    pair = np.array([concept.membership(checked), fitted.membership(checked)])
    errors, union = np.ptp(pair, axis=0), pair.max(axis=0).sum()
    agreement = float(1 - errors.sum() / union) if union else 1.0
    return Conversion(
        fitted, len(checked), X is not None, agreement, float(errors.mean()), float(errors.max())
    )


def _drawn(concept: Concept, extent: Extent, count: int, rng: np.random.Generator) -> Floats:
    """Values (count, dimensions) from the heart of the concept to well past its edge."""
    steps = rng.standard_normal((count, len(extent.centre)))
    remoteness = np.where(rng.random(count) < 0.8, rng.uniform(0, 1.5, count), 10 ** rng.random(count))
    steps *= (extent.reach * remoteness / np.linalg.norm(steps, axis=1))[:, None]
    coordinates, origins = extent.centre + steps * extent.spread, extent.centre[extent.axes]
    if extent.from_masses and (masses := concept.masses):
        origins = masses.positions[rng.integers(len(masses.positions), size=count)]
    coordinates[:, extent.axes] = origins + steps[:, extent.axes] @ np.linalg.pinv(extent.whitening).T
    values = concept.space.decode(coordinates)
    # Shuffled values reach the corners that a cuboid covers and a slanted concept does not.
    values[: count // 5] = rng.permuted(values[: count // 5], axis=0)
    return values
