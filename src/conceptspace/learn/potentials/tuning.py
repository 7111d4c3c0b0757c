"""Choosing the metric, exponent and softening under which examples best predict each other."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from conceptspace._typing import Floats, Ints
from conceptspace.fuzzy import Pairs
from conceptspace.learn.default.examples import Examples
from conceptspace.learn.default.potentials import Sources, learn_metric
from conceptspace.regions.gauge import Gauge

_QUERIES, _SOURCES = 400, 2_000
_START_EXPONENT = 4.0
#: Bounds the loss of an example that lies among another concept's.
_FORGIVEN = 0.02
#: Holds the logarithms near their start, which decides them when the examples cannot.
_PENALTY = 0.2


def learn_weights(examples: Examples, folds: Ints | None, rng: np.random.Generator) -> Floats:
    """As ``learn_metric``. With ``folds``, examples are predicted only from those of other folds."""
    if folds is None or (folds < 0).all():
        return learn_metric(examples, rng)
    metrics = []
    for fold in np.unique(folds[folds >= 0]):
        own, rest = folds == fold, rng.permutation(np.flatnonzero(folds != fold))[:_SOURCES]
        queries = replace(
            examples,
            coordinates=examples.coordinates[own],
            labels=examples.labels[own],
            weights=examples.weights[own],
        )
        sources = Sources(examples.coordinates[rest], examples.labels[rest], examples.weights[rest])
        metrics.append(learn_metric(queries, rng, sources))
    return np.mean(metrics, axis=0)


def learn_kernel(
    gauge: Gauge,
    pairs: Pairs,
    labels: Ints,
    strengths: Floats,
    folds: Ints | None,
    given: tuple[float | None, float | None],
    rng: np.random.Generator,
) -> tuple[float, float]:
    """The exponent and softening: those ``given``, and for a None the best by leaving one out.

    ``strengths`` is each example's mass times its density's centre of gravity.
    """
    exponent, softening = given
    if exponent is not None and softening is not None:
        return float(exponent), float(softening)
    sources = rng.permutation(len(pairs))[:_SOURCES]
    queries = sources[:_QUERIES]
    distances = gauge.distances(pairs[queries], gauge.pack(pairs[sources], pairs.values.levels))
    hidden = queries[:, None] == sources
    if folds is not None:
        hidden |= (folds[queries, None] == folds[sources]) & (folds[sources] >= 0)
    nearest = np.where(hidden | (distances == 0), np.inf, distances).min(axis=1)
    spacing = float(np.median(nearest[nearest < np.inf])) if (nearest < np.inf).any() else 1.0
    scaled = np.minimum(distances / spacing, 1e30).astype(np.float32)
    offsets = np.where(hidden, -1e30, np.log(strengths[sources])).astype(np.float32)
    own = (labels[queries, None] == labels[sources]) & ~hidden

    def kernel_at(logs: Floats) -> tuple[float, float]:
        return (
            float(_START_EXPONENT * np.exp(logs[0]) if exponent is None else exponent),
            float(spacing * np.exp(logs[1]) if softening is None else softening),
        )

    def loss(logs: Floats) -> float:
        power, length = kernel_at(logs)
        pulls = offsets - power * np.log(scaled + (min(length / spacing, 1e30) + 1e-30))
        pulls = np.exp(np.maximum(pulls - pulls.max(axis=1, keepdims=True), -60))
        shares = (pulls * own).sum(axis=1, dtype=float) / pulls.sum(axis=1, dtype=float)
        return _PENALTY * logs @ logs - np.log(shares + _FORGIVEN).sum()

    options = {"initial_simplex": [[0, 0], [1, 0], [0, -1]], "xatol": 0.05, "fatol": 0.05}
    return kernel_at(
        minimize(loss, [0, 0], method="Nelder-Mead", bounds=[(-3, 3), (-6, 3)], options=options).x
    )
