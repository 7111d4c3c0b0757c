"""The default learner's speed beside a random forest's, and its growth with the rows."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from common import best_time, data_folder, folds, for_peers, tables
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

import conceptspace as cs


def beside_the_forest(X, y):
    """How many times quicker than the forest. It gets ready arrays, and we get the table as it is."""
    train, labels, test, _ = next(folds(X, y))
    many = test.sample(50_000, replace=True, random_state=0)
    peer_train, peer_many = for_peers(train, many)
    ours, forest, one = cs.ConceptClassifier(), RandomForestClassifier(n_jobs=2), many.head(1)
    ratios = {
        "fit": best_time(lambda: forest.fit(peer_train, labels)) / best_time(lambda: ours.fit(train, labels)),
        "50,000 rows": best_time(lambda: forest.predict(peer_many)) / best_time(lambda: ours.predict(many)),
    }
    single = best_time(lambda: forest.set_params(n_jobs=1).predict(peer_many[:1]), 20)
    row = one.to_numpy()
    ratios["one row, DataFrame"] = single / best_time(lambda: ours.predict(one), 20)
    return ratios | {"one row, array": single / best_time(lambda: ours.predict(row), 20)}


def growth():
    for rows in (10_000, 100_000, 1_000_000):
        X, y = make_classification(rows, 20, n_informative=10, n_classes=4, random_state=0)
        learner = cs.ConceptClassifier()
        fit = best_time(lambda learner=learner, X=X, y=y: learner.fit(X, y), 1)
        predict = best_time(lambda learner=learner, X=X: learner.predict(X), 1, warm=False)
        tracemalloc.start()
        learner.fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{rows:>9,} x 20: fit {fit:.2f} s, predict {predict:.2f} s, memory {1 + peak / X.nbytes:.1f}x")


def command_line(folder):
    def run(*arguments, **variables):
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True, cwd=folder, env=os.environ | variables)

    penguins = data_folder() / "tables" / "penguins.csv"
    pd.read_csv(penguins).head(10).to_csv(folder / "ten.csv", index=False)
    run("-m", "conceptspace", "learn", penguins, "--label", "species", "-o", "m.json")
    ours = best_time(lambda: run("-m", "conceptspace", "classify", "m.json", "ten.csv"))
    bar = best_time(lambda: run("-c", "import sklearn.ensemble"))
    print(f"classify ten rows {ours:.2f} s; import sklearn.ensemble {bar:.2f} s")
    start = time.perf_counter()
    run("-m", "conceptspace", "demo", NUMBA_CACHE_DIR=str(folder / "cache"))
    cold = time.perf_counter() - start
    print(f"demo: first run {cold:.1f} s, warm {best_time(lambda: run('-m', 'conceptspace', 'demo')):.1f} s")


if __name__ == "__main__":
    ratios = pd.DataFrame({name: beside_the_forest(X, y) for name, X, y in tables(sys.argv[1:])}).T
    print(
        pd.concat([ratios, np.exp(np.log(ratios).mean()).to_frame("geometric mean").T]).round(1).to_string()
    )
    growth()
    with tempfile.TemporaryDirectory() as scratch:
        command_line(Path(scratch))
