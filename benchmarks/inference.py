"""Mamdani inference with two inputs and nine rules, beside pyfuzzylite."""

import argparse
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from common import best_time

from conceptspace.fuzzy import LinguisticVariable, Triangle
from conceptspace.logic import Mamdani, Sugeno

TERMS = {"low": (0, 0, 5), "medium": (0, 5, 10), "high": (5, 10, 10)}
WORDS = list(TERMS)
#: The positions of the words for a, b and the output.
TABLE = [(i, j, (i + j + (i > 0)) // 2) for i, j in itertools.product(range(3), repeat=2)]
RULES = [f"if a is {WORDS[i]} and b is {WORDS[j]} then y is {WORDS[k]}" for i, j, k in TABLE]
CHECKED_ROWS = 300


def reference(X):
    """Centroids by the midpoint rule on 200,000 cells, with no code shared with either side."""
    grid = (np.arange(200_000) + 0.5) / 20_000

    def degrees(x):
        return [np.maximum(1 - np.abs(x - peak) / 5, 0) for _, peak, _ in TERMS.values()]

    terms = degrees(grid)
    for a, b in X:
        heights = np.max(
            [np.minimum(min(degrees(a)[i], degrees(b)[j]), terms[k]) for i, j, k in TABLE], axis=0
        )
        yield grid @ heights / heights.sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", required=True, help="A Python that has pyfuzzylite 8.")
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()
    X = np.random.default_rng(0).uniform(0, 10, (options.rows, 2))
    a, b, y = (LinguisticVariable(name, {w: Triangle(*c) for w, c in TERMS.items()}) for name in "aby")
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "rows.npy", X)
        command = [options.peer_python, Path(__file__).with_name("inference_peer.py"), path]
        results = json.loads(
            subprocess.check_output(command, input=json.dumps([TERMS, RULES, CHECKED_ROWS]), text=True)
        )
    fastest = min(seconds for seconds, _ in results.values())
    system = Mamdani([a, b], [y], RULES)
    seconds = best_time(lambda: system.infer(X))
    results["conceptspace"] = seconds, system.infer(X[:CHECKED_ROWS])["y"]
    exact = np.array(list(reference(X[:CHECKED_ROWS])))
    for name, (taken, answers) in results.items():
        print(f"{name:32} {len(X) / taken:12,.0f} rows/s, greatest error {np.abs(answers - exact).max():.1e}")
    print(f"{fastest / seconds:.1f}× the fastest (target 3, at no greater error)")
    sugeno = Sugeno([a, b], {"y": {"low": 0, "medium": [0.5, 0.5, 0], "high": 10}}, RULES)
    print(f"Sugeno: {len(X) / best_time(lambda: sugeno.infer(X)):,.0f} rows/s")


if __name__ == "__main__":
    main()
