"""Hyperboxes: speed beside hyperbox-brain and artlib, and the methods' boxes, accuracy and coverage.

python benchmarks/hyperboxes.py speed --peer-python PATH    # an environment with hyperbox-brain and artlib
python benchmarks/hyperboxes.py methods [--theta 0.3] [--tables seeds glass]
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import best_time, folds, tables
from sklearn.datasets import make_classification
from sklearn.preprocessing import minmax_scale

from conceptspace import HyperboxClassifier

#: Rows, columns, classes and theta.
SHAPES = [(10_000, 16, 4, 0.3), (20_000, 4, 3, 0.1), (5_000, 64, 10, 0.4)]
METHODS = ["exclusion", "simpson", "gfmm", "online", "agglomerative"]


def peers(python, **job):
    with tempfile.TemporaryDirectory() as folder:
        job_file, answer_file = Path(folder, "job.npz"), Path(folder, "answer.npz")
        np.savez(job_file, **job)
        script = Path(__file__).with_name("hyperbox_peers.py")
        subprocess.run([python, script, job_file, answer_file], check=True)
        return dict(np.load(answer_file))


def race(python, n_rows, n_columns, n_classes, theta):
    """IOL-GFMM on ``n_rows``, then predictions for as many new rows."""
    X, y = make_classification(
        2 * n_rows,
        n_columns,
        n_informative=max(3, n_columns // 2),
        n_redundant=0,
        n_classes=n_classes,
        random_state=0,
    )
    (X, new), (y, truth) = np.split(minmax_scale(X).clip(0, 1), 2), np.split(y + 1, 2)
    ours = HyperboxClassifier("online", theta, scale=False)
    seconds = best_time(lambda: ours.fit(X, y)), best_time(lambda: ours.predict(new))
    theirs, answers = peers(python, X=X, y=y, new=new, theta=theta), ours.predict(new)
    own = {tuple(np.round([*box.ranges.values()], 9).ravel()) for box in ours.boxes()}
    brain = np.stack([theirs["brain_lower"], theirs["brain_upper"]], axis=2).round(9)
    row = {"shape": f"{n_rows:,}×{n_columns}", "boxes": ours.n_boxes_, "brain boxes": len(brain)}
    row["same boxes"] = sum(tuple(box.ravel()) in own for box in brain)
    row["same answers (target 1)"] = np.mean(answers == theirs["brain_answers"])
    row |= {"accuracy": np.mean(answers == truth), "artlib accuracy": np.mean(theirs["art_answers"] == truth)}
    for at, call in enumerate(["fit", "predict"]):
        row[f"{call} s"] = seconds[at]
        row[f"{call} × brain (target 50)"] = theirs["brain_seconds"][at] / seconds[at]
        row[f"{call} × artlib (target 1)"] = theirs["art_seconds"][at] / seconds[at]
    return row


def quality(X, y, method, theta):
    """Means over three folds. A row is covered unless it lies in the boxes of two classes."""
    results = []
    for train, labels, test, truth in folds(X, y):
        fitted = HyperboxClassifier(method, theta).fit(train, labels)
        right, covered = fitted.predict(test) == truth, fitted.contenders(test).sum(axis=1) < 2
        results.append(
            {
                "boxes": fitted.n_boxes_,
                "accuracy": right.mean(),
                "coverage": covered.mean(),
                "accuracy where covered": right[covered].mean() if covered.any() else np.nan,
            }
        )
    return pd.DataFrame(results).mean()


def compare_methods(names, theta):
    results = pd.DataFrame(
        {(name, method): quality(X, y, method, theta) for name, X, y in tables(names) for method in METHODS}
    ).T
    print(results.round(3).to_string(), end="\n\n")
    by_method = results.groupby(level=1, sort=False)
    summary = by_method.mean().assign(**{"median boxes": by_method.boxes.median()})
    print(f"Over the tables, with theta {theta or 'chosen by validation'}:\n{summary.round(3).to_string()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["speed", "methods"])
    parser.add_argument("--peer-python")
    parser.add_argument("--size", type=float, default=1.0, help="A factor on the rows of the speed part.")
    parser.add_argument("--theta", type=float)
    parser.add_argument("--tables", nargs="*")
    options = parser.parse_args()
    if options.part == "methods":
        compare_methods(options.tables, options.theta)
    elif options.peer_python:
        rows = [race(options.peer_python, int(n * options.size), *rest) for n, *rest in SHAPES]
        print(pd.DataFrame(rows).set_index("shape").T.round(4).to_string())
    else:
        parser.error("The speed part needs --peer-python.")


if __name__ == "__main__":
    main()
