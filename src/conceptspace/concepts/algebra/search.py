"""The min-max search behind the betweenness of sets: projected gradient steps from several starts.

A cut is a cuboid (3, axes), holding low corner, high corner and rates, with every point whose fall from it is
at most a radius. A trio (3, axes) holds x in the first cut, y in the middle one and z in the second.
"""

import numpy as np

from conceptspace._compute import kernel
from conceptspace._typing import Floats, Ints

#: Gains below this are not worth more steps.
_PRECISION = 1e-5
#: A step this many times the size of the scene lands, once projected, on the farthest point of a cut.
_FAR = 1e5
_STARTS = 7
#: Beyond this many axes the search is cut short: fewer starts for x and z, and fewer moves of y.
THOROUGH_AXES, _FEW_STARTS, _MOST_MOVES, _FEW_MOVES = 4, 3, 60, 12


@kernel
def least_between(
    firsts: Floats, middles: Floats, seconds: Floats, radii: Floats, domains: Ints, directions: Floats
) -> Floats:
    """min_y max_x,z d(x, z) / (d(x, y) + d(y, z)) for each row of ``radii`` (levels, 3)."""
    n_axes = len(domains)
    least, lengths = np.full(len(radii), 2.0), np.empty((3, domains.max() + 1))
    trio, worst, work = np.zeros((3, n_axes)), np.zeros((3, n_axes)), np.zeros((5, 3, n_axes))
    scene = max(np.abs(firsts[:, :2]).max(), np.abs(middles[:, :2]).max(), np.abs(seconds[:, :2]).max())
    lead, downhill = directions[0].copy(), np.empty(n_axes)
    for level in range(len(radii)):
        radius = radii[level]
        size = scene + radius.max() / min(firsts[:, 2].min(), seconds[:, 2].min(), 1.0) + 1e-9
        # The last level's worst direction goes first, so that most of the other starts are dismissed at once.
        for start in range(-1, len(directions)):
            for middle in middles:
                direction = lead if start < 0 else directions[start]
                for a in range(n_axes):
                    trio[1, a] = (middle[0, a] + middle[1, a]) / 2 + _FAR * size * direction[a]
                step = size
                for move in range(_MOST_MOVES if n_axes <= THOROUGH_AXES else _FEW_MOVES):
                    _project(trio, 1, middle, radius[1], domains, lengths)
                    value = _best(trio, firsts, seconds, radius, size, least[level], domains, lengths, work)
                    if value < least[level] - _PRECISION:
                        least[level] = value
                        _copy(trio, worst)
                        _ratio(worst, 1e-3 * size, domains, lengths, work[0])
                        for a in range(n_axes):
                            downhill[a] = -work[0, 1, a]
                            lead[a] = (
                                downhill[a] + 1e-3 * (trio[1, a] - (middle[0, a] + middle[1, a]) / 2) / size
                            )
                        step = min(step * 2, 4 * size)
                    elif move == 0 or step < 3e-3 * size:
                        break
                    else:
                        step /= 3
                    for a in range(n_axes):
                        trio[1, a] = worst[1, a] + step * downhill[a]
    return np.minimum(least, 1.0)


@kernel
def _best(
    trio: Floats,
    firsts: Floats,
    seconds: Floats,
    radius: Floats,
    size: float,
    enough: float,
    domains: Ints,
    lengths: Floats,
    work: Floats,
) -> float:
    """Move x and z to where y lies most between them. It stops early on reaching ``enough``."""
    best, enough, trial = -1.0, min(enough, 1.0) - _PRECISION / 2, work[4]
    for start in range(_STARTS if len(domains) <= THOROUGH_AXES else _FEW_STARTS):
        for first in firsts:
            for second in seconds:
                _copy(trio, trial)
                for a in range(len(domains)):
                    if start:
                        trial[0, a] = trial[2, a] = trio[1, a]
                    # Start 0 is the last answer, and 1 the points nearest y. The others spread x and z apart.
                    near, far = (first[0, a] + first[1, a]) / 2, (second[0, a] + second[1, a]) / 2
                    push = 0.0 if start < 2 else _FAR * (near - far)
                    if start in (3, 4):
                        push = _FAR * (near - trio[1, a] if start == 3 else trio[1, a] - far)
                    elif start > 4:
                        push = size * (1 if (a + start) % 2 else -1)
                    trial[0, a] += push / first[2, a] ** 2
                    trial[2, a] -= push / second[2, a] ** 2
                value = _climb(trial, first, second, radius, enough, domains, lengths, work)
                if value > best:
                    best = value
                    _copy(trial, trio)
                if best >= enough:
                    return best
    return best


