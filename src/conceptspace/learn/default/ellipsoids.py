"""One ellipsoid for each concept."""

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.pooling import Layer
from conceptspace.learn.scatter import class_scatter, whitenings
from conceptspace.regions.ellipsoid import Ellipsoid

_TAIL = 8.0


def fit_ellipsoids(examples: Examples) -> Layer:
    """On the axes that are likely to say something about the labels."""
    telling = examples.credence >= min(0.5, examples.credence.max())
    coordinates = examples.coordinates[:, telling]
    means, covariances = class_scatter(coordinates, examples.labels, examples.weights, examples.n_concepts)
    crowding = coordinates.shape[1] / (len(examples) - examples.n_concepts + 1)
    floor = np.where(examples.flat[telling], 0.1, 1e-3) + 0.02 * crowding
    matrices = whitenings(covariances, 0.01 + crowding**2, floor)
    return ellipsoid_layer(examples.axes[telling], means, matrices)


def ellipsoid_layer(axes: Ints, means: Floats, matrices: Floats) -> Layer:
    """Ellipsoids whose scores compare as densities do."""
    pairs = zip(means.astype(np.float32), matrices.astype(np.float32), strict=True)
    return Layer(
        [Ellipsoid(axes, mean, matrix, _TAIL) for mean, matrix in pairs],
        np.log(matrices.diagonal(axis1=1, axis2=2)).sum(axis=1),
        work=matrices.size,
    )
