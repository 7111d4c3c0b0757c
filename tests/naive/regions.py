"""The default learner's regions, one point at a time in double precision."""

import numpy as np


def ellipsoid(region, x):
    square = np.sum((region.whitening.astype(float) @ (x[region.axes] - region.centre)) ** 2)
    return -(region.tail + len(region.axes)) / 2 * np.log(1 + square / region.tail)


def profile(region, x):
    return sum(
        np.interp(x[axis], np.linspace(low, high, len(curve)), curve)
        for axis, low, high, curve in zip(region.axes, *region.span, region.curves, strict=True)
    )


def masses(region, x):
    distances = np.abs(x[region.axes] - region.positions.astype(float)) @ region.weights
    return np.log(region.masses @ (1 + distances) ** -region.exponent)


def leave_one_out_loss(coordinates, labels, weights, metric, forgiven):
    loss = 0.0
    for row, x in enumerate(coordinates.astype(float)):
        pulls = weights * (1 + np.abs(x - coordinates) @ np.exp(metric[:-1])) ** -np.exp(metric[-1])
        pulls[row] = 0
        loss -= weights[row] * np.log(pulls[labels == labels[row]].sum() / pulls.sum() + forgiven)
    return loss


def interaction_shares(region, points):
    """Walk each grid for each row, and charge each cuboid's gain to the dimension of its last test."""
    shares = np.zeros(points.values.shape)
    for row in range(len(points)):
        for sources, cuts, gains in zip(region.sources, region.cuts, region.gains, strict=True):
            cuboid = 1
            for source, cut in zip(sources, cuts, strict=True):
                if source >= 0:
                    at, passes = points.space.owners[source], points.filled[row, source] > cut
                else:
                    at = -1 - source
                    bit = int(points.values[row, at]) + 1 if points.values[row, at] >= 0 else 0
                    passes = int(region.sets[int(cut), bit // 64]) >> bit % 64 & 1
                cuboid = 2 * cuboid + int(passes)
                shares[row, at] -= gains[cuboid - 2]
    return shares
