"""Fuzzy c-means: speed beside the peers, peak memory, and how well the defaults find known classes.

python benchmarks/cmeans.py [speed] [memory] [quality] --peer-python PATH

The peers' environment needs scikit-fuzzy, fuzzy-c-means, scipy, networkx and packaging.
"""

import argparse
import json
import multiprocessing
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from common import best_time, for_peers, tables
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import conceptspace as cs

ITERATIONS = 20
#: Rows, columns, clusters and m.
SHAPES = [
    (20_000, 16, 10, 2.0),
    (200_000, 16, 10, 2.0),
    (200_000, 16, 10, 1.5),
    (1_000_000, 3, 5, 2.0),
    (50_000, 100, 20, 2.0),
    (100_000, 8, 50, 2.0),
]


def blobs(n_rows, n_columns, count):
    """Made in place, so that the peak memory is that of the fit."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n_rows, n_columns))
    for k, centre in enumerate(rng.normal(0, 2, (count, n_columns))):
        X[k::count] += centre
    return X


def fixed(count, m):
    return cs.FuzzyCMeans(count, m, max_iter=ITERATIONS, tol=0, n_init=1, scale=False)


def speed(arguments):
    print(f"\nWhole calls, {ITERATIONS} iterations. Target: 5 times the fastest peer.")
    print(f"{'rows x columns, clusters, m':32}{'call':9}{'seconds':>9}{'peer':>9}{'ratio':>7}  fastest peer")
    for n_rows, n_columns, count, m in SHAPES:
        X, ours = blobs(n_rows // arguments.shrink, n_columns, count), fixed(count, m)
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder, "rows.npy"), X)
            script, job = Path(__file__).with_name("cmeans_peers.py"), json.dumps([count, m, ITERATIONS])
            peers = json.loads(subprocess.check_output([arguments.peer_python, script, path, job]))
        shape = f"{len(X):,} x {n_columns}, {count}, {m}"
        for at, call in enumerate(["fit", "predict", "degrees"]):
            own = best_time(partial(getattr(ours, call), X))
            theirs, name = min((times[at], name) for name, times in peers.items())
            print(f"{shape:32}{call:9}{own:9.4f}{theirs:9.4f}{theirs / own:7.1f}  {name}")


def peak_megabytes(estimator, n_rows, n_columns):
    """Of the whole process, with the interpreter and the data. Linux only."""
    with warnings.catch_warnings(action="ignore"):
        estimator.fit(blobs(n_rows, n_columns, 10))
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def memory(arguments):
    print("\nPeak memory of a whole process that makes the data and fits it, validity indices included.")
    jobs = [(cs.FuzzyCMeans(), 80_000, 2, 500), (fixed(10, 2.0), 5_000_000, 16, 2 * 640)]
    for estimator, n_rows, n_columns, target in jobs:
        peak_megabytes(estimator, 500, n_columns)  # Compiles, and leaves the result for the next process.
        n_rows //= arguments.shrink
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            peak = pool.apply(peak_megabytes, (cs.FuzzyCMeans(**estimator.get_params()), n_rows, n_columns))
        print(f"{n_rows:,} x {n_columns}: {peak:,.0f} MB (target: under {target:,} MB)")


def quality(arguments):
    print("\nAdjusted Rand index against the classes, given their number.")
    print(f"{'table':20}{'classes':>8}{'m':>7}{'default':>9}{'m=2':>7}{'k-means':>9}")
    scores = []
    for name, X, y in tables(most_rows=max(2000 // arguments.shrink, 300)):
        count = len(set(y))
        ours = cs.FuzzyCMeans(count).fit(X)
        kmeans = KMeans(count, n_init=8, random_state=0).fit(scale(for_peers(X, X)[0]))
        fits = ours, cs.FuzzyCMeans(count, 2).fit(X), kmeans
        scores.append([adjusted_rand_score(y, fit.labels_) for fit in fits])
        print(f"{name:20}{count:8}{ours.m_:7g}" + "{:9.3f}{:7.3f}{:9.3f}".format(*scores[-1]))
    print(f"{'mean':35}" + "{:9.3f}{:7.3f}{:9.3f}".format(*np.mean(scores, axis=0)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, memory, quality)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--peer-python", default="python")
    parser.add_argument("--shrink", type=int, default=1, help="Divide the rows by this, for a quick check.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.parts:
        parts[name](arguments)
