"""The membership functions of the stored regions, straight from their equations."""

import math

import numpy as np

from conceptspace.regions.radial import Radial


def membership(region, point):
    offset = point[region.axes] - region.centre
    if isinstance(region, Radial):
        covariance = np.linalg.inv(region.whitening.T @ region.whitening)
        return math.exp(-offset @ np.linalg.solve(covariance, offset) / 2)
    z = np.append(1, offset)
    total = sum(u * math.tanh(z @ form @ z) for u, form in zip(region.gains, region.forms, strict=True))
    return 1 / (1 + math.exp(-total))
