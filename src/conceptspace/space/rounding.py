"""Round numbers, for stating values coarsely."""

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._typing import Floats

#: Values are taken to be on a multiple if they are this near to it, in steps.
_NOISE = 1e-9


def round_step(widths: ArrayLike, factors: tuple[int, ...] = (1, 2, 5)) -> Floats:
    """The greatest of ..., 0.5, 1, 2, 5, 10, ... that does not exceed each positive width."""
    powers = 10.0 ** np.floor(np.log10(widths) + _NOISE)
    return (
        powers
        * np.array(factors)[np.searchsorted(factors, np.divide(widths, powers) * (1 + 10 * _NOISE)) - 1]
    )


def rounded_to(values: ArrayLike, steps: ArrayLike, directions: ArrayLike = 0) -> Floats:
    """The nearest multiple of each round step, or the next one below (-1) or above (1)."""
    counts = np.divide(values, steps)
    counts = np.select(
        [np.less(directions, 0), np.greater(directions, 0)],
        [np.floor(counts + _NOISE), np.ceil(counts - _NOISE)],
        np.round(counts),
    )
    # Dividing by a whole number gives 0.3 where multiplying by 0.1 would give 0.30000000000000004.
    return np.where(np.less(steps, 1), counts / np.round(np.divide(1, steps)).clip(1), counts * steps)
