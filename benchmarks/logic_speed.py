"""Training to 95% on held-out digits, beside LTNtorch.

Each side first finds how many steps it needs, and is then timed on just that many. Ours is the whole of
``fit``, with its reading of columns and its calibration.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from common import best_time
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import conceptspace as cs
from conceptspace.learn.logic_tensor import SHAPES


def ours(shape, X, X_test, y, y_test):
    for steps in range(1, 101):
        learner = cs.LogicTensorClassifier(shape, max_iter=steps)
        if learner.fit(X, y).score(X_test, y_test) >= 0.95:
            return steps, best_time(lambda learner=learner: learner.fit(X, y))
    return None, np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", required=True, help="A Python that has LTNtorch.")
    options = parser.parse_args()
    X, y = load_digits(return_X_y=True)
    split = train_test_split(X, y, test_size=0.25, stratify=y, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "digits.npz", *split)
        command = [options.peer_python, Path(__file__).with_name("logic_peer.py"), path]
        peers = json.loads(subprocess.check_output(command))
    for name, (steps, seconds) in peers.items():
        print(f"LTNtorch, {name:28} {steps:4} steps {seconds:7.3f} s")
    fastest = min(seconds for _, seconds in peers.values())
    for shape in SHAPES:
        steps, seconds = ours(shape, *split)
        print(f"{shape:38} {steps!s:>4} steps {seconds:7.3f} s  {fastest / seconds:4.1f}× (target 2)")


if __name__ == "__main__":
    main()
