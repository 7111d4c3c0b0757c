"""Cuboids for the tests of the algebra: the fruit example, and random ones."""

import runpy
from pathlib import Path

import numpy as np

from conceptspace.regions.cuboids import Cuboids


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"))


FRUIT = example("fruit_space")["fruit_model"]()


def random_cuboids(rng, domains, count=1, mu0=1.0, spread=1.0):
    n = len(domains)
    common = rng.normal(0, spread, n)
    return Cuboids.of(
        range(n),
        common - rng.random((count, n)) * 0.7,
        common + rng.random((count, n)) * 0.7,
        rng.uniform(1, 3),
        mu0,
        domains=domains,
        domain_weights=rng.uniform(0.3, 2, n)[np.array(domains)],
        weights=rng.uniform(0.1, 2, n),
    )
