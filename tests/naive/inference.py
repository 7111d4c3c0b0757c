"""Mamdani inference on a fine grid."""

import numpy as np

JOIN = {
    "maximum": np.maximum,
    "bounded": lambda a, b: np.minimum(1, a + b),
    "algebraic": lambda a, b: a + b - a * b,
}


def mamdani(strengths, sets, universe, activation, accumulation, defuzzifier, cells=200_000):
    x = universe[0] + (np.arange(cells) + 0.5) * (universe[1] - universe[0]) / cells
    y = np.zeros(cells)
    for strength, term in zip(strengths, sets, strict=True):
        y = JOIN[accumulation](
            y, np.minimum(strength, term(x)) if activation == "minimum" else strength * term(x)
        )
    if not y.any():
        return np.nan
    top = x[y >= y.max() * (1 - 1e-12)]
    return {
        "centroid": x @ y / y.sum(),
        "bisector": x[np.searchsorted(np.cumsum(y), y.sum() / 2)],
        "mean_of_maxima": top.mean(),
        "smallest_of_maxima": top[0],
        "largest_of_maxima": top[-1],
    }[defuzzifier]
