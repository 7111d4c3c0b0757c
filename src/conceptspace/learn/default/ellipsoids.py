"""One ellipsoid for each concept."""

import numpy as np

from conceptspace.learn.default.examples import Examples, Fitted
from conceptspace.learn.scatter import class_scatter, whitenings
from conceptspace.regions.ellipsoid import Ellipsoid

_TAIL = 8.0


def fit_ellipsoids(examples: Examples, own_share: float) -> Fitted:
    """``own_share`` is how far a concept's shape may differ from the shape that they all share."""
    telling = examples.credence >= min(0.5, examples.credence.max())
    coordinates = examples.coordinates[:, telling]
    means, covariances = class_scatter(
        coordinates, examples.labels, examples.weights, examples.n_concepts, own_share
    )
    crowding = coordinates.shape[1] / (len(examples) - examples.n_concepts + 1)
    floor = np.where(examples.flat[telling], 0.1, 1e-3) + 0.02 * crowding
    matrices = whitenings(covariances, 0.01 + crowding**2, floor)
    axes = examples.axes[telling]
    return Fitted(
        [
            Ellipsoid(axes, m.astype(np.float32), w.astype(np.float32), _TAIL)
            for m, w in zip(means, matrices, strict=True)
        ],
        np.log(matrices.diagonal(axis1=1, axis2=2)).sum(axis=1),
    )
