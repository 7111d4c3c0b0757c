"""Seconds for every method and command, through each interface, on made-up tables of several shapes.

Each time is that of one warm run. The methods were not designed with these tables in view.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from common import best_time
from sklearn.datasets import make_classification

import conceptspace as cs

#: Rows, columns of numbers, columns of words, and concepts.
SHAPES = {
    "small": (300, 6, 2, 3),
    "long": (20_000, 16, 4, 5),
    "longer": (200_000, 16, 4, 5),
    "wide": (500, 2_000, 0, 4),
    "many": (10_000, 30, 0, 200),
}
METHODS = {
    "concepts": cs.ConceptClassifier,
    "potential": cs.PotentialClassifier,
    "domains": cs.DomainClassifier,
    "hyperbox": cs.HyperboxClassifier,
    "logic": cs.LogicTensorClassifier,
    "cmeans": cs.FuzzyCMeans,
    "box clusters": cs.HyperboxClustering,
}
COMMANDS = {
    "inspect": "inspect t.csv",
    "learn": "learn t.csv --label kind -o m.json",
    "classify": "classify m.json t.csv -o out.csv",
    "classify to the terminal": "classify m.json t.csv",
    "classify Parquet": "classify m.json t.parquet -o out.parquet",
    "explain": "explain m.json t.csv 7 --why-not kind0",
    "describe": "describe m.json",
    "evaluate": "evaluate m.json t.csv",
    "update": "update m.json few.csv -o n.json",
    "words": "words m.json",
    "cluster": "cluster t.csv --ignore kind -o c.json",
    "ask about rows": "ask m.json kind0&~kind1 t.csv -o out.csv",
    "ask for relations": "ask m.json --about kind0,kind1,kind2",
    "report": "report m.json t.csv -o r.html",
}


def table(rows, numbers, words, concepts):
    """The table, its labels, and the same table with codes in place of words."""
    width = numbers + words
    telling = min(width - 2, 20)
    values, labels = make_classification(
        rows, width, n_informative=telling, n_classes=concepts, class_sep=1.5, random_state=0
    )
    values = values.round(3)
    values[:, numbers:] = np.digitize(values[:, numbers:], [-2, -1, 0, 1, 2])
    frame = pl.from_numpy(values, [f"c{at}" for at in range(width)], orient="row")
    frame = frame.with_columns(pl.nth(range(numbers, width)).cast(pl.Int8).cast(pl.String) + "x")
    return frame, np.char.add("kind", labels.astype(str)), values


def seconds(work):
    try:
        return best_time(work, 1, warm=False)
    except cs.InputError:  # A stated limit.
        return np.nan


def library(make, X, labels):
    learner = make()
    times = {"fit": seconds(lambda: learner.fit(X, labels))}
    if not hasattr(learner, "model_"):
        return times
    for name in ("predict", "predict_proba", "membership", "novelty", "explain"):
        times[name] = seconds(lambda name=name: getattr(learner, name)(X))
    times["one row"] = best_time(lambda: learner.explain(X[:1]))
    times["why_not"] = seconds(lambda: learner.why_not(X[:5], learner.model_.classes_.tolist()[0]))
    times["describe"] = seconds(learner.describe)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "m.json")
        times["save, load"] = seconds(lambda: (learner.model_.save(path), cs.load(path)))
    return times


def command_line(frame, labels):
    with tempfile.TemporaryDirectory() as folder:
        frame = frame.with_columns(kind=labels)
        frame.write_csv(Path(folder, "t.csv"))
        frame.write_parquet(Path(folder, "t.parquet"))
        frame.head(100).with_columns(pl.col(pl.Float64) + 0.01).write_csv(Path(folder, "few.csv"))

        def run(command):
            words = [sys.executable, "-m", "conceptspace", *command.split()]
            subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

        return {name: seconds(lambda line=line: run(line)) for name, line in COMMANDS.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["library", "interfaces", "commands"])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    given, results = parser.parse_args(), {}
    warnings.simplefilter("ignore")
    for warming, shape in [(True, "small"), *((False, shape) for shape in given.shapes)]:
        frame, labels, array = table(*SHAPES[shape])
        if given.part == "commands":
            found = {shape: command_line(frame, labels)}
        elif given.part == "library":
            found = {(shape, name): library(METHODS[name], frame, labels) for name in given.methods}
        else:
            forms = {"NumPy": array, "pandas": frame.to_pandas(), "Polars": frame, "Arrow": frame.to_arrow()}
            found = {(shape, name): library(cs.ConceptClassifier, X, labels) for name, X in forms.items()}
        results |= {} if warming else found
    times = pd.DataFrame(results)
    print((times if given.part == "commands" else times.T).to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
