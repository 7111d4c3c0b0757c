"""The c-means iteration. It sees only sums, so the rows may be anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from conceptspace._typing import Floats
from conceptspace.learn.clustering.sums import Objective, Sums

#: Gives the sums over all the rows, for the places of some centres.
Summer: TypeAlias = Callable[[Floats, Objective], Sums]


@dataclass(frozen=True)
class Run:
    """Where an iteration ended, and how it got there."""

    centres: Floats
    objective: Objective
    #: J before each step.
    objectives: Floats
    #: The farthest that each step moved a centre along an axis.
    shifts: Floats


def next_centres(centres: Floats, sums: Sums, tchebyschev: bool, rate: float = 1.0) -> Floats:
    """The means of the rows, weighted by their pulls. A centre that nothing pulls stays.

    The Tchebyschev distance has no such closed form, so each centre goes down the subgradient instead, by
    ``rate`` times its mean gap.
    """
    pulled = sums.pulls[:, None] > 0
    pulls = np.where(pulled, sums.pulls[:, None], 1)
    means = sums.moments / pulls
    if tchebyschev:
        return centres + rate * sums.costs[:, None] / pulls * means
    return np.where(pulled, means, centres)


def iterate(summer: Summer, centres: Floats, objective: Objective, max_iter: int, tol: float) -> Run:
    """Alternate degrees and centres until a step moves no centre as far as ``tol``."""
    objectives: list[float] = []
    shifts: list[float] = []
    rate = 1.0
    for _ in range(max_iter):
        sums = summer(centres, objective)
        if objectives:
            rate = min(rate * 1.1, 4.0) if sums.objective < objectives[-1] else rate * 0.6
        moved = next_centres(centres, sums, objective.tchebyschev, rate)
        objectives.append(sums.objective)
        shifts.append(float(np.abs(moved - centres).max()))
        centres = moved
        if shifts[-1] < tol:
            break
    return Run(centres, objective, np.array(objectives), np.array(shifts))