@kernel
def _climb(
    trio: Floats,
    first: Floats,
    second: Floats,
    radius: Floats,
    enough: float,
    domains: Ints,
    lengths: Floats,
    work: Floats,
) -> float:
    """Raise the ratio by moving x and z. The metric's creases are rounded off, less at each stage."""
    slopes, moved, new_slopes = work[1], work[2], work[3]
    _project(trio, 0, first, radius[0], domains, lengths)
    _project(trio, 2, second, radius[2], domains, lengths)
    exact = _ratio(trio, 0.0, domains, lengths, slopes)
    detour = lengths[0].sum() + lengths[1].sum()
    for rounding in (2e-2, 2e-3, 1e-4):
        if exact >= enough:
            break
        blur = rounding * detour / lengths.shape[1]
        value, step = _ratio(trio, blur, domains, lengths, slopes), 10 * blur
        for _ in range(60):
            for a in range(len(domains)):
                moved[0, a] = trio[0, a] + step * slopes[0, a] / first[2, a] ** 2
                moved[1, a] = trio[1, a]
                moved[2, a] = trio[2, a] + step * slopes[2, a] / second[2, a] ** 2
            _project(moved, 0, first, radius[0], domains, lengths)
            _project(moved, 2, second, radius[2], domains, lengths)
            gain = _ratio(moved, blur, domains, lengths, new_slopes) - value
            if gain < -1e-12:
                step /= 4
                continue
            # The next step is Barzilai and Borwein's: the last move over the change of slope along it.
            squares, bend = 0.0, 1e-300
            for a in range(len(domains)):
                dx, dz = moved[0, a] - trio[0, a], moved[2, a] - trio[2, a]
                squares += (dx * first[2, a]) ** 2 + (dz * second[2, a]) ** 2
                bend -= dx * (new_slopes[0, a] - slopes[0, a]) + dz * (new_slopes[2, a] - slopes[2, a])
            value, step = value + gain, min(squares / bend, 30 * step) if bend > 0 else 4 * step
            _copy(moved, trio)
            _copy(new_slopes, slopes)
            if gain < _PRECISION * (1e-3 if len(domains) <= THOROUGH_AXES else 0.1):
                break
        exact = _ratio(trio, 0.0, domains, lengths, slopes)
    return exact


@kernel
def _ratio(trio: Floats, blur: float, domains: Ints, lengths: Floats, slopes: Floats) -> float:
    """The ratio, with its gradient times the detour in ``slopes`` and the legs by domain in ``lengths``."""
    for d in range(lengths.shape[1]):
        lengths[0, d] = lengths[1, d] = lengths[2, d] = blur * blur + 1e-200
    for a in range(len(domains)):
        x, y, z, d = trio[0, a], trio[1, a], trio[2, a], domains[a]
        lengths[0, d] += (x - y) ** 2
        lengths[1, d] += (z - y) ** 2
        lengths[2, d] += (x - z) ** 2
    detour = direct = 0.0
    for d in range(lengths.shape[1]):
        for leg in range(3):
            lengths[leg, d] = np.sqrt(lengths[leg, d])
        detour += lengths[0, d] + lengths[1, d]
        direct += lengths[2, d]
    ratio = direct / detour if detour > 1e-90 else 1.0
    for a in range(len(domains)):
        x, y, z, d = trio[0, a], trio[1, a], trio[2, a], domains[a]
        to_x, to_z = ratio * (x - y) / lengths[0, d], ratio * (z - y) / lengths[1, d]
        apart = (x - z) / lengths[2, d]
        slopes[0, a], slopes[1, a], slopes[2, a] = apart - to_x, to_x + to_z, -apart - to_z
    return ratio


@kernel
def _project(trio: Floats, row: int, cut: Floats, radius: float, domains: Ints, lengths: Floats) -> None:
    """Move a point to the nearest of the cut, by taking the same length off its gap in every domain."""
    for d in range(lengths.shape[1]):
        lengths[0, d] = 0.0
    for a in range(len(domains)):
        lengths[0, domains[a]] += (
            max(cut[0, a] - trio[row, a], trio[row, a] - cut[1, a], 0.0) * cut[2, a]
        ) ** 2
    for d in range(lengths.shape[1]):
        lengths[0, d] = np.sqrt(lengths[0, d])
    taken = 0.0
    for _ in range(lengths.shape[1]):
        excess, longer = -radius, 0
        for d in range(lengths.shape[1]):
            if lengths[0, d] > taken:
                excess += lengths[0, d] - taken
                longer += 1
        if excess <= 1e-14 * taken:
            break
        taken += excess / longer
    for a in range(len(domains)):
        inside, length = min(max(trio[row, a], cut[0, a]), cut[1, a]), lengths[0, domains[a]]
        trio[row, a] = inside + (
            (trio[row, a] - inside) * (length - taken) / length if length > taken else 0.0
        )


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for row in range(3):
        for a in range(source.shape[1]):
            target[row, a] = source[row, a]
